import { clientsInUse } from '../clients/registry';
import { Scan } from '../clients/shared/scan';
import { isInside } from '../files/paths';
import type { Finding } from '../report/finding';
import type { Analysis } from './analysis';
import { chooseModel } from './model';
import type { AnalysisRequest } from './request';

/** The request for another client: the model, window and version that the user picked belong to the chosen one. */
export function requestFor(
  client: string,
  { request, client: chosen }: Pick<Analysis, 'request' | 'client'>,
): AnalysisRequest {
  const own = client === chosen.id ? {} : { model: undefined, window: undefined, clientVersion: undefined };
  return { ...request, ...own, client };
}

/** What the workspace's other clients lose or pay in silence. Their figures are not shown, so no tokenizer is loaded for them. */
export function otherClientsFindings(analysis: Analysis): Finding[] {
  const { place, project, scan } = analysis;
  const others = clientsInUse(place, project).filter(({ id }) => id !== analysis.client.id);
  return others.flatMap((client) => {
    const { model, window, version } = chooseModel(client, place, project, requestFor(client.id, analysis));
    const other = new Scan(
      { ...scan.context, model, window, version, counter: scan.context.counter.offline },
      client.label,
    );
    other.run(client);
    return other.findings.filter(({ source }) => source && isInside(place.root, source.path));
  });
}
