import { join } from 'node:path';
import type { Analysis, Summary } from '../analysis/analysis';
import type { Session } from '../analysis/session';
import { InputError } from '../base/errors';
import { totalOf } from '../budget/totals';
import { addPreamble } from '../clients/shared/builtIn';
import { Scan } from '../clients/shared/scan';
import { addTool } from '../clients/shared/servers';
import { defineServer } from '../clients/shared/variables';
import { withOverlay } from '../files/overlay';
import { resolveEdits } from '../formats/edits';
import { overlap } from '../lint/rules/overlap';
import type { Catalog, Launch, ServerDefinition } from '../mcp/definition';
import type { MeasureOptions } from '../mcp/measure';
import type { Finding } from '../report/finding';
import type { ScannedItem } from '../report/item';
import { everyClient, offlineAnalysis, overlayOf, unlessRefused } from './trial';

/** What a server would cost before it is added. */
export interface Weighing {
  readonly name: string;
  readonly tools: number;
  /** `adds` is `null` where the client's config file is broken. */
  readonly clients: readonly { readonly summary: Summary; readonly adds: number | null; readonly deferred: number }[];
  readonly overlaps: readonly Finding[];
}

/** An address, or a command with its arguments. */
export function candidateServer({ place }: Analysis, words: readonly string[]): ServerDefinition {
  const [command = '', ...args] = words;
  const launch: Launch = /^https?:\/\//i.test(command)
    ? { transport: 'http-or-sse', url: command, headers: {} }
    : { transport: 'stdio', command, args, env: {}, cwd: place.cwd };
  return defineServer({ name: 'candidate', inheritedEnv: place.host.env }, launch);
}

/** Starts or contacts the server, so the caller must have consent. Nothing is cached. */
export async function catalogOfCandidate(server: ServerDefinition, options: MeasureOptions): Promise<Catalog> {
  const { catalog, failure } = await (await import('../mcp/measure')).measureServer(server, options);
  if (!catalog) throw new InputError(`the server could not be measured: ${failure ?? ''}`);
  return catalog;
}

export async function weigh(session: Session, analysis: Analysis, wanted: string, catalog: Catalog): Promise<Weighing> {
  const base = await offlineAnalysis(session, analysis);
  const analyses = await everyClient(session, base);
  const name = analyses.some(({ items }) => items.some(({ server }) => server === wanted)) ? `${wanted}-new` : wanted;
  const scans = await Promise.all(
    analyses.map((each) => unlessRefused(Promise.resolve().then(() => itemsWith(each, name, catalog)))),
  );
  const clients = analyses.map(({ summary, scan }, index) => {
    const items = scans[index];
    const deferred = items?.filter(({ server, load }) => server === name && load === 'on-demand').length ?? 0;
    return { summary, deferred, adds: items ? totalOf(items) - totalOf(scan.items) : null };
  });
  const added = (scans[analyses.indexOf(base)] ?? []).flatMap(({ server, choice }) =>
    server === name && choice ? choice : [],
  );
  const findings = overlap.check({ ...base.lintInput(), choices: [...base.lintInput().choices, ...added] });
  const overlaps = findings
    .filter(({ subjects }) => subjects.some((subject) => subject.startsWith(`${name}/`)))
    .map(({ rule, severity, message, subjects }) => ({ rule, severity, message, subjects }));
  return { name, tools: catalog.tools.length, clients, overlaps };
}

/** The client's items once the server is in an in-memory copy of its config. */
function itemsWith(
  { client, scan: { context, items } }: Analysis,
  name: string,
  catalog: Catalog,
): readonly ScannedItem[] {
  const { serverList } = client;
  if (!serverList) {
    const own = new Scan(context, client.label);
    for (const tool of catalog.tools) addTool(own, { server: name }, tool, { sent: tool });
    if (own.items.length > 0 && !items.some(({ tool }) => tool)) addPreamble(own);
    return [...items, ...own.items];
  }
  const value = serverList.entry ?? { command: name };
  const changes = resolveEdits(context.tree, [
    { type: 'set', path: join(context.cwd, serverList.file), keys: [serverList.key, name], value },
  ]);
  const measurementOf: typeof context.measurementOf = (server) =>
    server.name === name ? { catalog } : context.measurementOf(server);
  const scan = new Scan(
    { ...context, tree: withOverlay(context.tree, overlayOf(changes)), measurementOf },
    client.label,
  );
  client.scan(scan);
  return scan.items;
}
