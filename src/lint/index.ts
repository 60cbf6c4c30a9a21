import { messageOf } from '../base/errors';
import { memoByObject } from '../base/memo';
import type { Finding } from '../report/finding';
import type { LintInput } from './input';
import type { Rule } from './rule';
import { caveatFirst } from './rules/caveat-first';
import { duplicatesBuiltIn } from './rules/duplicates-built-in';
import { emptyDescription } from './rules/empty-description';
import { missingWhenToUse } from './rules/missing-when-to-use';
import { oversizedDescription } from './rules/oversized-description';
import { refusedByApi } from './rules/refused-by-api';
import { schemaMismatch } from './rules/schema-mismatch';
import { schemaWaste } from './rules/schema-waste';
import { tooManyTools } from './rules/too-many-tools';
import { toolFamily } from './rules/tool-family';
import { unboundedResults } from './rules/unbounded-results';
import { undocumentedOutput } from './rules/undocumented-output';
import { unknownTool } from './rules/unknown-tool';
import { vagueDescription } from './rules/vague-description';
import { missingWhenNot } from './rules/missing-when-not';
import { overlap } from './rules/overlap';

export const RULES: readonly Rule[] = [
  overlap,
  missingWhenNot,
  duplicatesBuiltIn,
  missingWhenToUse,
  emptyDescription,
  vagueDescription,
  oversizedDescription,
  caveatFirst,
  toolFamily,
  unboundedResults,
  unknownTool,
  schemaMismatch,
  schemaWaste,
  refusedByApi,
  undocumentedOutput,
  tooManyTools,
];

/** A rule that fails says so, and the others still run. */
const checkerOf = memoByObject((input: LintInput) =>
  memoByObject((rule: Rule): Finding[] => {
    try {
      return rule.check(input);
    } catch (error) {
      const message = `The rule ${rule.id} could not run: ${messageOf(error)}.`;
      return [{ rule: 'not-checked', severity: 'warning', message, subjects: [rule.id] }];
    }
  }),
);

/** Each rule runs once for an input, so a caller can do the work a rule at a time. */
export function lint(input: LintInput, rules = RULES): Finding[] {
  return rules.flatMap(checkerOf(input));
}
