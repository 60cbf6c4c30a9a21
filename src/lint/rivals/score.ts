import { groupBy } from '../../base/collections';
import type { Choice } from '../../report/item';
import { certaintyOf, isCopy } from './certainty';
import { nearestOf } from './neighbours';
import { profilesOf, type Profile } from './profile';
import { reasonOf } from './reason';
import type { Rivalry } from './rivalry';

/** The rivals among choices that are all tools or all not. */
export function rivalsAmong(choices: readonly Choice[]): Rivalry[] {
  const profiles = profilesOf(choices);
  const nearest = nearestOf(profiles);
  const places = new Map(profiles.map((profile, place) => [profile, place]));
  const pairs = new Map<number, readonly [Profile, Profile, number]>();
  const add = (a: Profile, b: Profile, cosine: number): void => {
    const [first, second] = [places.get(a) ?? 0, places.get(b) ?? 0];
    if (first > second) add(b, a, cosine);
    else pairs.set(first * profiles.length + second, [a, b, cosine]);
  };
  // Namesakes meet even when nothing else about them is alike.
  for (const namesakes of groupBy(profiles, ({ choice }) => choice.name).values())
    for (const [at, other] of namesakes.slice(1).entries()) add(namesakes[at] as Profile, other, 0);
  for (const [one, neighbours] of nearest) for (const { profile, cosine } of neighbours) add(one, profile, cosine);
  const bestOf = (one: Profile, { choice }: Profile): number =>
    nearest.get(one)?.find(({ profile }) => profile.choice.group === choice.group)?.cosine ?? 0;
  return [...pairs]
    .sort(([x], [y]) => x - y)
    .flatMap(([, [a, b, cosine]]) => {
      const certainty = certaintyOf({ a, b, cosine, nearness: cosine / Math.max(bestOf(a, b), bestOf(b, a)) });
      const reason = certainty && reasonOf(a, b);
      if (!reason) return [];
      return { a: a.choice, b: b.choice, isSure: certainty === 'sure', reason, interchangeable: isCopy(a, b) };
    });
}
