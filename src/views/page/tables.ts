import { formatCompact, formatShare } from '../../base/wording';
import { GROUPS } from '../../report/item';
import { CHANGE_COLUMNS, changeRows, changesNote, changesTitle } from '../changes';
import { clientName, formatTokens, formatTotal } from '../figures';
import type { PageData, Section } from './data';
import { html, notes, sourceButton, table } from './html';

export function changesSection(data: PageData, opensSources: boolean): Section | undefined {
  const { changes, changeSources, items } = data;
  if (!changes) return undefined;
  if ('failure' in changes) return { title: 'Before and after', body: html`<p>Not compared: ${changes.failure}</p>` };
  const rows = changeRows(changes).map(({ depth, label, change, cells }, index) => ({
    label: opensSources && changeSources?.[index] ? sourceButton(items.length + index, label) : label,
    cells,
    classes: `depth-${depth} ${change ? (change > 0 ? 'grew' : 'shrank') : ''}`,
  }));
  return { title: changesTitle(changes), body: html`${table(CHANGE_COLUMNS, rows)}${notes([changesNote(changes)])}` };
}

export function clientsSection({ clients, summary: chosen }: PageData): Section {
  const groups = GROUPS.filter((_, index) => clients.some((client) => client.groups[index]?.tokens !== 0));
  const rows = clients.map(({ summary, groups: own }) => {
    const window = `${formatCompact(summary.window)}${summary.windowAssumed ? ' assumed' : ''}`;
    const conditions = [summary.clientVersion, summary.model, window, summary.counter].filter(Boolean).join(', ');
    return {
      label: html`${clientName(summary)}<small class="note">${conditions}</small>`,
      classes: summary.client === chosen.client ? 'chosen' : undefined,
      cells: [
        formatTotal(summary),
        html`<span class="${summary.level}">${formatShare(summary.share)}</span>`,
        ...own.filter(({ group }) => groups.includes(group)).map(({ tokens }) => formatTokens(tokens, summary)),
      ],
    };
  });
  return { title: 'The agents side by side', body: table(['Agent', 'Total', 'Share', ...groups], rows) };
}
