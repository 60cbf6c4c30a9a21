import type { Finding } from '../report/finding';
import type { RuleId, Severity } from '../report/rules';
import type { LintInput } from './input';

export interface Rule {
  /** Also the name of its file. */
  readonly id: RuleId;
  /** Where a finding can be graver than the rule's usual severity. */
  readonly worst?: Severity;
  /** A quicker form, for callers that show only warnings and errors. */
  readonly warningsOnly?: Rule;
  check(input: LintInput): Finding[];
}
