import { measureServers } from '../../src/analysis/measure';
import { Session } from '../../src/analysis/session';
import type { BuiltInTable } from '../../src/clients/shared/builtIn';
import { resolveModel } from '../../src/tokens/models';
import { readTable } from './baselines';
import type { Recorder } from './recorder';
import { totalOf, type Content } from './request';
import { withSite, type Workspace } from './workspace';

const TOLERANCE = 0.03;
const MEASURING_MS = 120_000;
/** A marker word, or the name of a tool that is only mentioned. */
const MARKER = /MARK_\w+|mcp__[\w-]+__[\w-]+/g;

/** What is sent for a workspace, by the client or by our account. It holds none of the vendor's text. */
export interface Account {
  /** Sorted, each as often as it is sent. */
  readonly markers: readonly string[];
  /** The MCP tools that are sent in full. */
  readonly tools: readonly string[];
  readonly total: number;
  /** Over the same workspace without files and variables. */
  readonly added: number;
}

export interface Verdict {
  readonly real: Account;
  readonly ours: Account;
  /** Empty when the two agree. */
  readonly disagreements: readonly string[];
}

export async function compare(recorder: Recorder, workspace: Workspace): Promise<Verdict> {
  const real = await realAccount(recorder, workspace);
  const ours = await ourAccount(recorder.driver.id, workspace, recorder.vocabularyFolder);
  return { real, ours, disagreements: disagreementsOf(real, ours) };
}

export function disagreementsOf(real: Account, ours: Account): string[] {
  const names = (account: Account): string[] => [...account.markers, ...account.tools.map((name) => `tool ${name}`)];
  const figures = (['total', 'added'] as const).filter(
    (key) => Math.abs(ours[key] - real[key]) > TOLERANCE * Math.abs(real[key]),
  );
  return [
    ...without(names(real), names(ours)).map((name) => `${name} is sent, but not in the report`),
    ...without(names(ours), names(real)).map((name) => `${name} is in the report, but not sent`),
    ...figures.map((key) => `${key}: ${ours[key]} tokens in the report, ${real[key]} sent`),
  ];
}

function emptied({ model, git, start }: Workspace): Workspace {
  return { name: 'empty', model, git, start };
}

async function realAccount(recorder: Recorder, workspace: Workspace): Promise<Account> {
  const [content, empty] = [await recorder.record(workspace), await recorder.record(emptied(workspace))];
  const [model, counter] = [resolveModel(workspace.model), await recorder.counterFor(workspace.model)];
  const builtIn = builtInTools(readTable(recorder.driver.id));
  const total = totalOf(content, model, counter);
  return {
    markers: without(markersIn(content), markersIn(empty)),
    tools: content.tools
      .map(({ name }) => name)
      .filter((name) => !builtIn.has(name))
      .sort(),
    total,
    added: total - totalOf(empty, model, counter),
  };
}

/** Starts the workspace's MCP servers, and no client. Without a vocabulary, the figures are estimates. */
export async function ourAccount(client: string, workspace: Workspace, vocabulary?: string): Promise<Account> {
  const { content, total } = await reportOn(client, workspace, vocabulary);
  const empty = await reportOn(client, emptied(workspace), vocabulary);
  const tools = content.tools.map(({ name }) => name).sort();
  return { markers: markersIn(content), tools, total, added: total - empty.total };
}

function reportOn(
  client: string,
  workspace: Workspace,
  vocabulary?: string,
): Promise<{ content: Content; total: number }> {
  return withSite(workspace, async ({ home, env, project }) => {
    const session = new Session({ home, env, platform: process.platform });
    const request = { folder: project, start: workspace.start, client, model: workspace.model, vocabulary };
    const servers = (await session.analyse(request)).scan.servers.map(({ definition }) => definition);
    await measureServers(session, servers, { timeoutMs: MEASURING_MS });
    const { items, summary } = await session.analyse(request);
    const texts = items.flatMap(({ text }) => text ?? []);
    const tools = items.flatMap(({ tool, load }) => (tool && load === 'always' ? tool : []));
    return { content: { texts, tools }, total: summary.total };
  });
}

function markersIn({ texts, tools }: Content): string[] {
  const ofTools = tools.flatMap(({ description = '', inputSchema }) => [description, JSON.stringify(inputSchema)]);
  return [...texts, ...ofTools].flatMap((text) => text.match(MARKER) ?? []).sort();
}

function builtInTools(table: BuiltInTable): Set<string> {
  const baselines = Object.values(table).flatMap((models = {}) => Object.values(models));
  const costs = baselines.flatMap((baseline) => [baseline, ...Object.values(baseline?.variants ?? {})]);
  return new Set(costs.flatMap((cost) => Object.keys(cost?.tools ?? {})));
}

/** Each of `removed` takes away one occurrence. */
function without(values: readonly string[], removed: readonly string[]): string[] {
  const left = [...values];
  for (const value of removed) if (left.includes(value)) left.splice(left.indexOf(value), 1);
  return left;
}
