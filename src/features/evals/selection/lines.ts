import { formatShare, plural, shortened } from '../../../base/wording';
import {
  accuracyOf,
  chanceOfFall,
  confusionsOf,
  FEWEST_CASES,
  SIGNIFICANCE,
  type Accuracy,
  type Comparison,
} from './compare';
import type { CaseResult, EvalRun } from '../storedRuns';
import type { SizeCurve } from './sizes';

const TOO_FEW = `Too few cases to tell: it takes at least ${FEWEST_CASES}.`;

export function conditionLines({ model, local, caveats }: Pick<EvalRun, 'model' | 'local' | 'caveats'>): string[] {
  return ['', `Answered by ${local ? `a model on this machine, asked for as ${model}` : model}.`, ...caveats];
}

export function runLines({ cases }: EvalRun): string[] {
  const accuracy = accuracyOf(cases);
  const query = (result: CaseResult): string => `"${shortened(result.query, 70)}"`;
  const wanted = ({ expected }: CaseResult): string => expected.join(' or ') || 'no tool';
  const wrong = cases.filter(({ correct, lost }) => correct === false && !lost);
  const mistakes = wrong.map((it) => `${query(it)}: expected ${wanted(it)}, chose ${it.chosen ?? 'no tool'}`);
  const lost = cases.flatMap((it) => (it.lost ? `${query(it)}: no ${wanted(it)}` : []));
  const confused = confusionsOf(cases).map((it) => `${it.chosen} for ${it.expected}: ${plural(it.count, 'case')}`);
  const errors = cases.flatMap((it) => (it.error ? `${query(it)}: ${it.error}` : []));
  return [
    `Accuracy: ${accuracyText(accuracy)}`,
    ...(accuracy.scored < FEWEST_CASES ? [TOO_FEW] : []),
    ...section('Wrong', mistakes),
    ...section('Lost coverage', lost),
    ...section('Confused', confused),
    ...section('Errors, left out of the accuracy', errors),
  ];
}

export function comparisonLines(comparison: Comparison, title: string): string[] {
  const { before, after, broke, mended, errors } = comparison;
  return [
    ...section(title, [
      `Before: ${accuracyText(before)}`,
      `After:  ${accuracyText(after)}`,
      ...(errors > 0 ? [`Left out for a failed request: ${plural(errors, 'case')}`] : []),
      verdictOf(comparison),
    ]),
    ...section('Broke', broke),
    ...section('Mended', mended),
  ];
}

export function curveLines({ points, threshold }: SizeCurve): string[] {
  const tooFew = points.some(({ accuracy }) => accuracy.scored < FEWEST_CASES);
  const rows = points.map(
    ({ size, accuracy, errors }) =>
      `${plural(size, 'tool').padStart(11)}  ${accuracyText(accuracy)}${errors > 0 ? `, ${plural(errors, 'error')}` : ''}`,
  );
  if (threshold !== null) return [...rows, '', `Threshold: accuracy falls at ${plural(threshold, 'tool')}.`];
  return [...rows, '', tooFew ? TOO_FEW : 'No threshold among these sizes: accuracy does not fall beyond chance.'];
}

function verdictOf(comparison: Comparison): string {
  if (chanceOfFall(comparison) < SIGNIFICANCE) return 'Accuracy fell by more than chance explains.';
  if (comparison.tooFew) return TOO_FEW;
  const fell = comparison.broke.length > comparison.mended.length;
  return fell ? 'Accuracy fell, though by no more than chance could explain.' : 'Accuracy did not fall.';
}

function accuracyText({ value, low, high, scored }: Accuracy): string {
  if (scored === 0) return 'not measured';
  return `${formatShare(value)} of ${plural(scored, 'case')} (95% interval ${formatShare(low)} to ${formatShare(high)})`;
}

export function section(title: string, lines: readonly string[]): string[] {
  return lines.length === 0 ? [] : ['', `${title}:`, ...lines.map((line) => `  ${line}`)];
}
