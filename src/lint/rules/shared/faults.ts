import { groupBy } from '../../../base/collections';
import { listOf } from '../../../base/wording';
import type { Finding } from '../../../report/finding';
import type { Choice } from '../../../report/item';
import { ruleOf, type RuleId } from '../../../report/rules';
import type { LintInput } from '../../input';
import type { Rule } from '../../rule';

interface Check {
  readonly id: RuleId;
  /** What is wrong, as words that follow the subject; nothing if all is well. */
  readonly faultOf: (choice: Choice) => string | undefined;
  /** The same for several of one server's tools, as words that follow their names. */
  readonly ofSeveral: string;
}

/** A tool in the user's code says so itself, since not every string there can take more text. */
export function isOwn({ site, isForeign }: Choice): boolean {
  return isForeign === undefined ? site !== undefined : !isForeign;
}

export function isDescriptionRead({ unread }: Choice): boolean {
  return !unread?.includes('description');
}

export function isWhollyRead({ unread }: Choice): boolean {
  return !unread?.length;
}

export function toolsOf({ choices }: LintInput): Choice[] {
  return choices.filter(({ kind }) => kind === 'tool');
}

export function placesOfRivals(rivals: readonly Pick<Choice, 'subject' | 'source'>[]): Finding['related'] {
  return rivals.flatMap(({ subject, source }) => (source ? { message: `Its rival, ${subject}`, source } : []));
}

/** Each fault that the user can edit stands alone, and all those of someone else's server stand together. */
export function faultsAmong(
  choices: readonly Choice[],
  faultOf: (choice: Choice) => string | undefined,
): { choices: [Choice, ...Choice[]]; fault: string }[] {
  const groups = groupBy(choices.filter(faultOf), (choice) => (isOwn(choice) ? choice : choice.group));
  return [...groups.values()].map((group) => ({ choices: group, fault: faultOf(group[0]) ?? '' }));
}

/** A rule that judges each choice by itself. Someone else's server gets one hint. */
export function ruleOfEach(check: Check): Rule {
  const { id, ofSeveral } = check;
  return {
    id,
    check: (input) =>
      faultsAmong(input.choices.filter(isDescriptionRead), check.faultOf).map(({ choices, fault }) => {
        const subjects = choices.map(({ subject }) => subject);
        const message = `${listOf(subjects)} ${choices.length === 1 ? fault : ofSeveral}.`;
        const severity = isOwn(choices[0]) ? ruleOf(id).severity : 'hint';
        return { rule: id, severity, message, subjects, source: choices[0].source };
      }),
  };
}
