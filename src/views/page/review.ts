import { verdictLabel } from '../review';
import type { PageData, Section } from './data';
import { html } from './html';

export function reviewSection({ review }: PageData): Section | undefined {
  if (!review) return undefined;
  const entries = review.verdicts.map(
    (verdict) =>
      html`<li>
        <strong>${verdictLabel(verdict)}</strong>${verdict.figures.map((figure) => html`<p class="note">${figure}</p>`)}
      </li>`,
  );
  const passes = review.verdicts.filter(({ verdict }) => verdict === 'pass').length;
  return {
    title: `Review: ${review.passed ? 'passed' : `${passes} of ${entries.length} checks passed so far`}`,
    body: html`<ol>
      ${entries}
    </ol>`,
  };
}
