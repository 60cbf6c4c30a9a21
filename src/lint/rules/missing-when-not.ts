import { groupBy } from '../../base/collections';
import { listOf } from '../../base/wording';
import type { Finding } from '../../report/finding';
import type { Severity } from '../../report/rules';
import type { Choice } from '../../report/item';
import { redirectFix } from '../fixes';
import { hasWhenNot } from '../language/guidance';
import { openRivalries } from '../rivals';
import type { Rule } from '../rule';

/** More names than this make a sentence that no model or person follows. */
const MOST_NAMED = 4;

export const missingWhenNot: Rule = {
  id: 'missing-when-not',
  worst: 'warning',
  check(input) {
    const names = new Set(input.choices.flatMap(({ name, sentName }) => [name, sentName]));
    const sides = openRivalries(input).flatMap(({ a, b }) => [
      { choice: a, rival: b },
      { choice: b, rival: a },
    ]);
    const rivalsOf = groupBy(sides, ({ choice }) => choice);
    return input.choices
      .filter((choice) => !hasWhenNot(choice, names))
      .map((choice) =>
        findingOf(
          choice,
          (rivalsOf.get(choice) ?? []).map(({ rival }) => rival),
        ),
      );
  },
};

function findingOf(choice: Choice, rivals: readonly Choice[]): Finding {
  const named = rivals.slice(0, MOST_NAMED);
  const risk = rivals.length > 0 ? `, and ${listOf(rivals.map(({ subject }) => subject))} could be picked instead` : '';
  return {
    rule: missingWhenNot.id,
    severity: severityOf(choice, rivals),
    message: `${choice.subject} does not say when not to use it${risk}.`,
    subjects: [choice.subject],
    source: choice.source,
    ...(rivals.length > 0 && {
      related: named.flatMap(({ subject, source }) => (source ? { message: `Its rival, ${subject}`, source } : [])),
      fixes: redirectFix(choice, named),
    }),
  };
}

/** Nine in ten real descriptions lack this guidance, so severity follows harm. */
function severityOf({ kind, site, isForeign }: Choice, rivals: readonly Choice[]): Severity {
  return rivals.length > 0 ? 'warning' : kind === 'tool' && site && !isForeign ? 'info' : 'hint';
}
