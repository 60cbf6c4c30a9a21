import type { Analysis } from '../../analysis/analysis';
import { requestFor } from '../../analysis/otherClients';
import { searchSources } from '../../analysis/ownCode';
import { unique } from '../../base/collections';
import { plural } from '../../base/wording';
import { clientsInUse } from '../../clients/registry';
import { serverCosts, totalCost } from '../../features/servers/toolCosts';
import { gateTools } from '../../features/servers/toolGate';
import { catalogToolList, workspaceToolList, type ToolList } from '../../features/servers/toolList';
import type { Location } from '../../formats/text';
import { COST_HEADER, COST_LEGEND, costCells, heavyToolTables, toolRows, totalSentence } from '../../views/toolCosts';
import { printJson, printNote, printParagraphs, shownPath, table } from '../output';
import { Workspace, type CommonOptions } from '../workspace';

interface Options extends CommonOptions {
  readonly max?: number;
}

interface Listing {
  readonly analyses: readonly [Analysis, ...Analysis[]];
  readonly list: ToolList;
  /** How many source files were searched, where the project names none. */
  readonly searched?: number;
}

export async function run(dir: string | undefined, options: Options): Promise<void> {
  // The servers in someone's home folder must not decide a project's tests.
  const scope = options.scope ?? (options.max === undefined ? 'all' : 'project');
  const workspace = new Workspace(dir, { ...options, scope });
  const listing = await listFully(workspace, options, options.measure);
  const { analyses, list, searched } = listing;
  const { summary, place } = analyses[0];
  const gate = options.max === undefined ? undefined : gateTools(list, options.max);
  if (gate?.ok === false) process.exitCode = 1;
  if (!options.json) return printParagraphs([...paragraphsOf(listing, options), gate ? [gate.message] : []]);
  const { client, model, counter } = summary;
  const { tokens: total, complete } = totalCost(list.tools);
  const totals = { total, complete: complete && list.gaps.length === 0, servers: serverCosts(list.tools) };
  printJson({ version: 1, client, model, counter, ...totals, ...list, searched, gate }, place.cwd);
  if (gate?.ok === false) printNote(gate.message);
}

/** The API learns which tools to count by being asked for them, so the list is made again with its figures. */
async function listFully(workspace: Workspace, options: Options, measure = false): Promise<Listing> {
  const listing = await listOnce(workspace, options, measure);
  const waiting = listing.analyses.flatMap(({ api }) => (api?.isProvisional ? api : []));
  let hasNews = false;
  for (const api of waiting) hasNews = (await api.refine({ isPatient: true })) || hasNews;
  if (hasNews) return listFully(workspace, options);
  const notes = listing.analyses.flatMap(({ api, summary }) => api?.failureNote ?? summary.counterNote ?? []);
  for (const note of unique(notes)) printNote(note);
  if (waiting.length === 0) return listing;
  const [first, ...others] = listing.analyses;
  const { name: counter, label: counterLabel, exact } = first.counter.offline;
  const summary = { ...first.summary, counter, counterLabel, exact };
  return { ...listing, analyses: [{ ...first, summary }, ...others] };
}

async function listOnce(workspace: Workspace, options: Options, measure: boolean): Promise<Listing> {
  const { session, request } = workspace;
  const base = await session.analyse(request);
  if (request.catalogs) return { analyses: [base], list: catalogToolList(base) };
  const { place, project, client } = base;
  const others = options.client ? [] : clientsInUse(place, project).filter(({ id }) => id !== client.id);
  const requests = others.map(({ id }) => requestFor(id, base));
  if (measure) {
    const all = [base, ...(await Promise.all(requests.map((each) => session.analyse(each))))];
    await workspace.measure(all.flatMap(({ setup }) => setup.servers.map(({ definition }) => definition)));
  }
  const list = async (isSearched: boolean): Promise<Listing> => {
    const search = isSearched ? searchSources(place.tree, place.cwd, place.root) : undefined;
    const openFiles = search?.files;
    const analyses: [Analysis, ...Analysis[]] = [await session.analyseFully({ ...request, openFiles })];
    for (const each of requests) analyses.push(await session.analyseFully({ ...each, openFiles }));
    return { analyses, list: await workspaceToolList(analyses, search), searched: openFiles?.length };
  };
  const listing = await list(!place.tree.kind(project.path));
  const { tools, globs } = listing.list;
  return listing.searched === undefined && tools.length + globs.length === 0 ? list(true) : listing;
}

function paragraphsOf({ analyses, list, searched }: Listing, { catalog, measure }: Options): string[][] {
  const { summary, place } = analyses[0];
  const { tools, globs, gaps, notes } = list;
  const at = (source?: Location): string => (source ? `${shownPath(source.path, place.cwd)}:${source.line}` : '');
  const servers = serverCosts(tools);
  const total = totalCost(tools);
  const isPartial = !total.complete || gaps.length > 0;
  const rows = toolRows(tools, summary).map((cells, index) => {
    const tool = tools[index - 1];
    const remark = tool?.dropped ? `Not sent: ${tool.dropped}` : tool?.partial && `(${tool.partial})`;
    return [
      ...cells,
      ...(servers.length > 1 ? [tool?.server ?? 'Server'] : []),
      catalog ? '' : tool ? [at(tool.source), remark].filter(Boolean).join('  ') : 'Source',
    ];
  });
  const serverRows = servers.map((it) => [it.name, String(it.tools), ...costCells(it, !it.complete, summary)]);
  const isUnmeasured = analyses.some(({ setup }) => setup.servers.some((server) => !server.catalog));
  const tables = [
    table(rows, servers.length > 1 ? 'lrrrl' : 'lrrr'),
    ...heavyToolTables(tools).map((parts) => table(parts, 'lr')),
    table([['Server', 'Tools', ...COST_HEADER], ...serverRows], 'lrrrr'),
    [
      totalSentence(tools.length, costCells(total, isPartial, summary)),
      COST_LEGEND,
      `Counted for ${summary.model}; --model chooses another. Counter: ${summary.counterLabel}.`,
    ],
  ];
  const advice = [...notes];
  if (searched !== undefined)
    advice.push(
      `No context-rent.yaml names the sources, so this folder was searched: ${plural(searched, 'file')} of TypeScript, JavaScript or Python, without tests, build output and what git ignores.`,
      'To choose the files, name a subfolder, or list them in context-rent.yaml, as in "sources: [src/**/*.ts]".',
    );
  if (isUnmeasured && !measure) advice.push('Add --measure to start the MCP servers and count their tools.');
  if (!catalog && (!total.complete || tools.length === 0 || gaps.some(({ kind }) => kind === 'unnamed')))
    advice.push(
      'For all that a server really lists, run "context-rent weigh -- COMMAND", or give its tools/list result to --catalog.',
    );
  return [
    ...(tools.length === 0 ? [['No tools were found.']] : tables),
    globs.map(({ pattern, files, tools: count }) => `${pattern}: ${plural(count, 'tool')} in ${plural(files, 'file')}`),
    gaps.map(({ source, message }) => (source ? `${at(source)}: ${message}` : message)),
    advice,
  ];
}
