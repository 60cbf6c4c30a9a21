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
  const mistake = (result: CaseResult): string =>
    `${query(result)}: expected ${result.expected.join(' or ') || 'no tool'}, chose ${result.chosen ?? 'no tool'}`;
  return [
    `Accuracy: ${accuracyText(accuracy)}`,
    ...(accuracy.scored < FEWEST_CASES ? [TOO_FEW] : []),
    ...section('Wrong', cases.filter(({ correct, lost }) => correct === false && !lost).map(mistake)),
    ...section(
      'Lost coverage',
      cases.filter(({ lost }) => lost).map((result) => `${query(result)}: no ${result.expected.join(' or ')}`),
    ),
    ...section(
      'Confused',
      confusionsOf(cases).map(({ expected, chosen, count }) => `${chosen} for ${expected}: ${plural(count, 'case')}`),
    ),
    ...section(
      'Errors, left out of the accuracy',
      cases.flatMap((result) => (result.error ? `${query(result)}: ${result.error}` : [])),
    ),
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
  return [
    ...points.map(
      ({ size, accuracy, errors }) =>
        `${plural(size, 'tool').padStart(11)}  ${accuracyText(accuracy)}${errors > 0 ? `, ${plural(errors, 'error')}` : ''}`,
    ),
    '',
    threshold !== null
      ? `Threshold: accuracy falls at ${plural(threshold, 'tool')}.`
      : tooFew
        ? TOO_FEW
        : 'No threshold among these sizes: accuracy does not fall beyond chance.',
  ];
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
