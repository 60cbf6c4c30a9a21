import { memoByObject, memoByText } from '../../base/memo';
import type { Choice } from '../../report/item';
import type { LintInput } from '../input';
import { routesBetween, saysHowToChoose } from '../language/guidance';
import type { Rivalry } from './rivalry';
import { skillRivals } from './skills';
import { toolRivals } from './tools';

type RivalFinder = (choices: readonly Choice[]) => Rivalry[];

/** Rivalry depends on what the choices say, not on where it is written, so most saves compare nothing again. */
function remembered(find: RivalFinder): RivalFinder {
  const slotFor = memoByText((): { known?: (Omit<Rivalry, 'a' | 'b'> & { a: number; b: number })[] } => ({}));
  return (choices) => {
    const slot = slotFor(
      JSON.stringify(choices.map((choice) => ({ ...choice, source: null, site: null, offSwitch: null }))),
    );
    slot.known ??= find(choices).map((pair) => ({ ...pair, a: choices.indexOf(pair.a), b: choices.indexOf(pair.b) }));
    return slot.known.map((pair) => ({ ...pair, a: choices[pair.a] as Choice, b: choices[pair.b] as Choice }));
  };
}

const rememberedToolRivals = remembered(toolRivals);
const rememberedSkillRivals = remembered(skillRivals);

/** The rivalries that nothing settles: neither description, no instruction and no dismissal. */
export const openRivalries = memoByObject((input: LintInput): Rivalry[] => {
  const { choices, prose, opinions } = input;
  const all = [
    ...rememberedToolRivals(choices.filter(({ kind }) => kind === 'tool')),
    ...rememberedSkillRivals(choices.filter(({ kind }) => kind !== 'tool')),
  ];
  const texts = prose.filter(({ kind }) => kind === 'instruction' || kind === 'server').map(({ text }) => text);
  const linesNaming = memoByObject(({ name }: Choice) =>
    texts
      .filter((text) => text.includes(name))
      .flatMap((text) => text.split('\n').filter((line) => line.includes(name))),
  );
  const isRouted = ({ a, b }: Rivalry): boolean => linesNaming(a).some((line) => routesBetween(line, a, b));
  const unjudged = all.filter((pair) => !opinions?.hasCompared(pair.a, pair.b) && !saysHowToChoose(pair.a, pair.b));
  return [...(opinions?.rivalries ?? []), ...unjudged].filter(
    (pair) => !isRouted(pair) && !input.isDismissed('overlap', [pair.a.subject, pair.b.subject]),
  );
});

/** For each choice, the few others that read most like it, nearest first. */
export function neighboursOf(choices: readonly Choice[]): Map<Choice, Choice[]> {
  const pairs = [
    ...toolRivals(choices.filter(({ kind }) => kind === 'tool')),
    ...skillRivals(choices.filter(({ kind }) => kind !== 'tool')),
  ];
  return new Map(
    choices.map((choice) => [choice, pairs.flatMap(({ a, b }) => (a === choice ? b : b === choice ? a : []))]),
  );
}
