import { escapeMarkdown } from '../base/wording';
import type { Review } from '../features/evals/review';
import type { Verdict } from '../features/evals/review/verdict';

export function verdictLabel({ dimension, verdict, stale }: Verdict): string {
  return `${dimension}: ${verdict}${stale ? ' (stale)' : ''}`;
}

export function reviewLines({ passed, verdicts }: Review): string[] {
  return [
    `## Context Rent review: ${passed ? 'passed' : 'not passed'}`,
    ...verdicts.flatMap((verdict, index) => [
      '',
      `${index + 1}. **${verdictLabel(verdict)}**`,
      ...verdict.figures.map((figure) => `   - ${escapeMarkdown(figure)}`),
    ]),
  ];
}
