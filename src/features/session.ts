import { Session } from '../analysis/session';
import type { Host } from '../files/host';
import { confusionFindings } from './evals/storedRuns';

/** A session whose findings include what the features have stored. */
export function openSession(host: Host): Session {
  return new Session(host, confusionFindings);
}
