import { groupBy } from '../../base/collections';
import { memoByObject } from '../../base/memo';
import { listOf } from '../../base/wording';
import { BLANK, hasBlank, judgedBy, type Finding } from '../../report/finding';
import type { Choice } from '../../report/item';
import { judgedFix, whenNotFixes } from '../fixes';
import { hasWhenNot } from '../language/guidance';
import { openRivalries } from '../rivals';
import type { Rule } from '../rule';
import { isDescriptionRead, isOwn, placesOfRivals } from './shared/faults';
import { wordsOf } from './shared/words';

const MOST_RIVALS = 4;
const MOST_SIBLINGS = 30;

export const missingWhenNot: Rule = {
  id: 'missing-when-not',
  check(input) {
    const names = new Set(input.choices.flatMap(({ name, sentName }) => [name, sentName]));
    const rivalries = openRivalries(input).toSorted((one, other) => Number(other.isSure) - Number(one.isSure));
    const sides = rivalries.flatMap(({ a, b, isSure }) => [
      { choice: a, rival: b, isSure },
      { choice: b, rival: a, isSure },
    ]);
    const sidesOf = groupBy(sides, ({ choice }) => choice);
    const families = groupBy(input.choices, familyOf);
    const lacks = (it: Choice): boolean => !(input.opinions?.guidanceOf(it)?.saysWhenNot ?? hasWhenNot(it, names));
    const lacking = new Set(input.choices.filter(isDescriptionRead).filter(lacks));
    const lackingIn = groupBy(lacking, familyOf);
    return input.choices.flatMap((choice): Finding | [] => {
      const { subject, kind, site, source } = choice;
      const verdict = input.opinions?.guidanceOf(choice);
      const isUnfinished = site !== undefined && hasBlank(choice.description);
      if (!isUnfinished && !lacking.has(choice)) return [];
      const judge = isUnfinished ? undefined : verdict?.judge;
      const own = sidesOf.get(choice) ?? [];
      const rivals = own.slice(0, MOST_RIVALS).map(({ rival }) => rival);
      const sure = own.filter(({ isSure }) => isSure).map(({ rival }) => rival.subject);
      const siblings = (): Choice[] => siblingsOf(choice, families.get(familyOf(choice)) ?? []);
      // Nine in ten real descriptions lack this guidance, and a rival has its own warning.
      const matters = isOwn(choice)
        ? (kind === 'tool' && (lackingIn.get(familyOf(choice))?.length ?? 0) > 1) || rivals.length > 0 || isUnfinished
        : kind !== 'tool' && sure.length > 0;
      return {
        rule: missingWhenNot.id,
        severity: matters ? 'info' : 'hint',
        message: isUnfinished
          ? `${subject} still has a blank (${BLANK}) where it should say when not to use it.`
          : `${subject} does not say when not to use it${sure.length > 0 ? `, and ${listOf(sure)} could be picked instead` : ''}.${judgedBy([judge])}`,
        subjects: [subject],
        source,
        judge,
        related: rivals.length > 0 ? placesOfRivals(rivals) : undefined,
        fixes: site && [
          ...(verdict?.sentence ? judgedFix(choice, verdict.judge, verdict.sentence) : []),
          ...whenNotFixes(choice, rivals, siblings),
        ],
      };
    });
  },
};

function familyOf({ kind, group }: Choice): string {
  return kind === 'tool' ? `tool ${group}` : kind;
}

const nameWordsOf = memoByObject(({ name }: Choice) => wordsOf(name));

/** Those that share most words of its name come first. */
function siblingsOf(choice: Choice, family: readonly Choice[]): Choice[] {
  const words = nameWordsOf(choice);
  const shared = memoByObject((other: Choice) => nameWordsOf(other).filter((word) => words.includes(word)).length);
  const others = family.filter((other) => other !== choice);
  return others.sort((a, b) => shared(b) - shared(a)).slice(0, MOST_SIBLINGS);
}
