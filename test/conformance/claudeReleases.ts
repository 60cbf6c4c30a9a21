import { readFileSync, writeFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { mapConcurrently, unique } from '../../src/base/collections';
import { asObject, isObject, mergeDeep, type JsonObject } from '../../src/base/values';
import { compareVersions } from '../../src/base/versions';
import { HEADS, MEASURED, releaseOf, VERSIONS, type Release } from '../../src/clients/claude-code/releases';
import type { Cost } from '../../src/clients/shared/builtIn';
import { normaliseModelId } from '../../src/tokens/models';
import { baselineOf } from './baselines';
import type { Recorder } from './recorder';

const FILE = new URL('../../src/clients/claude-code/releases.json', import.meta.url);
/** The variants that differ most between releases, each with those that contain it. The rest are as in the newest. */
const VARIANTS: Readonly<Record<string, readonly string[]>> = {
  noToolSearch: ['resourcesInFull', 'noToolSearchWithPlugin'],
  noBundledSkills: ['denySkill'],
  denyRules: [],
  noAutoMode: [],
};

/** Measures an older release of Claude Code on a few models, and stores how each release differs from the next newer. */
export async function writeClaudeRelease(recorder: Recorder, jobs: number): Promise<void> {
  const rows = await mapConcurrently(MEASURED, jobs, async (name) => [name, await rowOf(recorder, name)] as const);
  const releases = new Map(VERSIONS.map((version) => [version, asObject(releaseOf(version))]));
  releases.set(recorder.driver.npm.version, Object.fromEntries(rows));
  const [latest = '', ...older] = [...releases.keys()].sort((a, b) => compareVersions(b, a));
  let newer = asObject(releases.get(latest));
  const lines = older.map((version) => {
    const changes = changesOf(newer, asObject(releases.get(version)));
    newer = mergeDeep(newer, changes);
    return `  "${version}": ${JSON.stringify(changes)}`;
  });
  writeFileSync(FILE, `{\n${lines.join(',\n')}\n}\n`);
}

async function rowOf(recorder: Recorder, name: keyof Release): Promise<JsonObject> {
  const empty = { name: 'empty', model: name === 'opus' ? 'default' : name };
  await recorder.record(empty);
  const model = normaliseModelId(String(asObject(JSON.parse(readFileSync(recorder.pathOf(empty), 'utf8'))).model));
  const isHead = HEADS.some((head) => head === name);
  const names = name === 'opus' ? Object.keys(VARIANTS) : isHead ? ['noToolSearch'] : [];
  const { text, tools, lines, variants } = await baselineOf(recorder, empty.model, empty.model, 4, names, model);
  const latest = releaseOf(VERSIONS[0] ?? '')[name];
  if (!isHead) return { ...latest, model, text, tools };
  const moved = names.flatMap((measured) =>
    [measured, ...(VARIANTS[measured] ?? [])].map(
      (other) => [other, shifted(latest.variants[other], latest.variants[measured], variants[measured])] as const,
    ),
  );
  return { model, text, tools, lines, variants: { ...latest.variants, ...Object.fromEntries(moved) } };
}

function shifted(...costs: [cost?: Cost, from?: Cost, to?: Cost]): Cost {
  const shift = (part: (cost: Cost) => number | undefined): number => {
    const [own = 0, from = 0, to = 0] = costs.map((cost) => cost && part(cost));
    return own - from + to;
  };
  const names = unique(costs.flatMap((cost) => Object.keys(cost?.tools ?? {})));
  const tools = names.map((name) => [name, shift((cost) => cost.tools[name])] as const);
  return { text: shift(({ text }) => text), tools: Object.fromEntries(tools) };
}

function changesOf(from: JsonObject, to: JsonObject): JsonObject {
  const changes = unique([...Object.keys(from), ...Object.keys(to)]).flatMap((key) => {
    const before = from[key] ?? (typeof to[key] === 'number' ? 0 : undefined);
    const after = to[key] ?? (Array.isArray(before) ? [] : 0);
    const change = isObject(before) && isObject(after) ? changesOf(before, after) : after;
    return isDeepStrictEqual(before, after) || isDeepStrictEqual(change, {}) ? [] : [[key, change] as const];
  });
  return Object.fromEntries(changes);
}
