import type { Finding } from '../report/finding';
import type { RuleId } from '../report/rules';
import type { LintInput } from './input';

export interface Rule {
  /** Also the name of its file. */
  readonly id: RuleId;
  check(input: LintInput): Finding[];
}
