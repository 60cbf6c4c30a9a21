import { groupBy } from '../../base/collections';
import { memoByObject } from '../../base/memo';
import { hasBlank } from '../../report/finding';
import type { Choice } from '../../report/item';
import type { LintInput } from '../input';
import { routesBetween, saysHowToChoose } from '../language/guidance';
import { indexOfName } from '../language/names';
import type { Rivalry } from '../opinions';
import { isDescriptionRead, isWhollyRead } from '../rules/shared/faults';
import { nearestOf } from './neighbours';
import { profilesOf } from './profile';
import { rivalsAmong } from './score';

/** A tool is never the rival of a skill or a subagent. */
function familiesOf(choices: readonly Choice[]): Choice[][] {
  return [...groupBy(choices, ({ kind }) => kind === 'tool').values()];
}

/** The rivalries that nothing settles: neither description, no instruction, no verdict and no dismissal. */
export const openRivalries = memoByObject((input: LintInput): Rivalry[] => {
  const { choices, prose, opinions } = input;
  const texts = prose.filter(({ kind }) => kind === 'instruction' || kind === 'server').map(({ text }) => text);
  const instructions = texts.join('\n');
  const linesNaming = memoByObject(({ name }: Choice) =>
    instructions.includes(name) ? instructions.split('\n').filter((line) => line.includes(name)) : [],
  );
  const isRouted = ({ a, b }: Rivalry): boolean => linesNaming(a).some((line) => routesBetween(line, a, b));
  const names = ({ name: own, description }: Choice, { name }: Choice): boolean =>
    name !== own && indexOfName(description, name) >= 0 && !hasBlank(description);
  const unjudged = familiesOf(choices.filter(isDescriptionRead))
    .flatMap(rivalsAmong)
    // The parameters that were not read may be what tells two tools apart.
    .map((pair) => ([pair.a, pair.b].every(isWhollyRead) ? pair : { ...pair, interchangeable: false }))
    .filter(({ a, b }) => !opinions?.hasCompared(a, b) && !saysHowToChoose(a, b) && !(names(a, b) && names(b, a)));
  return [...(opinions?.rivalries ?? []), ...unjudged].filter(
    (pair) =>
      [pair.a, pair.b].every(isDescriptionRead) &&
      !isRouted(pair) &&
      !input.isDismissed('overlap', [pair.a.subject, pair.b.subject]),
  );
});

/** For each choice, the few others that read most like it, nearest first. */
export function neighboursOf(choices: readonly Choice[]): Map<Choice, Choice[]> {
  const entries = familiesOf(choices).flatMap((family) =>
    nearestOf(profilesOf(family)).map((nearest, at) => [family[at], nearest.map(({ index }) => family[index])]),
  );
  return new Map(entries as [Choice, Choice[]][]);
}
