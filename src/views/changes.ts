import type { Analysis } from '../analysis/analysis';
import type { Changes } from '../features/changes/changes';
import { sum } from '../base/collections';
import { escapeMarkdown, formatCount, formatSigned, plural } from '../base/wording';
import type { Location } from '../formats/text';
import { flattenParts, breakdownOf } from '../report/parts';
import { groupLabel, hasChanged, type Change } from '../report/difference';
import { formatTokens } from './figures';

/** A line of the before-and-after table: the total or a group, an item, or a heading. */
interface ChangeRow {
  readonly depth: 0 | 1 | 2;
  readonly label: string;
  readonly change: number | null;
  /** The item's id, and the heading within it. */
  readonly of?: { readonly id: string; readonly heading?: string };
  /** Under the last four of `CHANGE_COLUMNS`. */
  readonly cells: readonly string[];
}

export const CHANGE_COLUMNS = ['Item', 'Before', 'After', 'Change', 'Percent'] as const;

/** Keeps a large change within the size of a pull request's comment. */
const MOST_ITEMS = 20;
const MOST_HEADINGS = 8;

export function changesTitle({ base }: Changes): string {
  return `Change since ${base === 'baseline' ? 'the baseline' : base}`;
}

/** What both sides were counted for. */
export function changesNote({ summary, scope, difference }: Changes): string {
  const { before, after } = difference.complete;
  return [
    `Tokens on every turn for ${summary.clientLabel} with ${summary.model}; counter: ${summary.counter}.`,
    ...(scope === 'project' ? ["Only the project's own items are counted."] : []),
    ...(before && after ? [] : ['Some items are not measured, so the totals leave them out.']),
  ].join(' ');
}

/** The total and every group, and under each group what changed. */
export function changeRows({ difference, summary }: Changes): ChangeRow[] {
  const row = (depth: ChangeRow['depth'], label: string, figures: Change, of?: ChangeRow['of']): ChangeRow => ({
    of,
    depth,
    label,
    change: figures.change,
    cells: [
      formatTokens(figures.before, summary),
      formatTokens(figures.after, summary),
      figures.change === null ? '' : formatSigned(figures.change),
      formatPercent(figures),
    ],
  });
  const rest = (depth: ChangeRow['depth'], noun: string, others: readonly Change[]): ChangeRow[] => {
    const change = sum(others.map(({ before, after }) => (after ?? 0) - (before ?? 0)));
    const label = `and ${plural(others.length, `more ${noun}`)}`;
    return others.length === 0 ? [] : [{ depth, label, change, cells: ['', '', formatSigned(change), ''] }];
  };
  const groups = difference.groups.flatMap((group) => {
    const items = difference.items.filter((item) => item.group === group.group && hasChanged(item));
    const shown = items.slice(0, MOST_ITEMS).flatMap((item) => {
      const headings = item.headings.filter(hasChanged);
      return [
        row(1, item.name, item, { id: item.id }),
        ...headings
          .slice(0, MOST_HEADINGS)
          .map((heading) => row(2, heading.name, heading, { id: item.id, heading: heading.name })),
        ...rest(2, 'heading', headings.slice(MOST_HEADINGS)),
      ];
    });
    return [row(0, groupLabel(group.group), group), ...shown, ...rest(1, 'item', items.slice(MOST_ITEMS))];
  });
  const total = row(0, 'Total', difference);
  const complete = [difference.complete.before, difference.complete.after];
  const cells = total.cells.map((cell, index) => (complete[index] === false ? `≥ ${cell}` : cell));
  return [{ ...total, cells }, ...groups];
}

/** Where each of `changeRows` is written now. A heading that is gone leads to its file. */
export function changeSources(changes: Changes, { items, counter }: Analysis): (Location | undefined)[] {
  return changeRows(changes).map(({ of }) => {
    const item = of && items.find(({ id }) => id === of.id);
    const parts = item && of.heading !== undefined ? flattenParts(breakdownOf(item, counter.offline)) : [];
    return parts.find(({ names }) => names.join(' > ') === of?.heading)?.part.source ?? item?.source;
  });
}

function formatPercent({ change, percent }: Change): string {
  if (!change) return '';
  if (percent === null) return 'new';
  const size = Math.abs(percent);
  return `${change > 0 ? '+' : '-'}${size < 0.1 ? '<0.1' : size < 100 ? size.toFixed(1) : formatCount(size)}%`;
}

/** For a pull request. */
export function changesMarkdown(changes: Changes): string {
  const line = (cells: readonly string[]): string => `| ${cells.join(' | ')} |`;
  const rows = changeRows(changes).map(({ depth, label, cells }) =>
    line([depth === 0 ? `**${label}**` : '&emsp;'.repeat(depth) + escapeMarkdown(label), ...cells.map(escapeMarkdown)]),
  );
  return [
    `### Context Rent: ${escapeMarkdown(changesTitle(changes))}`,
    '',
    line(CHANGE_COLUMNS),
    '| --- | ---: | ---: | ---: | ---: |',
    ...rows,
    '',
    escapeMarkdown(changesNote(changes)),
    '',
  ].join('\n');
}
