import type { Analysis, Summary } from '../../analysis/analysis';
import type { Session } from '../../analysis/session';
import { InputError } from '../../base/errors';
import { totalOf } from '../../report/totals';
import { defineServer } from '../../clients/shared/variables';
import { overlap } from '../../lint/rules/overlap';
import type { Catalog, Launch, ServerDefinition } from '../../mcp/definition';
import type { MeasureOptions } from '../../mcp/measure';
import type { Finding } from '../../report/finding';
import { everyClient, offlineAnalysis, unlessRefused } from '../trial';
import { itemsWithServer } from '../../clients/withServer';
import { costOf, heaviestFirst, type ToolCost } from './toolCosts';

/** What a server would cost before it is added. */
export interface Weighing {
  readonly name: string;
  readonly tools: number;
  /** Each tool as the server defines it, heaviest first. */
  readonly toolCosts: readonly ToolCost[];
  /** What `toolCosts` are counted for. */
  readonly counted: Pick<Summary, 'model' | 'exact'>;
  /** `adds` is `null` where the client's config file is broken. */
  readonly clients: readonly { readonly summary: Summary; readonly adds: number | null; readonly deferred: number }[];
  readonly overlaps: readonly Finding[];
}

/** An address, or a command with its arguments. */
export function candidateServer({ client, place }: Analysis, words: readonly string[]): ServerDefinition {
  const [command = '', ...args] = words;
  const launch: Launch = /^https?:\/\//i.test(command)
    ? { transport: 'http-or-sse', url: command, headers: {} }
    : { transport: 'stdio', command, args, env: {}, cwd: place.cwd };
  return defineServer({ name: 'candidate', connection: client.connection, inheritedEnv: place.host.env }, launch);
}

/** Starts or contacts the server, so the caller must have consent. Nothing is cached. */
export async function catalogOfCandidate(server: ServerDefinition, options: MeasureOptions): Promise<Catalog> {
  const { catalog, failure } = await (await import('../../mcp/measure')).measureServer(server, options);
  if (!catalog) throw new InputError(`the server could not be measured: ${failure ?? ''}`);
  return catalog;
}

export async function weigh(session: Session, analysis: Analysis, wanted: string, catalog: Catalog): Promise<Weighing> {
  const base = await offlineAnalysis(session, analysis);
  const analyses = await everyClient(session, base);
  const name = analyses.some(({ items }) => items.some(({ server }) => server === wanted)) ? `${wanted}-new` : wanted;
  const scans = await Promise.all(
    analyses.map((each) =>
      unlessRefused(Promise.resolve().then(() => itemsWithServer(each.client, each.setup, name, catalog))),
    ),
  );
  const clients = analyses.map(({ summary, setup }, index) => {
    const items = scans[index];
    const deferred = items?.filter(({ server, load }) => server === name && load === 'on-demand').length ?? 0;
    return { summary, deferred, adds: items ? totalOf(items) - totalOf(setup.items) : null };
  });
  const added = (scans[analyses.indexOf(base)] ?? []).flatMap(({ server, choice }) =>
    server === name && choice ? choice : [],
  );
  const findings = overlap.check({ ...base.lintInput(), choices: [...base.lintInput().choices, ...added] });
  const overlaps = findings
    .filter(({ subjects }) => subjects.some((subject) => subject.startsWith(`${name}/`)))
    .map(({ rule, severity, message, subjects }) => ({ rule, severity, message, subjects }));
  const toolCosts = heaviestFirst(
    catalog.tools.map((tool) => ({ name: tool.name, server: name, ...costOf(tool, base.counter) })),
  );
  return { name, tools: catalog.tools.length, toolCosts, counted: base.summary, clients, overlaps };
}
