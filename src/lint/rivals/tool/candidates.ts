import type { Job } from './job';

/** These bound the work for a tool, even among thousands that are alike. */
const MOST_PER_KEY = 12;
const MOST_CANDIDATES = 40;

/** Each job with the earlier ones that share its rarest terms. */
export function* candidatesOf(jobs: readonly Job[]): Generator<readonly [Job, ReadonlySet<Job>]> {
  const index = new Map<string, Job[]>();
  for (const job of jobs) {
    const lists = keysOf(job).map((key) => {
      const list = index.get(key) ?? [];
      index.set(key, list);
      return list;
    });
    const found = new Set<Job>();
    for (const list of lists.sort((a, b) => a.length - b.length)) {
      if (found.size < MOST_CANDIDATES) for (const other of list.slice(-MOST_PER_KEY)) found.add(other);
      list.push(job);
    }
    yield [job, found];
  }
}

function keysOf({ action = '', objects, claim, staple }: Job): string[] {
  const family = action === 'list' ? 'search' : action;
  const terms = [...claim.keys()];
  return [
    ...(staple ? [staple] : []),
    `${family}=${[...objects].sort().join()}`,
    ...terms.map((term) => `${family}:${term}`),
    ...terms,
  ];
}
