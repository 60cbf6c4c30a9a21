import type { Finding } from '../report/finding';
import type { LintInput } from './input';

export interface Rule {
  /** Also the name of its file, and its heading in docs/rules.md. */
  readonly id: string;
  readonly summary: string;
  check(input: LintInput): Finding[];
}
