import { measureServers } from '../../src/features/servers/measure';
import { Session } from '../../src/analysis/session';
import { tableOf, VERSIONS } from '../../src/clients/claude-code/releases';
import type { BuiltInTable } from '../../src/clients/shared/builtIn';
import type { ServerDefinition } from '../../src/mcp/definition';
import type { Counter } from '../../src/tokens/counter';
import { resolveModel } from '../../src/tokens/models';
import { offlineCounter } from '../../src/tokens/offline';
import { readTable } from './baselines';
import { DRIVERS } from './drivers';
import { expectedWords, printedWords, withoutPrinted } from './hooks';
import type { Recorder } from './recorder';
import { totalOf, type Content } from './request';
import { withSite, type Site, type Workspace } from './workspace';

const TOLERANCE = 0.03;
/** Where a removal cancels an addition, a few tokens are a large share of what is left. */
const LEAST_DISAGREEMENT = 5;
const MEASURING_MS = 120_000;
/** A marker word, or the name of a tool that is only mentioned, other than the example in Codex's own text. */
const MARKER = /MARK_\w+|mcp__(?!server__tool\b)[\w-]+__[\w-]+/g;

export interface Figures {
  readonly total: number;
  /** Over the same workspace without files and variables. All of a subagent's request is added. */
  readonly added: number;
}

/** What is sent for a workspace, by the client or by our account. It holds none of the vendor's text. */
export interface Account extends Figures {
  /** Sorted, each as often as it is sent. */
  readonly markers: readonly string[];
  /** The MCP tools that are sent in full. */
  readonly tools: readonly string[];
}

export interface Verdict {
  readonly real: Account;
  /** The real request under the estimate counter. */
  readonly estimated: Figures;
  readonly ours: Account;
  /** Empty when the two agree. */
  readonly disagreements: readonly string[];
}

interface Method {
  /** Without one, the figures are estimates. */
  readonly vocabulary?: string;
  readonly clientVersion?: string;
  measure(session: Session, servers: readonly ServerDefinition[]): Promise<void> | void;
}

export async function compare(recorder: Recorder, workspace: Workspace): Promise<Verdict> {
  const [content, empty] = [await recorder.record(workspace), await recorder.record(emptied(workspace))];
  const modelId = workspace.subagentModel ?? workspace.model;
  const model = resolveModel(modelId);
  const figuresBy = (counter: Counter): Figures => {
    const total = totalOf(withoutPrinted(content), model, counter);
    return { total, added: workspace.subagent ? total : total - totalOf(empty, model, counter) };
  };
  const builtIn = builtInTools(
    recorder.driver.id === 'claude-code'
      ? Object.fromEntries(VERSIONS.flatMap((version) => Object.entries(tableOf(version))))
      : readTable(recorder.driver.id),
  );
  const real = {
    markers: without(markersIn(content), markersIn(empty)),
    tools: content.tools
      .map(({ name }) => name)
      .filter((name) => !builtIn.has(name) && !empty.tools.some((tool) => tool.name === name))
      .sort(),
    ...figuresBy(await recorder.counterFor(modelId)),
  };
  const ours = await ourAccount(recorder.driver.id, workspace, {
    vocabulary: recorder.vocabularyFolder,
    clientVersion: recorder.driver.npm.version,
    measure: (session, servers) => measureServers(session, servers, { timeoutMs: MEASURING_MS }),
  });
  const disagreements = [...itemDisagreements(real, ours), ...figureDisagreements(real, ours)];
  return { real, estimated: figuresBy(await offlineCounter(model)), ours, disagreements };
}

export function itemDisagreements(real: Account, ours: Account): string[] {
  const names = (account: Account): string[] => [...account.markers, ...account.tools.map((name) => `tool ${name}`)];
  return [
    ...without(names(real), names(ours)).map((name) => `${name} is sent, but not in the report`),
    ...without(names(ours), names(real)).map((name) => `${name} is in the report, but not sent`),
  ];
}

function figureDisagreements(real: Figures, ours: Figures): string[] {
  return (['total', 'added'] as const)
    .filter((key) => Math.abs(ours[key] - real[key]) > Math.max(LEAST_DISAGREEMENT, TOLERANCE * Math.abs(real[key])))
    .map((key) => `${key}: ${ours[key]} tokens in the report, ${real[key]} sent`);
}

/** Random workspaces share their empty ones, wherever they start, since every recording takes seconds. */
function emptied({ model, git, underHome, start, seed }: Workspace): Workspace {
  return {
    name: 'empty',
    model,
    ...(git && { git }),
    ...(underHome && { underHome }),
    ...(seed === undefined && { start }),
  };
}

/** Starts no client. */
export async function ourAccount(client: string, workspace: Workspace, method: Method): Promise<Account> {
  const { content, total } = await reportOn(client, workspace, method);
  const empty = await reportOn(client, emptied(workspace), method);
  const tools = content.tools.map(({ name }) => name).sort();
  return { markers: markersIn(content), tools, total, added: workspace.subagent ? total : total - empty.total };
}

function reportOn(client: string, workspace: Workspace, method: Method): Promise<{ content: Content; total: number }> {
  const { start, model, profile } = workspace;
  const report = async ({ home, env, checkout }: Site): Promise<{ content: Content; total: number }> => {
    const session = new Session({ home, env, platform: process.platform });
    const request = {
      folder: checkout,
      start,
      client,
      model: profile ? undefined : model,
      profile,
      vocabulary: method.vocabulary,
      clientVersion: method.clientVersion,
    };
    const first = await session.analyse(request);
    const servers = first.setup.servers.map(({ definition }) => definition);
    await method.measure(session, servers);
    const { items: all, summary } = servers.length > 0 ? await session.analyse(request) : first;
    const subagent = all.find(({ kind, name }) => kind === 'subagent' && name === workspace.subagent)?.start?.();
    const items = subagent?.items ?? all;
    const texts = [...items.flatMap(({ text }) => text ?? []), ...expectedWords(items)];
    const tools = items.flatMap(({ tool, load }) => (tool && load === 'always' ? tool : []));
    return { content: { texts, tools }, total: subagent?.tokens ?? summary.total };
  };
  const own = DRIVERS.find(({ id }) => id === client)?.ownFiles?.(model, '');
  return withSite({ ...workspace, files: { ...own, ...workspace.files } }, report, false);
}

function markersIn({ texts, tools }: Content): string[] {
  const ofTools = tools.flatMap(({ description = '', inputSchema }) => [description, JSON.stringify(inputSchema)]);
  const markers = [...texts, ...ofTools].flatMap((text) => text.match(MARKER) ?? []);
  return [...markers, ...printedWords({ texts, tools })].sort();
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
