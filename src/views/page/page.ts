import { unique } from '../../base/collections';
import { clientName, conditions, headline, isOverCeiling, notesOf, verdictOf } from '../figures';
import { conversationSection, resultsSection } from './conversation';
import type { PageData, Section } from './data';
import { renderDocument } from './document';
import { reviewSection, sweepSection } from './evidence';
import { element, html, notes } from './html';
import { STYLE } from './style';
import { changesSection, clientsSection } from './tables';
import { itemsSection } from './treemap';
import { windowSection } from './windowBar';

/** In page order. A section with nothing to show returns nothing. */
const SECTIONS: readonly ((data: PageData, opensSources: boolean) => Section | undefined)[] = [
  windowSection,
  conversationSection,
  itemsSection,
  resultsSection,
  changesSection,
  clientsSection,
  ({ review }): Section | undefined => sweepSection(review?.sweeps),
  reviewSection,
];

/** Sends an item's index and nothing else, so the page cannot name a file to open. */
const SCRIPT = `
const editor = acquireVsCodeApi();
const send = ({ target }) => {
  const item = target.closest('[data-item]') ?? target.closest('tr')?.querySelector('[data-item]');
  if (item) editor.postMessage({ open: Number(item.dataset.item) });
};
addEventListener('click', send);
addEventListener('message', ({ data }) => data === 'top' && scrollTo(0, 0));
addEventListener('keydown', (event) => {
  if (!event.target.matches('.tile') || !['Enter', ' '].includes(event.key)) return;
  event.preventDefault();
  send(event);
});
`;

/** One self-contained document. With a nonce it is for the editor, and items open their source; without, it has no script. */
export function renderPage(data: PageData, { nonce }: { readonly nonce?: string } = {}): string {
  const ordered = data.leadsWithChanges ? unique([changesSection, ...SECTIONS]) : SECTIONS;
  const sections = ordered
    .flatMap((section) => section(data, Boolean(nonce)) ?? [])
    .map(({ title, body }) => html`<section aria-label="${title}">${element('h2', title)}${body}</section>`);
  const { name, summary, own } = data;
  const title = `Context Rent: ${name}`;
  const facts = conditions(summary).map(([label, value]) => `${label}: ${value}`);
  const level = summary.level === 'ok' && isOverCeiling(summary) ? 'near' : summary.level;
  const body = element('main', [
    element('h1', title),
    element('p', `${clientName(summary)} sends ${headline(summary)}`, 'headline'),
    element('p', [...verdictOf(summary), own].join(' '), level),
    notes([facts.join(' · '), ...notesOf(summary)]),
    sections,
  ]);
  return renderDocument({ title, style: STYLE, script: SCRIPT, body, nonce });
}
