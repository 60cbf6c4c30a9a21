import type { Analysis } from '../analysis/analysis';
import { projectFileFaults } from '../analysis/projectFaults';
import { unreadItems, type UnreadItem } from '../analysis/unread';
import { groupBy, sum } from '../base/collections';
import { plural } from '../base/wording';
import { breakdownOf, type Part } from '../report/parts';
import { totalOf } from '../report/totals';
import type { Location } from '../formats/text';
import { groupOf, type ItemKind, type ScannedItem } from '../report/item';
import { ageOf, formatStart } from './figures';

/** A line of the tree or the table. */
export interface Row {
  /** Unique in the tree, and stable from one analysis to the next. */
  readonly id: string;
  readonly label: string;
  readonly kind: ItemKind | 'group' | 'not-loaded' | 'part' | 'broken';
  /** `null` when nothing in it is measured. */
  readonly tokens: number | null;
  /** Something in it is not measured. */
  readonly partial?: boolean;
  /** Set for what costs nothing up front. */
  readonly idle?: boolean;
  /** Set for code that no agent here sends, whose `tokens` are outside the total. */
  readonly inSource?: boolean;
  /** Set for the parts of a deferred tool, whose `tokens` apply only once it is used. */
  readonly whenUsed?: boolean;
  /** What it adds to `tokens` when the agent uses it. */
  readonly loadedTokens?: () => number;
  /** For a subagent: what its own conversation starts with, in words. */
  readonly start?: () => string;
  readonly reason?: string;
  /** The real path of its text, where the repository leads outside itself. */
  readonly outsideAt?: string;
  readonly measuredAt?: string;
  readonly failure?: string;
  /** A client that reads what the chosen one does not. */
  readonly reader?: UnreadItem['reader'];
  readonly source?: Location;
  /** The items that it stands for, its children's included. */
  readonly itemIds: readonly string[];
  /** Absent for a leaf. Past the first `shown`, rows of equal cost are in any order. */
  readonly children?: (shown?: number) => readonly Row[];
}

type Origin = Pick<Analysis, 'counter' | 'sharing'>;

/** Groups, heaviest first, and at the end what is not loaded. */
export function rowsOf(from: Pick<Analysis, 'items'> & Origin): Row[] {
  const { items } = from;
  const idle = items.filter(isIdle);
  const sent = items.filter((item) => !isIdle(item));
  const groups = [...groupBy(sent, groupOf)].map(([group, members]) =>
    parentRow({ id: `group:${group}`, label: group, kind: 'group' }, members, (shown) =>
      heaviestFirst(memberRows(members, from), shown),
    ),
  );
  const apart = asideRow('not-loaded', 'Not sent on every turn', () => idle.map((item) => looseRow(item, from)));
  return [...heaviestFirst(groups), ...(idle.length > 0 ? [{ ...apart, itemIds: idle.map(({ id }) => id) }] : [])];
}

/** A row that adds nothing to the total. */
function asideRow(id: string, label: string, children?: Row['children']): Row {
  return { id, label, kind: 'not-loaded', tokens: 0, idle: true, itemIds: [], children };
}

/** A file that cannot be read lowers the total, so it must be seen beside it. */
export function brokenRows({ setup, project }: Analysis): Row[] {
  return [...projectFileFaults(project), ...setup.findings]
    .filter(({ rule, severity }) => rule === 'broken-file' && severity === 'error')
    .map(({ subjects: [label = ''], message: reason, source }, index) => ({
      ...asideRow(`broken:${index}`, label),
      kind: 'broken',
      reason,
      source,
    }));
}

/** Takes a scan of the project's other clients. */
export function unreadRows(analysis: Analysis): Row[] {
  const rows = unreadItems(analysis).map((item) => ({ ...looseRow(item, analysis), reader: item.reader }));
  return rows.length > 0 ? [asideRow('unread', `Not read by ${analysis.client.label}`, () => rows)] : [];
}

/** Each server that is only in the project's code, with its tools ranked. */
export function sourceRows({ definedTools, counter }: Analysis): Row[] {
  const unsent = definedTools.filter(({ item }) => !item);
  const servers = [...groupBy(unsent, ({ group }) => group)].map(([server, tools]): Row => {
    const common = { inSource: true, itemIds: [] };
    const rows = tools.map(({ definition, source, unread }, index) => ({
      ...common,
      id: `source:${server}/${index}`,
      label: definition.name,
      kind: 'tool' as const,
      tokens: counter.offline.tool(definition),
      partial: unread.length > 0,
      source,
    }));
    return {
      ...common,
      id: `source:${server}`,
      label: server,
      kind: 'server',
      tokens: totalOf(rows),
      partial: rows.some(({ partial }) => partial),
      reason: `${plural(rows.length, 'tool')} in source, when sent in full`,
      children: () => heaviestFirst(rows),
    };
  });
  const group = asideRow('source', 'In your code, outside the total', () => heaviestFirst(servers));
  return servers.length > 0 ? [group] : [];
}

/** The items with the text in their name, out of their groups. */
export function rowsMatching(from: Analysis, text: string): Row[] {
  const rows = from.items.map((item) => looseRow(item, from));
  return heaviestFirst(rows.filter(({ label }) => label.toLowerCase().includes(text.toLowerCase())));
}

/** What a row says beside its figure, the same in the tree and in the terminal. */
export function remarkOf(
  row: Omit<Row, 'loadedTokens' | 'start' | 'children'>,
  loaded?: string,
  start?: string,
): string {
  const { idle, tokens, reason = '', failure, measuredAt } = row;
  const outside = row.outsideAt && `outside the repository, at ${row.outsideAt}`;
  if (idle)
    return [loaded && `${loaded} when loaded.`, reason, outside && `It lies ${outside}.`].filter(Boolean).join(' ');
  if (row.inSource) return reason;
  if (tokens === null) return reason.replace(/^Not measured: /, '');
  const age = measuredAt && `measured ${ageOf(measuredAt)}${failure ? ', and the latest attempt failed' : ''}`;
  return [outside, age, start ?? (loaded && `${loaded} more when used`)].filter(Boolean).join(' · ');
}

function looseRow(item: ScannedItem, from: Origin): Row {
  const label = item.kind === 'tool' ? `${item.server ?? ''}/${item.name}` : item.name;
  return { ...itemRow(item, from), idle: isIdle(item), label };
}

/** A deferred tool stays with its server, even where it costs nothing. */
function isIdle(item: ScannedItem): boolean {
  return item.tokens === 0 && item.load !== 'always' && !item.tool;
}

/**
 * A deferred tool ranks by its full cost, since the length of its name says nothing of what to cut.
 * Ties go to what costs more once loaded. That takes a count, so it is done only among the rows that are shown.
 */
function heaviestFirst(rows: readonly Row[], shown = Infinity): Row[] {
  const fullCosts = new Map(rows.filter(({ kind }) => kind === 'tool').map((row) => [row, row.loadedTokens?.()]));
  const costOf = (row?: Row): number => (row ? (fullCosts.get(row) ?? row.tokens ?? Infinity) : -Infinity);
  const sorted = rows.toSorted((a, b) => costOf(b) - costOf(a));
  const least = costOf(sorted[shown - 1]);
  const loadedOf = (row: Row): number => (costOf(row) < least ? 0 : (row.loadedTokens?.() ?? 0));
  return sorted.sort((a, b) => costOf(b) - costOf(a) || loadedOf(b) - loadedOf(a));
}

function parentRow(
  row: Pick<Row, 'id' | 'label' | 'kind'>,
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

/** A plugin is one row, and so is a server. */
function memberRows(members: readonly ScannedItem[], from: Origin): Row[] {
  const rowsFor = (items: readonly ScannedItem[]): Row[] => {
    const served = groupBy(items, ({ kind }) => groupOf({ kind }) === 'Tools');
    return [
      ...serverRows(served.get(true) ?? [], from),
      ...(served.get(false) ?? []).map((item) => itemRow(item, from)),
    ];
  };
  return [...groupBy(members, ({ plugin }) => plugin)].flatMap(([plugin, parts]) => {
    if (plugin === undefined || (parts.length === 1 && parts[0].kind === 'plugin')) return rowsFor(parts);
    const reason = parts.find(({ tokens }) => tokens === null)?.reason;
    const row = { id: `parts:${plugin}`, label: plugin, kind: 'plugin' } as const;
    const whole = parentRow(row, parts, (shown) => heaviestFirst(rowsFor(parts), shown));
    return whole.tokens === null ? { ...whole, reason } : whole;
  });
}

function serverRows(members: readonly ScannedItem[], from: Origin): Row[] {
  return [...groupBy(members, (item) => item.server ?? item.name)].map(([name, own]) => {
    const server = own.find(({ kind }) => kind === 'server');
    const children = own.flatMap((item): Row | Row[] => {
      const row = itemRow(item, from);
      if (item !== server) return row;
      const id = `${item.id}/instructions`;
      return item.tokens ? { ...row, id, label: 'Server instructions', kind: 'part', reason: undefined } : [];
    });
    const deferred = own.filter(({ load }) => load === 'on-demand');
    const loadedTokens =
      deferred.length > 0 ? (): number => sum(deferred.map((item) => item.loadedTokens?.() ?? 0)) : undefined;
    const { reason, measuredAt, failure, source } = server ?? { source: own[0].source };
    const row = parentRow(
      { id: server?.id ?? `tools:${name}`, label: name, kind: 'server' },
      own,
      children.length > 0 ? (): Row[] => heaviestFirst(children) : undefined,
    );
    const outsideAt = from.sharing.outsideAt(server ?? own[0]);
    return { ...row, reason, measuredAt, failure, outsideAt, source, loadedTokens };
  });
}

function itemRow(item: ScannedItem, from: Origin): Row {
  const { id, name, kind, tokens, loadedTokens, start, reason, source } = item;
  const opens = item.tool !== undefined || (item.file !== undefined && /^(#|===|---)/m.test(item.text ?? ''));
  const children = (): Row[] =>
    partRows(breakdownOf(item, from.counter), id, source, item.tool && item.load !== 'always');
  return {
    id,
    label: name,
    kind,
    tokens,
    loadedTokens,
    start: start && ((): string => formatStart(start())),
    reason,
    outsideAt: from.sharing.outsideAt(item),
    source,
    itemIds: [id],
    children: opens ? children : undefined,
  };
}

function partRows(parts: readonly Part[], parentId: string, fallback: Location | undefined, whenUsed?: boolean): Row[] {
  const rows = parts.map(({ name, tokens, source = fallback, parts: inner }, index): Row => {
    const id = `${parentId}/${index}`;
    const children = inner.length > 0 ? (): Row[] => partRows(inner, id, source, whenUsed) : undefined;
    return { id, label: name, kind: 'part', tokens, whenUsed, source, itemIds: [], children };
  });
  return heaviestFirst(rows);
}
