import { JOBS } from './lexicon';
import { COMMONPLACE_KEYS, keysOf } from './terms';

/** A kind of work that people ask for, such as a review or a release. */
export interface Job {
  readonly id: string;
  /** Any one of these sets of keys names the job. */
  readonly signs: readonly (readonly string[])[];
  /** Every key that belongs to the job. */
  readonly keys: ReadonlySet<string>;
}

const KNOWN_JOBS: readonly Job[] = JOBS.trim()
  .split('\n')
  .map((line) => {
    const [id = '', signs = '', others = ''] = line.split(/[:|]/);
    return {
      id,
      signs: signs
        .trim()
        .split(' ')
        .map((sign) => [...keysOf(sign)]),
      keys: keysOf(`${signs} ${others}`),
    };
  });

/** The job that a phrase asks for, if it speaks of nothing else. */
export function plainJobOf(keys: readonly string[]): Job | undefined {
  const job = jobOf(keys);
  return job && keys.every((key) => job.keys.has(key) || COMMONPLACE_KEYS.has(key)) ? job : undefined;
}

/** The most specific job that the keys name. */
export function jobOf(keys: readonly string[]): Job | undefined {
  return KNOWN_JOBS.find(({ signs }) => signs.some((sign) => sign.every((key) => keys.includes(key))));
}
