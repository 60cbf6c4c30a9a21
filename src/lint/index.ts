import { messageOf } from '../base/errors';
import type { Finding } from '../report/finding';
import type { LintInput } from './input';
import type { Rule } from './rule';
import { DESCRIPTION_RULES } from './rules';
import { missingWhenNot } from './rules/missing-when-not';
import { overlap } from './rules/overlap';

export const RULES: readonly Rule[] = [overlap, missingWhenNot, ...DESCRIPTION_RULES];

/** A rule that fails says so, and the others still run. */
export function lint(input: LintInput, rules = RULES): Finding[] {
  return rules.flatMap((rule): Finding[] => {
    try {
      return rule.check(input);
    } catch (error) {
      const message = `The rule ${rule.id} could not run: ${messageOf(error)}.`;
      return [{ rule: 'not-checked', severity: 'warning', message, subjects: [rule.id] }];
    }
  });
}
