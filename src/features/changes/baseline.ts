import { dirname, join } from 'node:path';
import * as v from 'valibot';
import { InputError } from '../../base/errors';
import { requireInside } from '../../files/confinement';
import { weightsOf, type Weights } from '../../report/difference';
import { readIfPossible } from '../../files/tree';
import type { FileChange } from '../../files/write';
import { inLineEndsOf } from '../../formats/text';
import { readStored } from '../../formats/validate';
import { groupOf, GROUPS, type ItemKind } from '../../report/item';
import type { Analysis } from '../../analysis/analysis';
import { requireWholeSetup } from '../../analysis/readable';
import { stateKeyOf } from './stateKey';

const BASELINE_FILE = '.context-rent/baseline.json';

const itemSchema = v.object({
  id: v.string(),
  kind: v.custom<ItemKind>((kind) => GROUPS.includes(groupOf({ kind: kind as ItemKind })), 'is not a kind of item'),
  name: v.string(),
  tokens: v.nullable(v.pipe(v.number(), v.minValue(0))),
  headings: v.optional(v.array(v.object({ name: v.string(), tokens: v.number() }))),
});

const baselineSchema = v.object({
  version: v.literal(1),
  clients: v.record(
    v.string(),
    v.object({ model: v.string(), counter: v.string(), state: v.optional(v.string()), items: v.array(itemSchema) }),
  ),
});

interface Baseline {
  readonly path: string;
  readonly clients: v.InferOutput<typeof baselineSchema>['clients'];
}

function readBaseline({ place, project }: Analysis): Baseline {
  const path = join(dirname(project.path), BASELINE_FILE);
  return { path, clients: readStored(place.tree, path, baselineSchema)?.clients ?? {} };
}

/** Pins this client's weights, and keeps those of the others. The file is committed, so they are those of `shared`. */
export function baselineChange(analysis: Analysis, shared: Analysis): FileChange {
  requireWholeSetup(analysis, (path) => analysis.sharing.isShared(path));
  const { path, clients } = readBaseline(analysis);
  const file = readIfPossible(analysis.place.tree, path);
  requireInside(analysis.place.tree, analysis.place.root, path);
  const { client, model, counter } = shared.summary;
  const pinned = { model, counter, state: stateKeyOf(analysis), ...weightsOf(shared.items, shared.counter) };
  const text = `${JSON.stringify({ version: 1, clients: { ...clients, [client]: pinned } }, null, 2)}\n`;
  return { path, before: file?.text, after: inLineEndsOf(file?.text ?? '', text) };
}

/** The key of the state that was pinned, by which its eval runs are found. */
export function pinnedState(analysis: Analysis): string | undefined {
  return new Map(Object.entries(readBaseline(analysis).clients)).get(analysis.client.id)?.state;
}

/** Figures from another model or counter would show a change where nothing changed, so they are refused. */
export function pinnedWeights(analysis: Analysis, { summary, items }: Analysis): Weights {
  const { path, clients } = readBaseline(analysis);
  const pinned = Object.hasOwn(clients, summary.client) ? clients[summary.client] : undefined;
  if (!pinned)
    throw new InputError(
      `no baseline is pinned for ${summary.clientLabel}; pin one first with "context-rent baseline"`,
    );
  for (const key of ['model', 'counter'] as const) {
    if (pinned[key] === summary[key]) continue;
    throw new InputError(
      `${path}: pinned with the ${key} ${pinned[key]}, but the ${key} is now ${summary[key]}; choose that ${key}, or pin again`,
    );
  }
  // An earlier release pinned personal items too, which would now look like a saving.
  const unshared = new Set(analysis.items.filter((item) => analysis.sharing.of(item) !== 'shared').map(({ id }) => id));
  for (const { id } of items) unshared.delete(id);
  return { items: pinned.items.filter(({ id }) => !unshared.has(id)) };
}
