import type { Choice } from '../../report/item';
import type { Rivalry } from '../opinions';
import { certaintyOf, isCopy } from './certainty';
import { nearestOf } from './neighbours';
import { profilesOf, type Profile } from './profile';
import { reasonOf } from './reason';

/** The rivals among choices that are all tools or all not. */
export function rivalsAmong(choices: readonly Choice[]): Rivalry[] {
  const profiles = profilesOf(choices);
  const nearest = nearestOf(profiles);
  const { length } = profiles;
  // A pair's key orders it by its earlier member, and then by its later one.
  const cosines = new Map<number, number>();
  const keyOf = (one: number, other: number): number => Math.min(one, other) * length + Math.max(one, other);
  const lastNamed = new Map<string, number>();
  // Namesakes meet even when nothing else about them is alike.
  choices.forEach(({ name }, at) => {
    if (lastNamed.has(name)) cosines.set(keyOf(lastNamed.get(name) as number, at), 0);
    lastNamed.set(name, at);
  });
  nearest.forEach((neighbours, at) => neighbours.forEach(({ index, cosine }) => cosines.set(keyOf(at, index), cosine)));
  const bestOf = (one: number, { choice }: Profile): number =>
    nearest[one]?.find(({ index }) => choices[index]?.group === choice.group)?.cosine ?? 0;
  const rivalries: Rivalry[] = [];
  for (const key of Float64Array.from(cosines.keys()).sort()) {
    const first = Math.floor(key / length);
    const a = profiles[first] as Profile;
    const b = profiles[key % length] as Profile;
    const cosine = cosines.get(key) as number;
    const nearness = cosine / Math.max(bestOf(first, b), bestOf(key % length, a));
    const certainty = certaintyOf({ a, b, cosine, nearness });
    const reason = certainty && reasonOf(a, b);
    if (reason)
      rivalries.push({ a: a.choice, b: b.choice, isSure: certainty === 'sure', reason, interchangeable: isCopy(a, b) });
  }
  return rivalries;
}
