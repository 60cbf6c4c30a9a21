import { uniqueBy } from '../base/collections';
import { memoByObject } from '../base/memo';
import type { Client, Place } from '../clients/client';
import { clientsInUse } from '../clients/registry';
import { setupOf, type Setup } from '../clients/setup';
import { misplacedServers } from '../clients/shared/misplacedServers';
import { isInside } from '../files/paths';
import type { Finding } from '../report/finding';
import type { Analysis } from './analysis';
import { chooseModel } from './model';
import type { AnalysisRequest } from './request';

/** These are faults of the file, whichever client meets them. */
const ONCE_FOR_ALL_CLIENTS = ['broken-file', 'link-as-text', 'misplaced-server', 'wrong-encoding'];

/** The request for another client: what the user picked, and what the log says, belong to the chosen one. */
export function requestFor(
  client: string,
  { request, client: chosen }: Pick<Analysis, 'request' | 'client'>,
): AnalysisRequest {
  const own =
    client === chosen.id
      ? {}
      : { model: undefined, window: undefined, clientVersion: undefined, profile: undefined, seen: undefined };
  return { ...request, ...own, client };
}

/** For a client whose figures are not shown, so no tokenizer is loaded for it. */
export function setupOfOther(analysis: Analysis, client: Client, place: Place = analysis.place): Setup {
  const { context } = analysis.setup;
  const { model, window, version } = chooseModel(client, place, analysis.project, requestFor(client.id, analysis));
  return setupOf(client, { ...context, ...place, model, window, version, counter: context.counter.offline });
}

/** One scan of each other client serves both its findings and its rows. */
export const otherSetups = memoByObject((analysis: Analysis) =>
  memoByObject((client: Client) => setupOfOther(analysis, client)),
);

/** What this client reports, and what the workspace's other clients lose or pay in silence. */
export function clientFindings(analysis: Analysis): Finding[] {
  const { place, project, client, setup, request } = analysis;
  const others = clientsInUse(place, project).filter(({ id }) => id !== client.id);
  const setupFor = otherSetups(analysis);
  const findingsOf = (one: Client, own: Setup): Finding[] => [
    ...own.findings,
    ...misplacedServers(one, own, () => [setup, ...others.map(setupFor)]),
  ];
  const ofOthers = (request.alone ? [] : others)
    .flatMap((other) => findingsOf(other, setupFor(other)))
    .filter(({ source }) => source && isInside(place.root, source.path));
  return uniqueBy([...findingsOf(client, setup), ...ofOthers], (finding) =>
    ONCE_FOR_ALL_CLIENTS.includes(finding.rule)
      ? JSON.stringify([finding.rule, finding.source?.path, finding.subjects])
      : finding,
  );
}
