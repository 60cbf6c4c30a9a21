import type { Profile } from './profile';
import { COMMONPLACE_KEYS } from './terms';

const RAREST_KEYS = 6;
/** Bounds the work for each skill, even when thousands are alike. */
const MOST_NEIGHBOURS = 16;

/** The pairs worth comparing, the earlier first: those that share a job, a name's word or a rare word. */
export function* candidatesOf(profiles: readonly Profile[]): Generator<readonly [Profile, Profile]> {
  const users = new Map<string, number>();
  for (const { words } of profiles) for (const key of words.keys()) users.set(key, (users.get(key) ?? 0) + 1);
  const usersOf = (key: string): number => users.get(key) ?? 0;

  const named = new Set(profiles.flatMap(({ name }) => name).filter((key) => !COMMONPLACE_KEYS.has(key)));
  const shelves = new Map<string, Profile[]>();
  for (const profile of profiles) {
    const { job, subjects, keys } = profile;
    const rarest = keys
      .filter((key) => usersOf(key) > 1)
      .sort((x, y) => usersOf(x) - usersOf(y))
      .slice(0, RAREST_KEYS);
    const jobs = job ? [`job ${job.id}`, `job ${job.id} ${subjects.join(' ')}`] : [];
    const earlier = new Set<Profile>();
    for (const label of new Set([
      ...jobs,
      ...profile.offers.map(({ id }) => `job ${id}`),
      ...[...profile.headline].filter((key) => named.has(key)),
      ...rarest,
    ])) {
      const shelf = shelves.get(label) ?? [];
      for (const other of shelf) earlier.add(other);
      if (shelf.push(profile) > MOST_NEIGHBOURS) shelf.shift();
      shelves.set(label, shelf);
    }
    for (const other of earlier) yield [other, profile];
  }
}
