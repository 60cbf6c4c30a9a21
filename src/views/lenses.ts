import { basename, join } from 'node:path';
import type { Analysis } from '../analysis/analysis';
import type { Session } from '../analysis/session';
import { groupBy, sum } from '../base/collections';
import { formatShare, plural, shortened } from '../base/wording';
import { everyClient } from '../features/trial';
import { flattenParts, partsOf } from '../report/parts';
import { totalOf } from '../report/totals';
import type { ScannedItem } from '../report/item';
import { formatTokens } from './figures';

export interface Lens {
  readonly line: number;
  readonly title: string;
  readonly action?:
    | { readonly type: 'measure' | 'catalog'; readonly server: string }
    | { readonly type: 'switch'; readonly client: string };
}

const AGENT_FILE =
  /^((AGENTS|CLAUDE|GEMINI)(\.\w+)?\.md|SKILL\.md|\.?mcp\.json|opencode\.jsonc?|\.cursorrules|copilot-instructions\.md|.*\.(instructions|agent)\.md|.*\.mdc)$/;
const AGENT_FOLDER =
  /[\\/]\.(claude|opencode|codex|gemini|github|cursor)[\\/]((rules|agents?|commands)[\\/].*\.(md|toml)|config\.toml)$|\.gemini[\\/]settings\.json$/;

/** The lenses on a file. Where the chosen client does not send it, they name the clients that do. */
export async function lensesFor(session: Session, analysis: Analysis, path: string): Promise<Lens[]> {
  const items = itemsIn(analysis, path);
  const own = [...lensesOf(analysis, items), ...sourceLenses(analysis, path)];
  if (items.some(({ load }) => load !== 'never') || (items.length === 0 && !looksLikeAgentFile(path))) return own;
  const offers = (await everyClient(session, analysis)).flatMap((other) => switchLens(other, path) ?? []);
  const isNested = /[\\/](AGENTS|CLAUDE|GEMINI)\.md$/.test(path) && path.startsWith(join(analysis.request.folder, '/'));
  if (own.length > 0 || (offers.length === 0 && !isNested)) return [...own, ...offers];
  return [
    {
      line: 1,
      title: `${analysis.client.label} does not read this file${offers.length === 0 ? ' at the start' : ''}`,
    },
    ...offers,
  ];
}

function looksLikeAgentFile(path: string): boolean {
  return AGENT_FILE.test(basename(path)) || AGENT_FOLDER.test(path);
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
  const headings = items.flatMap((item) => (item.file ? flattenParts(partsOf(item, setup.context.counter)) : []));
  const isList = items.some(({ kind }) => kind === 'server' || kind === 'tool') && !byLine.has(1);
  const isPartial = items.some(({ tokens }) => tokens === null);
  return [
    ...(isList && totalOf(items) > 0
      ? [{ line: 1, title: `${isPartial ? 'at least ' : ''}${perTurn(totalOf(items), analysis)}` }]
      : []),
    ...entries,
    ...items.flatMap(({ kind, name, measuredAt, source }): Lens[] =>
      kind === 'server' && measuredAt
        ? [
            {
              line: source?.line ?? 1,
              title: `Open its catalog of ${measuredAt.slice(0, 10)}`,
              action: { type: 'catalog', server: name },
            },
          ]
        : [],
    ),
    ...headings.flatMap(({ part: { source, tokens } }) =>
      source ? { line: source.line, title: `${formatTokens(tokens, summary)} tokens in this section` } : [],
    ),
  ];
}

/** The cost on each description in source code, and an offer to measure once the code is newer than the catalog. */
function sourceLenses({ definedTools, setup, summary, place }: Analysis, path: string): Lens[] {
  const tools = definedTools.filter(({ file }) => file.path === place.tree.realPath(path));
  const costs = tools.map(({ definition, source, item }) => {
    const tokens = formatTokens(
      setup.context.counter.offline.tool({ ...definition, ...item?.tool, description: definition.description }),
      { exact: false },
    );
    return {
      line: source.line,
      title:
        item?.load === 'always'
          ? `${tokens} tokens every turn in ${summary.clientLabel}`
          : `${tokens} tokens when sent in full`,
    };
  });
  const server = tools[0]?.staleServer;
  return server === undefined
    ? costs
    : [
        { line: 1, title: `${server} was measured before this file was saved.`, action: { type: 'measure', server } },
        ...costs,
      ];
}

function perTurn(tokens: number, { summary }: Analysis): string {
  const from = summary.evidence === 'documentation' ? ', from documentation' : '';
  return `${formatTokens(tokens, summary)} tokens every turn in ${summary.clientLabel}${from} (${formatShare(tokens / summary.window)})`;
}

function entryLens(analysis: Analysis, line: number, members: readonly [ScannedItem, ...ScannedItem[]]): Lens {
  const [first] = members;
  const { summary } = analysis;
  const tools = members.filter(({ tool }) => tool);
  const loaded = sum(members.map(({ loadedTokens }) => loadedTokens?.() ?? 0));
  const onceLoaded = loaded > 0 ? ` · ${formatTokens(loaded, summary)} once loaded` : '';
  const reason = shortened(first.reason ?? '', 140);
  if (first.tokens === null)
    return {
      line,
      title: reason,
      action: first.server === undefined ? undefined : { type: 'measure', server: first.server },
    };
  if (first.load === 'never') return { line, title: `Not loaded by ${summary.clientLabel}. ${reason}` };
  if (first.load !== 'always' && totalOf(members) === 0)
    return { line, title: `Nothing up front${onceLoaded}. ${reason}` };
  const count = first.kind === 'server' ? ` · ${plural(tools.length, 'tool')}` : '';
  return { line, title: `${perTurn(totalOf(members), analysis)}${count}${onceLoaded}` };
}

/** For a file that the chosen client does not send: what it costs in another, with an offer to switch. */
function switchLens(other: Analysis, path: string): Lens | undefined {
  const items = itemsIn(other, path).filter(({ load }) => load !== 'never');
  if (items.length === 0) return undefined;
  const { client, clientLabel, evidence } = other.summary;
  const cost = items.every(({ tokens }) => tokens === null)
    ? 'not measured'
    : `${formatTokens(totalOf(items), other.summary)} tokens`;
  return {
    line: 1,
    title: `Switch to ${clientLabel}: ${cost}${evidence === 'documentation' ? ', from documentation' : ''}`,
    action: { type: 'switch', client },
  };
}
