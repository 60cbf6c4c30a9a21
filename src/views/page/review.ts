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
  return {
    title: `Review: ${review.passed ? 'passed' : 'not passed'}`,
    body: html`<ol>
      ${entries}
    </ol>`,
  };
}
