import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { mapConcurrently, unique } from '../../src/base/collections';
import type { Baseline, BuiltInTable, Cost } from '../../src/clients/shared/builtIn';
import type { Counter } from '../../src/tokens/counter';
import { normaliseModelId } from '../../src/tokens/models';
import type { Variant } from './driver';
import type { Recorder } from './recorder';
import { costOf } from './request';
import type { Workspace } from './workspace';

/** Measures the client's own cost and stores it under the client's version, beside those of other versions. */
export async function writeBaselines(recorder: Recorder, jobs: number): Promise<void> {
  const { id, npm, families } = recorder.driver;
  const models = families.flatMap((family) => family.map((model) => ({ model, head: family[0] })));
  await mapConcurrently(models, jobs, ({ model }) => recorder.record(emptyOn(model)));
  const baselines: Record<string, Baseline> = {};
  for (const { model, head } of models)
    baselines[normaliseModelId(model)] = await baselineOf(recorder, model, head, jobs);
  writeFileSync(tableFile(id), serialised({ ...readTable(id), [npm.version]: baselines }));
}

export function readTable(client: string): BuiltInTable {
  return existsSync(tableFile(client)) ? (JSON.parse(readFileSync(tableFile(client), 'utf8')) as BuiltInTable) : {};
}

function tableFile(client: string): URL {
  return new URL(`../../src/clients/${client}/builtIn.json`, import.meta.url);
}

function emptyOn(model: string): Workspace {
  return { name: 'empty', model };
}

/** `countedAs` is the model that an alias stands for. */
export async function baselineOf(
  recorder: Recorder,
  model: string,
  head: string,
  jobs: number,
  variantNames = Object.keys(recorder.driver.variants),
  countedAs = model,
): Promise<Baseline> {
  const { driver } = recorder;
  const [content, counter] = await Promise.all([recorder.record(emptyOn(model)), recorder.counterFor(countedAs)]);
  const lines = Object.entries(driver.lines(content)).map(
    ([key, line]) => [key, [counter.text(line), line.trimEnd().length]] as const,
  );
  const variants = await mapConcurrently(
    Object.entries(driver.variants).filter(([name]) => variantNames.includes(name)),
    jobs,
    async ([name, variant]) =>
      [name, await differenceOf(recorder, variant.perModel ? model : head, name, variant, counter)] as const,
  );
  return { ...costOf(content, counter), lines: Object.fromEntries(lines), variants: Object.fromEntries(variants) };
}

async function differenceOf(
  recorder: Recorder,
  model: string,
  name: string,
  variant: Variant,
  counter: Counter,
): Promise<Cost> {
  const content = await recorder.record({ name, model, ...variant.workspace });
  const [before, after] = [costOf(await recorder.record(emptyOn(model)), counter), costOf(content, counter)];
  const own = variant.ownText?.exec(content.texts.join('\n'))?.[0] ?? '';
  const tools = unique([...Object.keys(before.tools), ...Object.keys(after.tools)])
    .map((tool) => [tool, (after.tools[tool] ?? 0) - (before.tools[tool] ?? 0)] as const)
    .filter(([, change]) => change !== 0);
  return {
    text: after.text - before.text - counter.text(own),
    tools: Object.fromEntries(tools),
  };
}

/** The newest version first, and one model a line, so that a release reads as a diff. */
function serialised(table: BuiltInTable): string {
  const versions = Object.entries(table)
    .sort(([a], [b]) => b.localeCompare(a, 'en', { numeric: true }))
    .map(([version, models = {}]) => {
      const rows = Object.entries(models).map(([model, row]) => `    "${model}": ${JSON.stringify(row)}`);
      return `  "${version}": {\n${rows.join(',\n')}\n  }`;
    });
  return `{\n${versions.join(',\n')}\n}\n`;
}
