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

/** What the workspace's other clients lose or pay in silence. */
export function otherClientsFindings(analysis: Analysis): Finding[] {
  return othersInUse(analysis)
    .flatMap((client) => {
      const setup = otherSetups(analysis)(client);
      return [...setup.findings, ...misplacedFor(analysis, client, setup)];
    })
    .filter(({ source }) => source && isInside(analysis.place.root, source.path));
}

export function misplacedFor(analysis: Analysis, client: Client, setup: Setup): Finding[] {
  return misplacedServers(client, setup, () => [analysis.setup, ...othersInUse(analysis).map(otherSetups(analysis))]);
}

function othersInUse({ place, project, client }: Analysis): Client[] {
  return clientsInUse(place, project).filter(({ id }) => id !== client.id);
}
