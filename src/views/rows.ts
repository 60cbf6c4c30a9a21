import type { Analysis } from '../analysis/analysis';
import { groupBy, sum } from '../base/collections';
import { partsOf, type Part } from '../report/parts';
import { totalOf } from '../report/totals';
import type { Location } from '../formats/text';
import { groupOf, type ItemKind, type ScannedItem } from '../report/item';
import type { Counter } from '../tokens/counter';

/** A line of the tree or the table. */
export interface Row {
  /** Unique in the tree, and stable from one analysis to the next. */
  readonly id: string;
  readonly label: string;
  readonly kind: ItemKind | 'group' | 'not-loaded' | 'part';
  /** `null` when nothing in it is measured. */
  readonly tokens: number | null;
  /** Something in it is not measured. */
  readonly partial?: boolean;
  /** Set for what costs nothing up front. */
  readonly idle?: boolean;
  readonly loadedTokens?: () => number;
  readonly reason?: string;
  readonly measuredAt?: string;
  readonly source?: Location;
  /** The items that it stands for, its children's included. */
  readonly itemIds: readonly string[];
  /** Absent for a leaf. Past the first `shown`, rows of equal cost are in any order. */
  readonly children?: (shown?: number) => readonly Row[];
}

/** Groups, heaviest first, and at the end what is not loaded. */
export function rowsOf({ items, counter }: Pick<Analysis, 'items' | 'counter'>): Row[] {
  const idle = items.filter(isIdle);
  const groups = [
    ...groupBy(
      items.filter((item) => !isIdle(item)),
      groupOf,
    ),
  ].map(([group, members]) =>
    parentRow({ id: `group:${group}`, label: group, kind: 'group' }, members, (shown) =>
      group === 'Tools'
        ? serverRows(members, counter)
        : heaviestFirst(
            members.map((item) => itemRow(item, counter)),
            shown,
          ),
    ),
  );
  const idleRows = (): Row[] =>
    idle.map((item) => ({
      ...itemRow(item, counter),
      idle: true,
      label: item.kind === 'tool' ? `${item.server ?? ''}/${item.name}` : item.name,
    }));
  const apart: Row = {
    id: 'not-loaded',
    label: 'Not loaded up front',
    kind: 'not-loaded',
    tokens: 0,
    idle: true,
    itemIds: idle.map(({ id }) => id),
    children: idleRows,
  };
  return [...heaviestFirst(groups), ...(idle.length > 0 ? [apart] : [])];
}

/** A deferred tool stays with its server, even where it costs nothing. */
function isIdle(item: ScannedItem): boolean {
  return item.tokens === 0 && item.load !== 'always' && !item.tool;
}

/** Ties go to what costs more once loaded. That takes a count, so it is done only among the rows that are shown. */
function heaviestFirst(rows: readonly Row[], shown = Infinity): Row[] {
  const costOf = (row?: Row): number => (row ? (row.tokens ?? Infinity) : -Infinity);
  const sorted = rows.toSorted((a, b) => costOf(b) - costOf(a) || 0);
  const least = costOf(sorted[shown - 1]);
  const loadedOf = (row: Row): number => (costOf(row) < least ? 0 : (row.loadedTokens?.() ?? 0));
  return sorted.sort((a, b) => costOf(b) - costOf(a) || loadedOf(b) - loadedOf(a));
}

function parentRow(
  row: Pick<Row, 'id' | 'label' | 'kind'> & Partial<Row>,
  members: readonly ScannedItem[],
  children: Row['children'],
): Row {
  const unmeasured = members.filter(({ tokens }) => tokens === null).length;
  return {
    ...row,
    tokens: unmeasured === members.length ? null : totalOf(members),
    partial: unmeasured > 0,
    itemIds: members.map(({ id }) => id),
    children,
  };
}

function serverRows(members: readonly ScannedItem[], counter: Counter): Row[] {
  const rows = [...groupBy(members, (item) => item.server ?? item.name)].map(([name, own]) => {
    const server = own.find(({ kind }) => kind === 'server');
    const children = own
      .filter((item) => item !== server || item.tokens)
      .map((item) =>
        item === server
          ? {
              ...itemRow(item, counter),
              id: `${item.id}/instructions`,
              label: 'Server instructions',
              kind: 'part' as const,
              reason: undefined,
            }
          : itemRow(item, counter),
      );
    const deferred = own.filter(({ load }) => load === 'on-demand');
    const loadedTokens =
      deferred.length > 0 ? (): number => sum(own.map((item) => item.loadedTokens?.() ?? item.tokens ?? 0)) : undefined;
    const { reason, measuredAt, source } = server ?? { source: own[0].source };
    return parentRow(
      { id: server?.id ?? `tools:${name}`, label: name, kind: 'server', reason, measuredAt, source, loadedTokens },
      own,
      children.length > 0 ? (): Row[] => heaviestFirst(children) : undefined,
    );
  });
  return heaviestFirst(rows);
}

function itemRow(item: ScannedItem, counter: Counter): Row {
  const { id, name, kind, tokens, loadedTokens, reason, source } = item;
  const opens = item.tool !== undefined || (item.file !== undefined && /^(#|===|---)/m.test(item.text ?? ''));
  const children = (): Row[] => partRows(partsOf(item, counter), id, source);
  return {
    id,
    label: name,
    kind,
    tokens,
    loadedTokens,
    reason,
    source,
    itemIds: [id],
    children: opens ? children : undefined,
  };
}

function partRows(parts: readonly Part[], parentId: string, fallback: Location | undefined): Row[] {
  const rows = parts.map(({ name, tokens, source = fallback, parts: inner }, index): Row => {
    const id = `${parentId}/${index}`;
    return {
      id,
      label: name,
      kind: 'part',
      tokens,
      source,
      itemIds: [],
      children: inner.length > 0 ? (): Row[] => partRows(inner, id, source) : undefined,
    };
  });
  return heaviestFirst(rows);
}
