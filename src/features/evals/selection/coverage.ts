import type { Analysis } from '../../../analysis/analysis';
import type { EvalCase } from './cases';
import { catalogOf, workspaceCatalog } from './catalog';
import { expectationOf } from './expectation';

export interface Coverage {
  /** Cases with no expected tool left in the catalog. */
  readonly lost: EvalCase[];
  /** The subjects that no case expects. */
  readonly uncovered: string[];
}

export function coverageOf(analysis: Analysis, cases: readonly EvalCase[]): Coverage {
  const expectations = cases.map((one) => expectationOf(one, catalogOf(analysis, one)));
  const covered = new Set(expectations.flatMap(({ right }) => [...right.keys()]));
  return {
    lost: cases.filter((_, index) => expectations[index]?.lost),
    uncovered: workspaceCatalog(analysis).flatMap((candidate) => (covered.has(candidate) ? [] : candidate.subject)),
  };
}
