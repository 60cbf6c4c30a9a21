import type { Summary } from '../analysis/analysis';
import { formatCount, formatDollars, formatShare, plural } from '../base/wording';
import type { Start } from '../report/item';

const DAY_MS = 86_400_000;

type Precision = Pick<Summary, 'exact'>;

/** An estimate shows `≈`, and what was not measured is never zero. */
export function formatTokens(tokens: number | null, { exact }: Precision): string {
  return tokens === null ? 'not measured' : `${exact || tokens === 0 ? '' : '≈'}${formatCount(tokens)}`;
}

/** A lower bound takes `≥` in place of `≈`, so that no figure has two marks. */
export function formatBound(tokens: number | null, isPartial: boolean | undefined, precision: Precision): string {
  return isPartial && tokens !== null ? `≥${formatCount(tokens)}` : formatTokens(tokens, precision);
}

/** A subagent's first request. It is an estimate under any counter, since its model may be another. */
export function formatStart({ tokens, share, complete }: Start): string {
  return `starts at ${formatBound(tokens, !complete, { exact: false })} tokens, ${formatShare(share)} of its own window`;
}

export function formatTotal(summary: Summary): string {
  return formatBound(summary.total, !summary.complete, summary);
}

/** "At least" and "less than" cannot both mark one share. */
export function formatLeastShare(share: number): string {
  return `≥${share < 0.001 ? `${Math.floor(share * 10_000) / 100}%` : formatShare(share)}`;
}

export function headline(summary: Summary): string {
  const { complete, total, share, window } = summary;
  const tokens = complete ? formatTokens(total, summary) : `at least ${formatCount(total)}`;
  return `${tokens} tokens on every turn: ${formatShare(share)} of its ${formatCount(window)}-token context window`;
}

/** How much room is left in the window. It does not say whether the setup is heavy: the readout does. */
export function verdictOf(summary: Summary): string[] {
  const { total, window, level, levels, ceiling } = summary;
  const room = formatCount(Math.abs(window * levels.over - total));
  const line = `the ${formatShare(levels.over)} line, past which models tend to get worse`;
  const verdicts = {
    ok: `${summary.complete ? '' : 'At most '}${room} tokens are left before ${line}.`,
    near: `That is near ${line}. Only ${room} tokens are left before it, and the conversation needs room too.`,
    over: `That is ${room} tokens over ${line}, before the conversation has begun.`,
  };
  return [...(ceiling && isOverCeiling(summary) ? [overCeiling(ceiling)] : []), verdicts[level]];
}

export function isOverCeiling({ ceiling }: Summary): boolean {
  return ceiling !== undefined && ceiling.used > ceiling.tokens;
}

/** `owner` names the agent or server, where the ceiling is not the chosen agent's. */
export function overCeiling({ tokens, used, owner }: NonNullable<Summary['ceiling']> & { owner?: string }): string {
  return `The project is ${plural(used - tokens, 'token')} over its ceiling${owner ? ` for ${owner}` : ''}, so "context-rent check" fails: its committed files cost ${formatCount(used)}, and context-rent.yaml allows ${formatCount(tokens)}.`;
}

/** `today`, or `25 days ago`. */
export function ageOf(date: string): string {
  const days = Math.floor((Date.now() - Date.parse(date)) / DAY_MS);
  return days < 1 ? 'today' : `${plural(days, 'day')} ago`;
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
    ['Agent', [summary.clientLabel, clientVersion, summary.clientAssumed && '(a guess)'].filter(Boolean).join(' ')],
    ['Profile', summary.profile],
    ['Starts in', summary.start],
    ['Model', model],
    ['Window', `${formatCount(window)} tokens${windowAssumed ? ' (assumed, since its real size is not known)' : ''}`],
    ['Counter', counterLabel.startsWith(counter) ? counterLabel : `${counter} (${counterLabel})`],
    [
      'Price per turn',
      rent
        ? `${formatDollars(rent.perTurn.uncached)}, or ${formatDollars(rent.perTurn.cached)} cached`
        : 'no published price on record for this model',
    ],
    [
      'Price per 1,000 turns',
      rent &&
        `${formatDollars(rent.per1000Turns.uncached)}, or ${formatDollars(rent.per1000Turns.cached)} cached (${rent.prices === 'override' ? 'your prices' : `prices of ${rent.prices}`})`,
    ],
    ['Ceiling', summary.ceiling && ceilingText(summary.ceiling)],
    ['Changed by the variables', environment.join(', ')],
  ];
  return lines.filter((line): line is [string, string] => Boolean(line[1]));
}

function ceilingText({ tokens, used }: NonNullable<Summary['ceiling']>): string {
  const room = `${formatCount(Math.abs(tokens - used))} ${used > tokens ? 'over' : 'left'}`;
  return `${formatCount(used)} of ${formatCount(tokens)} tokens for the project's own items, ${room}`;
}

export function notesOf({ counterNote, notes, evidence, clientLabel }: Summary): string[] {
  const source = `What ${clientLabel} sends is known from its documentation, and not from a recording.`;
  return [...(evidence === 'documentation' ? [source] : []), ...(counterNote ? [counterNote] : []), ...notes];
}
