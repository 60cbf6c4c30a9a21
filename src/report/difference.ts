import { groupBy, unique } from '../base/collections';
import { groupOf, GROUPS, type Group, type Item, type ItemKind, type ScannedItem } from './item';
import type { Counter } from '../tokens/counter';
import { flattenParts, OPENING, breakdownOf } from './parts';
import { totalOf } from './totals';

/** A group as `diff --json` and `check --json` name it. */
type GroupKey = Exclude<Group, "Agent's own"> | 'Client';

function groupKey(group: Group): GroupKey {
  return group === "Agent's own" ? 'Client' : group;
}

export function groupLabel(key: GroupKey): Group {
  return key === 'Client' ? "Agent's own" : key;
}

/** A committed baseline may hold `OPENING` under this name. */
const FORMER_OPENING = 'Wrapper and opening text';

export interface HeadingWeight {
  /** With the headings above it: "Testing > Fixtures". */
  readonly name: string;
  /** Without its subheadings, so that an item's headings add up to the item. */
  readonly tokens: number;
}

export interface ItemWeight {
  readonly id: string;
  readonly kind: ItemKind;
  readonly name: string;
  /** `null` is not measured. */
  readonly tokens: number | null;
  readonly headings?: readonly HeadingWeight[];
}

/** What each item costs, without its text, so that it can be stored. */
export interface Weights {
  readonly items: readonly ItemWeight[];
}

/** An absent side is 0, an unmeasured one `null`. */
export interface Change {
  readonly before: number | null;
  readonly after: number | null;
  readonly change: number | null;
  /** Of `before`, so 50 is half as much again; `null` when there is nothing to divide by. */
  readonly percent: number | null;
}

export interface HeadingChange extends Change {
  readonly name: string;
}

export interface ItemChange extends HeadingChange {
  readonly id: string;
  readonly group: GroupKey;
  readonly headings: readonly HeadingChange[];
}

/** Unchanged rows are included. Items and headings have the largest change first. */
export interface Difference extends Change {
  readonly before: number;
  readonly after: number;
  readonly change: number;
  /** Whether every item of that side was measured. */
  readonly complete: { readonly before: boolean; readonly after: boolean };
  readonly groups: readonly (Change & { readonly group: GroupKey })[];
  readonly items: readonly ItemChange[];
}

/** Two servers can have a tool of one name. */
export function qualifiedName({ kind, server, name }: Pick<Item, 'kind' | 'name' | 'server'>): string {
  return kind === 'tool' && server ? `${server}/${name}` : name;
}

export function weightsOf(items: readonly ScannedItem[], counter: Counter): Weights {
  return {
    items: items.map((item) => {
      const { id, kind, tokens } = item;
      const parts = item.tool || !tokens ? [] : flattenParts(breakdownOf(item, counter));
      const headings = parts.map(({ part, names }) => ({
        name: names.join(' > '),
        tokens: part.tokens - totalOf(part.parts),
      }));
      return { id, kind, name: qualifiedName(item), tokens, ...(headings.length > 0 && { headings }) };
    }),
  };
}

export function differenceOf(before: Weights, after: Weights): Difference {
  const items = paired(before.items, after.items, ({ id }) => id).map(({ latest, earlier, later }) => ({
    id: latest.id,
    name: latest.name,
    group: groupKey(groupOf(latest)),
    ...changeOf(earlier, later),
    headings: paired(headingsOf(earlier), headingsOf(later), ({ name }) => name)
      .map((heading) => ({ name: heading.latest.name, ...changeOf(heading.earlier, heading.later) }))
      .sort(byLargestChange),
  }));
  const inGroup = (weights: Weights, group: Group): ItemWeight[] =>
    weights.items.filter((item) => groupOf(item) === group);
  const [earlier, later] = [totalOf(before.items), totalOf(after.items)];
  return {
    before: earlier,
    after: later,
    change: later - earlier,
    percent: percentOf(earlier, later),
    complete: { before: before.items.every(isMeasured), after: after.items.every(isMeasured) },
    groups: GROUPS.filter((group) => [before, after].some((side) => inGroup(side, group).length > 0)).map((group) => ({
      group: groupKey(group),
      ...changeOf(inGroup(before, group), inGroup(after, group)),
    })),
    items: items.sort(byLargestChange),
  };
}

export function hasChanged({ before, after }: Change): boolean {
  return before !== after;
}

interface Counted {
  readonly tokens: number | null;
}

/** Entries that share a key, such as a repeated heading, are taken together. */
function paired<T>(
  before: readonly T[],
  after: readonly T[],
  keyOf: (entry: T) => string,
): { latest: T; earlier: readonly T[]; later: readonly T[] }[] {
  const [first, second] = [groupBy(before, keyOf), groupBy(after, keyOf)];
  return unique([...second.keys(), ...first.keys()]).flatMap((key) => {
    const [earlier, later] = [first.get(key) ?? [], second.get(key) ?? []];
    const latest = later[0] ?? earlier[0];
    return latest === undefined ? [] : [{ latest, earlier, later }];
  });
}

function headingsOf(items: readonly ItemWeight[]): HeadingWeight[] {
  return items
    .flatMap(({ headings = [] }) => headings)
    .map((heading) => (heading.name === FORMER_OPENING ? { ...heading, name: OPENING } : heading));
}

function isMeasured({ tokens }: Counted): boolean {
  return tokens !== null;
}

function changeOf(earlier: readonly Counted[], later: readonly Counted[]): Change {
  const sum = (entries: readonly Counted[]): number | null =>
    totalOf(entries) === 0 && !entries.every(isMeasured) ? null : totalOf(entries);
  const [before, after] = [sum(earlier), sum(later)];
  return before === null || after === null
    ? { before, after, change: null, percent: null }
    : { before, after, change: after - before, percent: percentOf(before, after) };
}

function percentOf(before: number, after: number): number | null {
  if (before === after) return 0;
  return before === 0 ? null : ((after - before) / before) * 100;
}

function byLargestChange(a: Change, b: Change): number {
  const size = ({ before, after }: Change): number => Math.abs((after ?? 0) - (before ?? 0));
  return size(b) - size(a);
}
