import { join } from 'node:path';
import { sentFiles, type Sent } from '../analysis/repeats/sent';
import type { Analysis } from '../analysis/analysis';
import { requestFor } from '../analysis/otherClients';
import type { AnalysisRequest } from '../analysis/request';
import type { Session } from '../analysis/session';
import { groupBy, unique } from '../base/collections';
import { InputError } from '../base/errors';
import { lazy } from '../base/memo';
import type { Client } from '../clients/client';
import { allClients, chooseClient, CLIENTS, clientsInUse } from '../clients/registry';
import { overlayOf } from '../files/overlay';
import type { FileChange } from '../files/write';
import { resolveEdits, type Edit } from '../formats/edits';
import type { Finding } from '../report/finding';

/** Edits applied to an in-memory copy, and the same analysis run again. */
export interface Trial {
  readonly changes: readonly FileChange[];
  readonly analysis: Analysis;
}

/** Text that may never be written is not sent to the API. */
function offlineRequest(request: AnalysisRequest): AnalysisRequest {
  return request.counter === 'api' ? { ...request, counter: undefined, api: undefined } : request;
}

export async function tryEdits(session: Session, base: Analysis, edits: readonly Edit[]): Promise<Trial> {
  const changes = resolveEdits(base.place.tree, edits);
  const request = {
    ...offlineRequest(base.request),
    client: base.client.id,
    overlay: overlayOf(changes, base.request.overlay),
  };
  return { changes, analysis: await session.analyse(request) };
}

/** Gives `undefined` where a file cannot take the edit. */
export function unlessRefused<T>(attempt: Promise<T>): Promise<T | undefined> {
  return attempt.catch((error: unknown) => {
    if (error instanceof InputError) return undefined;
    throw error;
  });
}

export async function offlineAnalysis(session: Session, analysis: Analysis): Promise<Analysis> {
  return analysis.api ? session.analyse(offlineRequest(analysis.request)) : analysis;
}

/** The project as git shares it. All of its items, findings and notes may go into a file for others. */
export async function sharedAnalysis(session: Session, analysis: Analysis): Promise<Analysis> {
  const { request, summary } = analysis;
  // A catalog is named by the user, and brings in nothing else.
  if (request.scope === 'shared' || request.catalogs) return analysis;
  const { client, model, window } = summary;
  const shared = await session.analyseFully({ ...request, client, model, window, scope: 'shared' });
  return {
    ...shared,
    setup: { ...shared.setup, findings: confirmed(shared.setup.findings, analysis.setup.findings) },
    findings: lazy(() => confirmed(shared.findings(), analysis.findings())),
    faults: lazy(() => confirmed(shared.faults(), analysis.faults())),
  };
}

/** A file that is hidden looks missing, so a finding counts only if the whole project has it too. */
export function confirmed<T extends Finding>(shared: readonly T[], whole: readonly T[]): T[] {
  const placeOf = ({ rule, source }: T): string => JSON.stringify([rule, source?.path, source?.line]);
  const [inShared, inWhole] = [groupBy(shared, placeOf), groupBy(whole, placeOf)];
  return shared.filter((finding) => {
    const real = inWhole.get(placeOf(finding)) ?? [];
    // Its figures and the items that it names may differ, but what is broken may not.
    const mayDiffer = finding.rule !== 'broken-file' && real.length >= (inShared.get(placeOf(finding))?.length ?? 0);
    return mayDiffer || real.some(({ message }) => message === finding.message);
  });
}

/** The same files as each of the clients sees them. */
export function everyClient(
  session: Session,
  analysis: Analysis,
  clients: readonly Client[] = allClients(analysis.project),
): Promise<Analysis[]> {
  const request = (id: string): AnalysisRequest => {
    const own = offlineRequest(requestFor(id, analysis));
    // The vocabulary may be there for one tokenizer only.
    return own.counter === 'vocabulary' ? { ...own, counter: undefined } : own;
  };
  return Promise.all(
    clients.map(async ({ id }) => (id === analysis.client.id ? analysis : session.analyse(request(id)))),
  );
}

/** The chosen agent comes first. */
export type Agents = readonly [Analysis, ...Analysis[]];

/**
 * The chosen client, then the others that the project shows signs of, all counted offline. A change must be followed
 * for whoever got the text, so its `earlier` side adds its own agents, and a reader of AGENTS.md if none is among them.
 */
export async function clientsOfProject(
  session: Session,
  given: Analysis,
  earlier?: Pick<Analysis, 'place' | 'project'>,
): Promise<Agents> {
  const analysis = await offlineAnalysis(session, given);
  const { client, place, project } = analysis;
  const [inUse, wereInUse] = [clientsInUse(place, project), earlier && clientsInUse(earlier.place, earlier.project)];
  // A change can bring the first sign of an agent, and must not hide the one that was assumed until then.
  if (earlier && wereInUse?.length === 0 && inUse.length > 0)
    inUse.push(chooseClient(earlier.place, earlier.project).client);
  const ids = unique([...inUse, ...(wereInUse ?? [])].map(({ id }) => id)).filter((id) => id !== client.id);
  const others = ids.flatMap((id) => allClients(project).find((one) => one.id === id) ?? []);
  const agents: Agents = [analysis, ...(await everyClient(session, analysis, others))];
  const shared = join(place.cwd, 'AGENTS.md');
  if (!earlier || ![place, earlier.place].some(({ tree }) => tree.kind(shared))) return agents;
  const isShared = ({ realPath }: Sent): boolean => realPath === place.tree.realPath(shared);
  const reader = CLIENTS.find(({ instructionFile }) => instructionFile === 'AGENTS.md');
  const isRead = agents.some((agent) => agent.client === reader || sentFiles(agent.setup, agent.items).some(isShared));
  return isRead || !reader ? agents : [...agents, ...(await everyClient(session, analysis, [reader]))];
}
