import { Session } from '../analysis/session';
import type { Host } from '../files/host';
import { confusionFindings } from './evals/storedRuns';
import { storedOpinions } from './opinions/opinions';
import { storeFaults } from './opinions/store';

/** A session whose findings include what the features have stored. */
export function openSession(host: Host): Session {
  return new Session(host, {
    files: ['.context-rent/opinions.json', '.context-rent/evals.json'],
    opinions: ({ place, project, request: { scope } }, choices) =>
      storedOpinions(place.tree, project, choices, scope === 'shared' || scope === 'committed' ? undefined : host),
    findings: (analysis, linted) => [
      ...storeFaults(analysis.place.tree, analysis.project),
      ...(analysis.request.catalogs ? [] : confusionFindings(analysis, linted)),
    ],
  });
}
