import { sum } from '../../base/collections';
import { memoByObject } from '../../base/memo';
import { DEFAULT_LEVELS } from '../../report/totals';
import type { LogFormat } from '../../clients/logs';
import type { PathObserver } from '../../files/disk';
import { callsOf } from './calls';
import { activeConversation, loggedModel } from './conversation';
import { clearingAt, heavyResults } from './heavyResults';
import { DAY_MS, itemUses } from './itemUses';
import { LogReader, type History } from './reader';
import { resultCounter } from './resultSize';
import type { Usage } from './usage';
import type { Analysis } from '../../analysis/analysis';
import type { Session } from '../../analysis/session';

const HISTORY_MS = 30 * DAY_MS;

const readerOf = memoByObject<Session, LogReader>(() => new LogReader());

/** What the client's logs say of this workspace. A later call reads only what was added. `observe` hears of their paths. */
export async function usageOf(
  session: Session,
  analysis: Analysis,
  { observe, now = Date.now() }: { readonly observe?: PathObserver; readonly now?: number } = {},
): Promise<Usage> {
  const { client, request, summary } = analysis;
  const format = client.logs;
  if (!format) return withoutLogs(analysis);
  const tree = session.disk.view(observe);
  const query = {
    client: client.label,
    format,
    place: { ...analysis.place, tree },
    folder: tree.realPath(request.folder),
    since: now - HISTORY_MS,
    count: resultCounter(summary.model),
  };
  return readerOf(session).read(query, (history) => summarise(history, analysis, format, now));
}

function withoutLogs({ client, project, request, summary }: Analysis): Usage {
  const isOwn = Object.hasOwn(project.settings.agents ?? {}, client.id);
  return {
    version: 1,
    conversation: null,
    conversations: 0,
    items: [],
    results: [],
    clearing: isOwn ? clearingAt(summary.window * (request.levels ?? DEFAULT_LEVELS).near) : undefined,
    notes: [`${client.label} keeps no log that Context Rent can read.`],
  };
}

function summarise({ tallies, notes }: History, analysis: Analysis, format: LogFormat, now: number): Usage {
  const { items, place, request, summary } = analysis;
  const since = now - HISTORY_MS;
  const main = tallies.filter(({ isSubagent }) => !isSubagent).sort((a, b) => b.activeAt - a.activeAt);
  const held = main.filter(({ lastTurn }) => lastTurn && lastTurn.time >= since);
  const activity = {
    calls: callsOf(tallies, since),
    turns: sum(held.map(({ turns }) => [...turns.values()].filter(({ time }) => time >= since).length)),
    starts: held.flatMap(({ firstTurn }) => firstTurn?.time ?? []),
  };
  const [newest] = held;
  // A narrower scope predicts only a part of what is sent, and a start in another folder sends other files.
  const isPredicted = (request.scope ?? 'all') === 'all' && place.tree.realPath(newest?.cwd ?? place.cwd) === place.cwd;
  const real = isPredicted ? newest?.firstTurn?.tokens : undefined;
  const hasHooks = format.logsHooks && isPredicted && items.some(({ kind }) => kind === 'hook');
  const hooks = hasHooks ? newest?.hooks : undefined;
  return {
    version: 1,
    conversation: activeConversation(main[0], analysis, now),
    conversations: held.length,
    items: itemUses(items, activity, format, place.tree),
    results: heavyResults(activity.calls, items, format),
    firstTurn: real === undefined ? undefined : { real, predicted: summary.total, unexplained: real - summary.total },
    seen: newest && { model: loggedModel(newest, analysis).model, version: newest.version, ...(hooks && { hooks }) },
    notes,
  };
}
