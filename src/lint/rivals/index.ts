import { memoByObject } from '../../base/memo';
import type { Choice } from '../../report/item';
import type { LintInput } from '../input';
import { routesBetween, saysHowToChoose } from '../language/guidance';
import type { Rivalry } from './rivalry';
import { skillRivals } from './skills';
import { toolRivals } from './tools';

/** The rivalries that nothing settles: neither description, no instruction and no dismissal. */
export const openRivalries = memoByObject((input: LintInput): Rivalry[] => {
  const { choices, prose } = input;
  const all = [
    ...toolRivals(choices.filter(({ kind }) => kind === 'tool')),
    ...skillRivals(choices.filter(({ kind }) => kind !== 'tool')),
  ];
  const texts = prose.filter(({ kind }) => kind === 'instruction' || kind === 'server').map(({ text }) => text);
  const linesNaming = memoByObject(({ name }: Choice) =>
    texts
      .filter((text) => text.includes(name))
      .flatMap((text) => text.split('\n').filter((line) => line.includes(name))),
  );
  const isRouted = ({ a, b }: Rivalry): boolean => linesNaming(a).some((line) => routesBetween(line, a, b));
  return all.filter(
    (pair) =>
      !saysHowToChoose(pair.a, pair.b) &&
      !isRouted(pair) &&
      !input.isDismissed('overlap', [pair.a.subject, pair.b.subject]),
  );
});
