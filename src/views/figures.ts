import type { Summary } from '../analysis/analysis';
import { formatCount, formatDollars, formatShare } from '../base/wording';

type Precision = Pick<Summary, 'exact'>;

/** An estimate shows `≈`, and what was not measured is never zero. */
export function formatTokens(tokens: number | null, { exact }: Precision): string {
  return tokens === null ? 'not measured' : `${exact || tokens === 0 ? '' : '≈'}${formatCount(tokens)}`;
}

export function formatTotal(summary: Summary): string {
  return `${summary.complete ? '' : '≥ '}${formatTokens(summary.total, summary)}`;
}

export function headline(summary: Summary): string {
  const { complete, total, share, window } = summary;
  return `${complete ? '' : 'at least '}${formatTokens(total, summary)} tokens on every turn: ${formatShare(share)} of ${formatCount(window)}`;
}

export function clientName({
  clientLabel,
  clientAssumed,
  evidence,
}: Pick<Summary, 'clientLabel' | 'clientAssumed' | 'evidence'>): string {
  return `${clientLabel}${clientAssumed ? ' (assumed)' : ''}${evidence === 'documentation' ? ' (from documentation)' : ''}`;
}

/** What a figure holds for, as labelled lines. */
export function conditions(summary: Summary): [label: string, value: string][] {
  const { clientVersion, model, window, windowAssumed, counter, counterLabel, rent, environment } = summary;
  const lines: [string, string | undefined][] = [
    ['Client', clientName({ ...summary, clientLabel: [summary.clientLabel, clientVersion].join(' ').trim() })],
    ['Starts in', summary.start],
    ['Model', model],
    ['Window', `${formatCount(window)} tokens${windowAssumed ? ' (assumed)' : ''}`],
    ['Counter', counterLabel.startsWith(counter) ? counterLabel : `${counter} (${counterLabel})`],
    [
      'Rent per turn',
      rent && `${formatDollars(rent.perTurn.uncached)}, or ${formatDollars(rent.perTurn.cached)} cached`,
    ],
    [
      'Per 1,000 turns',
      rent &&
        `${formatDollars(rent.per1000Turns.uncached)}, or ${formatDollars(rent.per1000Turns.cached)} cached (${rent.prices === 'override' ? 'your prices' : `prices of ${rent.prices}`})`,
    ],
    ['Ceiling', summary.ceiling && ceilingText(summary.ceiling)],
    ['Environment', environment.join(', ')],
  ];
  return lines.filter((line): line is [string, string] => Boolean(line[1]));
}

function ceilingText({ tokens, used }: NonNullable<Summary['ceiling']>): string {
  const room = `${formatCount(Math.abs(tokens - used))} ${used > tokens ? 'over' : 'left'}`;
  return `${formatCount(used)} of ${formatCount(tokens)} tokens for the project's own items, ${room}`;
}

export function notesOf({ counterNote, notes }: Summary): string[] {
  return [...(counterNote ? [counterNote] : []), ...notes];
}
