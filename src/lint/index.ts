import type { Finding } from '../report/finding';
import type { LintInput } from './input';
import type { Rule } from './rule';
import { DESCRIPTION_RULES } from './rules';
import { missingWhenNot } from './rules/missing-when-not';
import { overlap } from './rules/overlap';

export const RULES: readonly Rule[] = [overlap, missingWhenNot, ...DESCRIPTION_RULES];

export function lint(input: LintInput): Finding[] {
  return RULES.flatMap((rule) => rule.check(input));
}
