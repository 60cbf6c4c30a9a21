import type { Analysis } from '../../analysis/analysis';
import { readCatalog } from '../../analysis/catalogs';
import type { DefinedTool } from '../../analysis/sources';
import { unique, uniqueBy } from '../../base/collections';
import { valueAt } from '../../base/values';
import { listOf } from '../../base/wording';
import type { Walk } from '../../files/walk';
import { parseData } from '../../formats/data';
import type { SourceTool } from '../../source';
import type { ScannedItem } from '../../report/item';
import { coverageOf, fileGap, keyOf, setupGaps, type Gap, type GlobYield } from './coverage';
import { costOf, heaviestFirst, type ToolCost } from './toolCosts';

export interface ToolList {
  /** Heaviest first. */
  readonly tools: readonly ToolCost[];
  readonly globs: readonly GlobYield[];
  readonly gaps: readonly Gap[];
  readonly notes: readonly string[];
}

export function catalogToolList(analysis: Analysis): ToolList {
  const { request, place, counter } = analysis;
  const gaps = (request.catalogs ?? []).flatMap((path) => {
    const { file, skipped } = readCatalog(place.tree, path);
    const { value } = parseData(file);
    const isPage = valueAt(value, ['nextCursor']) ?? valueAt(value, ['result', 'nextCursor']);
    const reasons = [isPage ? 'it is one page of a longer list' : '', listOf(skipped)];
    return reasons.filter(Boolean).map((why) => fileGap(path, why));
  });
  const tools = analysis.lintInput().toolsInContext.map(({ name, group, description, inputSchema = {}, source }) => {
    const cost = costOf({ name, description: description || undefined, inputSchema }, counter);
    return { name, server: group, ...cost, source };
  });
  return { tools: heaviestFirst(tools), globs: [], gaps, notes: [] };
}

/**
 * The tools of the agents' servers and tool files, and those in source, each once. The first agent that has a tool
 * counts it. The analyses must have had the files of `search` as open files.
 */
export async function workspaceToolList(
  analyses: readonly [Analysis, ...Analysis[]],
  search?: Walk,
): Promise<ToolList> {
  const [first] = analyses;
  const defined = analyses.flatMap(({ definedTools }) => definedTools);
  const codeOf = new Map(defined.map((tool) => [tool.item, tool]));
  const sent = uniqueBy(
    analyses.flatMap((analysis) =>
      analysis.items
        .filter(({ kind }) => kind === 'tool')
        .map((item) => ({ item, analysis, isMeasured: catalogOf(analysis, item) !== undefined })),
    ),
    ({ item: { id, source }, isMeasured }) => (isMeasured ? id : `${id} ${source?.path}`),
  );
  const sentTools = sent.flatMap(
    ({ item, analysis, isMeasured }) => sentCost(analysis, item, isMeasured, codeOf.get(item)) ?? [],
  );
  const written = new Set(sentTools.map(({ name, source }) => `${name} ${source?.path}`));
  const listed = new Set(
    defined
      .filter(({ item, definition, source }) => item ?? written.has(`${definition.name} ${source.path}`))
      .map(keyOf),
  );
  const unsent = uniqueBy(defined, keyOf).filter((tool) => !listed.has(keyOf(tool)));
  const sourceTools = unsent.map((tool) => ({
    name: tool.definition.name,
    server: tool.group,
    ...costOf(tool.definition, first.counter),
    source: tool.source,
    partial: whyPartial(tool.unread),
  }));
  const tools = heaviestFirst([...sentTools, ...sourceTools]);
  const { globs, gaps } = await coverageOf(first, tools, search);
  const others = unique(sent.map(({ analysis }) => analysis)).filter((analysis) => analysis !== first);
  const ofSetups = analyses.flatMap((each) => setupGaps(each, tools));
  return {
    tools,
    globs,
    gaps: [...uniqueBy(ofSetups, ({ message }) => message), ...gaps],
    notes: [
      ...first.setup.servers
        .filter(({ catalog, definition }) => !catalog && sourceTools.some(({ server }) => server === definition.name))
        .map(({ definition }) => `${definition.name} is not measured, so its tools are read from its code.`),
      ...others.map(({ summary: { clientLabel, model } }) => `The tools of ${clientLabel} are counted for ${model}.`),
      ...unique(defined.flatMap(({ staleServer }) => staleServer ?? [])).map(
        (name) => `The code of ${name} was saved after it was measured. Add --measure to count what it lists now.`,
      ),
    ],
  };
}

function catalogOf({ setup }: Analysis, { server }: ScannedItem): Analysis['setup']['servers'][number]['catalog'] {
  return setup.servers.find(({ definition }) => definition.name === server)?.catalog;
}

function sentCost(
  analysis: Analysis,
  item: ScannedItem,
  isMeasured: boolean,
  code?: DefinedTool,
): ToolCost | undefined {
  const { counter } = analysis;
  const { name, server = '', tool: sent, loadedTokens } = item;
  const tool = sent ?? catalogOf(analysis, item)?.tools.find((listed) => listed.name === name);
  if (!tool) return undefined;
  const ofSent = sent && item.tokens !== null ? item.tokens - counter.tool(tool) : 0;
  const extraTokens = loadedTokens ? loadedTokens() - counter.offline.tool(tool) : ofSent;
  return {
    name,
    server,
    ...costOf(tool, counter, extraTokens),
    source: isMeasured ? (code?.source ?? item.source) : item.source,
    partial: isMeasured ? undefined : whyPartial(item.choice?.unread),
    dropped: sent ? undefined : item.reason,
  };
}

function whyPartial(unread: SourceTool['unread'] = []): string | undefined {
  if (unread.length === 0) return undefined;
  return `its ${listOf(unread)} ${unread.includes('parameters') ? 'are' : 'is'} only known in full at run time`;
}
