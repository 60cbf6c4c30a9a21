import { dirname } from 'node:path';
import type { Analysis } from '../../analysis/analysis';
import { groupBy } from '../../base/collections';
import { memoByObject } from '../../base/memo';
import type { Lever, ScanContext } from '../../clients/client';
import { setupOf, type Setup } from '../../clients/setup';
import { overlayOf, restricted, withOverlay } from '../../files/overlay';
import type { FileChange } from '../../files/write';
import type { ScannedItem } from '../../report/item';
import { totalOf } from '../../report/totals';

/** One client, before and after some changes. */
export interface Effect {
  readonly before: Setup;
  readonly after: Setup;
  /** The change in the total. */
  readonly tokens: number;
}

export function effectOn({ client, request, setup }: Analysis, changes: readonly FileChange[], before = setup): Effect {
  const after = setupOf(client, { ...before.context, tree: withOverlay(before.context.tree, overlayOf(changes)) });
  const totalIn = ({ items }: Setup): number =>
    totalOf(items.filter(({ scope }) => scope === 'project' || (request.scope ?? 'all') === 'all'));
  return { before, after, tokens: totalIn(after) - totalIn(before) };
}

const itemsById = memoByObject(({ items }: Setup) => new Map(items.map((item) => [item.id, item])));

/** The tree with one skill of each folder, which keeps the listing's wrapper and drops its bulk. */
const withFewSkills = memoByObject(({ items, context: { tree } }: Setup) => {
  const folders = items.flatMap(({ kind, choice }) =>
    kind === 'skill' && choice?.source ? dirname(choice.source.path) : [],
  );
  const hidden = new Set([...groupBy(folders, dirname).values()].flatMap((siblings) => siblings.slice(1)));
  return restricted(tree, (path) => !hidden.has(path));
});

/**
 * The effect of one step, counted without the skills and tools that it leaves alone, so that a plan takes time in
 * proportion to its steps. Where leaving them out changes the cost of what remains, everything is counted.
 */
export function effectOfStep(analysis: Analysis, { kind, subject }: Lever, changes: readonly FileChange[]): Effect {
  const { client, setup } = analysis;
  if (subject === undefined) return effectOn(analysis, changes);
  const isCrowded = setup.findings.some(({ rule }) => rule === 'listing-budget');
  const needsSkills = kind === 'manual' || (isCrowded && changes.some(({ path }) => path.endsWith('SKILL.md')));
  const measurementOf: ScanContext['measurementOf'] = (server) => {
    const { catalog, ...rest } = setup.context.measurementOf(server);
    if (!catalog || subject === server.name) return { ...rest, catalog };
    const tools = catalog.tools.filter(({ name }, index) => index < 2 || subject === `${server.name}/${name}`);
    return { ...rest, catalog: { ...catalog, tools } };
  };
  const tree = needsSkills ? setup.context.tree : withFewSkills(setup);
  const few = setupOf(client, { ...setup.context, tree, measurementOf });
  const mayDiffer = (item: ScannedItem): boolean =>
    !item.isFolderTree && ['built-in', 'wrapper', 'preamble', 'skill', 'command'].includes(item.kind);
  const isFaithful = few.items.every(
    (item) => mayDiffer(item) || itemsById(setup).get(item.id)?.tokens === item.tokens,
  );
  return effectOn(analysis, changes, isFaithful ? few : setup);
}
