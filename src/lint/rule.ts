import type { Finding } from '../report/finding';
import type { RuleId } from '../report/rules';
import type { LintInput } from './input';

export interface Rule {
  /** Also the name of its file. */
  readonly id: RuleId;
  /** Where a mild rule can also warn: finds at least those findings, for callers that show no others. */
  readonly warningsOnly?: Rule;
  check(input: LintInput): Finding[];
}
