import type { Analysis } from '../../analysis/analysis';
import { chooseModel } from '../../analysis/model';
import { DEFAULT_LEVELS, levelOf } from '../../report/totals';
import type { Tally } from './tally';
import type { Conversation } from './usage';

const IDLE_MS = 30 * 60_000;

/** Null when its size is not known, after a reset or before the first turn, and when it is idle. */
export function activeConversation(tally: Tally | undefined, analysis: Analysis, now: number): Conversation | null {
  if (!tally?.lastTurn || tally.resetAt !== undefined) return null;
  const { tokens, time } = tally.lastTurn;
  const idleAt = time + IDLE_MS;
  if (now >= idleAt) return null;
  const { window } = loggedModel(tally, analysis);
  const level = levelOf(tokens / window, analysis.request.levels ?? DEFAULT_LEVELS);
  const turns = Array.from(tally.turns.values(), (turn) => turn.tokens);
  return { tokens, window, share: tokens / window, level, turns, idleAt };
}

/** The model and window of a conversation's last turn. A turn that was answered did fit, so it can prove a larger window. */
export function loggedModel(
  { lastTurn, turns }: Tally,
  { client, place, project, request, summary }: Analysis,
): { readonly model?: string; readonly window: number } {
  const model = lastTurn?.model;
  const inUse = (id = request.model): ReturnType<typeof chooseModel> =>
    chooseModel(client, place, project, { ...request, model: id, clientVersion: summary.clientVersion });
  const logged = inUse(model);
  if (logged.windowChosen) return { model, window: logged.window };
  if (lastTurn?.window) return { model, window: lastTurn.window };
  // Logs leave out a suffix such as [1m], which the configuration may have.
  const usual = logged.model.id === summary.model ? summary.window : logged.window;
  const peak = [...turns.values()].reduce((most, turn) => Math.max(most, turn.model === model ? turn.tokens : 0), 0);
  if (peak <= logged.window && peak <= usual) return { model, window: usual };
  const longName = `${model ?? logged.model.id}[1m]`;
  const long = logged.model.id.startsWith('claude') ? inUse(longName).window : 0;
  const window = [usual, long, logged.model.window].find((size) => size >= peak) ?? usual;
  return { model: long > logged.window && long >= peak ? longName : model, window };
}
