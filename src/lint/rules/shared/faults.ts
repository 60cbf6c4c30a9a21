import { groupBy } from '../../../base/collections';
import { listOf } from '../../../base/wording';
import type { Finding } from '../../../report/finding';
import type { Choice } from '../../../report/item';
import { ruleOf, type RuleId } from '../../../report/rules';
import type { LintInput } from '../../input';

export interface Check {
  readonly rule: RuleId;
  /** What is wrong, as words that follow the subject; nothing if all is well. */
  faultOf(choice: Choice): string | undefined;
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

/** One finding for each fault that the user can edit, and one hint for all those of someone else's server. */
export function reportFaults(choices: readonly Choice[], check: Check): Finding[] {
  const faults = choices.filter(isDescriptionRead).flatMap((choice) => {
    const fault = check.faultOf(choice);
    return fault === undefined ? [] : [{ choice, fault }];
  });
  return [...groupBy(faults, ({ choice }) => (isOwn(choice) ? choice : choice.group)).values()].map((group) => {
    const [{ choice, fault }] = group;
    const subjects = group.map((each) => each.choice.subject);
    return {
      rule: check.rule,
      severity: isOwn(choice) ? ruleOf(check.rule).severity : 'hint',
      message: `${listOf(subjects)} ${group.length === 1 ? fault : check.ofSeveral}.`,
      subjects,
      source: choice.source,
    };
  });
}
