import { formatCount, formatShare } from '../../base/wording';
import { totalOf } from '../../report/totals';
import { groupOf, GROUPS } from '../../report/item';
import { formatTokens, headline } from '../figures';
import type { PageData, Section } from './data';
import { colour, html, legend } from './html';

export function windowSection({ summary, items }: PageData): Section {
  const { levels } = summary;
  const groups = GROUPS.map((group, index) => ({
    group,
    classes: colour(index),
    tokens: totalOf(items.filter((item) => groupOf(item) === group)),
  })).filter(({ tokens }) => tokens > 0);
  // A total above the window still has to fit.
  const percent = (tokens: number): number => (100 * tokens) / Math.max(summary.window, summary.total);
  const segments = groups.map(({ classes, tokens }, index) => {
    const start = percent(totalOf(groups.slice(0, index)));
    return html`<rect class="segment ${classes}" x="${start}%" y="24" width="${percent(tokens)}%" height="28" />`;
  });
  const limit = percent(summary.window * levels.over);
  const limitLabel = `${formatShare(levels.over)} limit: ${formatCount(summary.window * levels.over)} tokens`;
  const anchor = limit < 20 ? 'start' : limit > 80 ? 'end' : 'middle';
  return {
    title: 'The window',
    body: html`<svg width="100%" height="60" role="img" aria-label="${headline(summary)}; ${limitLabel}">
        <rect class="track" y="24" width="100%" height="28" />
        ${segments}
        <line class="limit" x1="${limit}%" x2="${limit}%" y1="18" y2="58" />
        <text x="${limit}%" y="12" text-anchor="${anchor}">${limitLabel}</text>
      </svg>
      ${legend(groups.map(({ group, classes, tokens }) => ({ classes, label: `${group} ${formatTokens(tokens, summary)}` })))}`,
  };
}
