import { basename, join } from 'node:path';
import type { Analysis } from '../analysis/analysis';
import type { Session } from '../analysis/session';
import { declarationsFor } from '../analysis/undeclared';
import { groupBy, sum } from '../base/collections';
import { formatShare, plural, shortened } from '../base/wording';
import { codeOfAgents } from '../clients/own/entries';
import { CLIENTS, clientsInUse, isAgentFile } from '../clients/registry';
import { everyClient } from '../features/trial';
import { landsInside } from '../files/confinement';
import { changesIfPossible } from '../formats/edits';
import { rangeEditsOf, type RangeEdits } from '../formats/rangeEdits';
import type { ScannedItem } from '../report/item';
import { flattenParts, breakdownOf, type Part } from '../report/parts';
import { totalOf } from '../report/totals';
import { ageOf, formatBound, formatStart, formatTokens } from './figures';

export interface Lens {
  readonly line: number;
  readonly title: string;
  /** What does not fit on the line. */
  readonly tooltip?: string;
  readonly action?:
    | { readonly type: 'measure' | 'catalog'; readonly server: string }
    | { readonly type: 'switch'; readonly client: string }
    | { readonly type: 'edit'; readonly changes: readonly RangeEdits[] };
}

/** These two keep the lenses of a line within an editor's width. */
const MOST_OFFERS = 2;
const REASON_CHARACTERS = 50;

/** The lenses on a file. Where the chosen client does not send it, they name the clients that do. */
export async function lensesFor(session: Session, analysis: Analysis, path: string): Promise<Lens[]> {
  const items = itemsIn(analysis, path);
  const own = [
    ...lensesOf(analysis, items),
    ...sourceLenses(analysis, path),
    ...(await declarationLenses(analysis, path)),
  ];
  if (items.some(({ load }) => load !== 'never') || (items.length === 0 && !looksLikeAgentFile(analysis, path)))
    return own;
  const inUse = clientsInUse(analysis.place, analysis.project).map(({ id }) => id);
  const offers = (await everyClient(session, analysis))
    .sort((a, b) => Number(inUse.includes(b.client.id)) - Number(inUse.includes(a.client.id)))
    .flatMap((other) => switchLens(other, path) ?? [])
    .slice(0, MOST_OFFERS);
  const isNested =
    CLIENTS.some(({ instructionFile }) => instructionFile === basename(path)) &&
    path.startsWith(join(analysis.request.folder, '/'));
  if (own.length > 0 || (offers.length === 0 && !isNested)) return [...own, ...offers];
  const when = offers.length === 0 ? ' at the start' : '';
  return [{ line: 1, title: `${analysis.client.label} does not read this file${when}` }, ...offers];
}

function looksLikeAgentFile({ place: { tree }, project, definedTools }: Analysis, path: string): boolean {
  const real = tree.realPath(path);
  const isOfOtherAgent =
    definedTools.some(({ file }) => file.path === real) && codeOfAgents(tree, project).includes(real);
  return isAgentFile(path) || isOfOtherAgent;
}

async function declarationLenses(analysis: Analysis, path: string): Promise<Lens[]> {
  const { place, project } = analysis;
  return (await declarationsFor(analysis, place.tree.realPath(path))).flatMap(({ title, edits }): Lens[] => {
    const changes = landsInside(place.tree, place.root, project.path) ? changesIfPossible(place.tree, edits) : [];
    const action = { type: 'edit', changes: changes.map(rangeEditsOf) } as const;
    return changes.length > 0
      ? [{ line: 1, title, tooltip: `Writes an entry in ${basename(project.path)}`, action }]
      : [];
  });
}

/** The items that come from a file, under whichever name the client reached it. */
function itemsIn({ items, place }: Analysis, path: string): ScannedItem[] {
  const real = place.tree.realPath(path);
  const isHere = ({ source }: ScannedItem): boolean =>
    source !== undefined && place.tree.realPath(source.path) === real;
  const here = items.filter(isHere);
  return here.some(({ file }) => file) ? here.filter(({ load }) => load !== 'never') : here;
}

/** The cost on the file, and on each heading, description and server entry in it. */
function lensesOf(analysis: Analysis, items: readonly ScannedItem[]): Lens[] {
  const { summary, setup } = analysis;
  const byLine = groupBy(items, (item) => item.source?.line ?? 1);
  const entries = [...byLine].map(([line, members]) => entryLens(analysis, line, members));
  const headings = items.flatMap((item) => (item.file ? sectionParts(breakdownOf(item, setup.context.counter)) : []));
  const isList = items.some(({ kind }) => kind === 'server' || kind === 'tool') && !byLine.has(1);
  const isPartial = items.some(isLowerBound);
  return [
    ...(isList && totalOf(items) > 0 ? [{ line: 1, title: perTurn(totalOf(items), analysis, isPartial) }] : []),
    ...entries,
    ...items.flatMap((item) => catalogLens(item) ?? []),
    ...headings.flatMap(({ source, tokens }) =>
      source ? { line: source.line, title: `${formatTokens(tokens, summary)} tokens in this section` } : [],
    ),
  ];
}

function catalogLens({ kind, name, measuredAt, failure, source }: ScannedItem): Lens | undefined {
  if (kind !== 'server' || !measuredAt) return undefined;
  const title = `Measured ${ageOf(measuredAt)}${failure ? ', then failed' : ''}`;
  return { line: source?.line ?? 1, title, tooltip: 'Open its catalog', action: { type: 'catalog', server: name } };
}

function isLowerBound({ tokens, choice }: ScannedItem): boolean {
  return tokens === null || (choice?.unread?.length ?? 0) > 0;
}

/** A title above all the other headings would only repeat the file's figure. */
function sectionParts(parts: readonly Part[]): Part[] {
  const headings = parts.filter(({ source }) => source);
  return flattenParts(headings.length === 1 ? (headings[0]?.parts ?? []) : headings).map(({ part }) => part);
}

/** The cost on each description in source code, and an offer to measure once the code is newer than the catalog. */
function sourceLenses({ definedTools, setup, place }: Analysis, path: string): Lens[] {
  const real = place.tree.realPath(path);
  const tools = definedTools.filter(({ source }) => source.path === real);
  const costs = tools.map(({ definition, source, item, unread }) => {
    const { description } = (unread.includes('description') ? item?.tool : undefined) ?? definition;
    const cost = setup.context.counter.offline.tool({ ...definition, ...item?.tool, description });
    const tokens = formatBound(cost, unread.length > 0 && !item?.tool, { exact: false });
    const when = item?.load === 'always' ? 'every turn' : 'when sent in full';
    return { line: source.line, title: `${tokens} tokens ${when}` };
  });
  const server = tools[0]?.staleServer;
  if (server === undefined) return costs;
  const title = `${server} was measured before this file was saved.`;
  return [{ line: 1, title, action: { type: 'measure', server } }, ...costs];
}

function perTurn(tokens: number, { summary }: Analysis, isPartial = false): string {
  return `${formatBound(tokens, isPartial, summary)} tokens every turn (${formatShare(tokens / summary.window)})`;
}

function entryLens(analysis: Analysis, line: number, members: readonly [ScannedItem, ...ScannedItem[]]): Lens {
  const [first] = members;
  const { summary } = analysis;
  const tools = members.filter(({ tool }) => tool);
  const loaded = sum(members.map(({ loadedTokens }) => loadedTokens?.() ?? 0));
  const more = loaded > 0 ? formatTokens(loaded, summary) : undefined;
  const reason = shortened(first.reason ?? '', REASON_CHARACTERS);
  const lens = { line, tooltip: first.reason ?? members.find(({ tokens }) => tokens === null)?.reason };
  if (first.tokens === null)
    return {
      ...lens,
      title: reason,
      action: first.server === undefined ? undefined : { type: 'measure', server: first.server },
    };
  if (first.load === 'never') return { ...lens, title: `Not loaded by ${summary.clientLabel}. ${reason}` };
  if (first.load !== 'always' && totalOf(members) === 0)
    return { ...lens, title: `Not sent on every turn${more ? ` · ${more} tokens when loaded` : ''}` };
  const parts = [
    perTurn(totalOf(members), analysis, members.some(isLowerBound)),
    first.kind === 'server' && plural(tools.length, 'tool'),
    first.start ? formatStart(first.start()) : more && `${more} more when used`,
  ];
  return { ...lens, title: parts.filter(Boolean).join(' · ') };
}

/** For a file that the chosen client does not send: what it costs in another, with an offer to switch. */
function switchLens(other: Analysis, path: string): Lens | undefined {
  const items = itemsIn(other, path).filter(({ load }) => load !== 'never');
  if (items.length === 0) return undefined;
  const { client, clientLabel } = other.summary;
  const cost = items.every(({ tokens }) => tokens === null)
    ? 'not measured'
    : `${formatTokens(totalOf(items), other.summary)} tokens`;
  return {
    line: 1,
    title: `Switch to ${clientLabel}: ${cost}`,
    action: { type: 'switch', client },
  };
}
