import { levelOf, type Levels } from '../../report/totals';
import type { Tally } from './tally';
import type { Conversation } from './usage';

const IDLE_MS = 30 * 60_000;

/** Newest first, without those of subagents. */
export function mainConversations(tallies: readonly Tally[]): Tally[] {
  return tallies.filter(({ isSubagent }) => !isSubagent).sort((a, b) => b.activeAt - a.activeAt);
}

/** Null when its size is not known, after a reset or before the first turn, and when it is idle. */
export function activeConversation(
  tally: Tally | undefined,
  windowOf: (tally: Tally) => number,
  levels: Levels,
  now: number,
): Conversation | null {
  if (!tally?.lastTurn || tally.resetAt !== undefined) return null;
  const { tokens, time } = tally.lastTurn;
  const idleAt = time + IDLE_MS;
  if (now >= idleAt) return null;
  const window = windowOf(tally);
  const turns = Array.from(tally.turns.values(), (turn) => turn.tokens);
  return { tokens, window, share: tokens / window, level: levelOf(tokens / window, levels), turns, idleAt };
}
