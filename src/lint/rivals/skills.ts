import type { Choice } from '../../report/item';
import type { Rivalry } from './rivalry';
import { candidatesOf } from './skill/candidates';
import { rivalryOf } from './skill/compare';
import { profilesOf } from './skill/profile';

/** The pairs of skills and subagents that fit the same request. */
export function skillRivals(skillsAndSubagents: readonly Choice[]): Rivalry[] {
  const rivalries: Rivalry[] = [];
  for (const [a, b] of candidatesOf(profilesOf(skillsAndSubagents))) {
    const rivalry = rivalryOf(a, b);
    if (rivalry) rivalries.push(rivalry);
  }
  return rivalries;
}
