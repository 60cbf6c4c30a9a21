import type { Analysis } from '../../analysis/analysis';
import type { Session } from '../../analysis/session';
import { totalOf } from '../../report/totals';
import { offlineAnalysis, tryEdits, unlessRefused } from '../trial';

/** The change in the total without these items: through the client's own switch where there is one, so that a backfire shows. */
export async function changeWithout(session: Session, analysis: Analysis, ids: readonly string[]): Promise<number> {
  const base = await offlineAnalysis(session, analysis);
  const off = new Set(ids);
  const chosen = base.items.filter(({ id }) => off.has(id));
  const servers = new Set(
    chosen.filter(({ kind, offSwitch }) => kind === 'server' && offSwitch).map(({ name }) => name),
  );
  const edits = chosen
    .filter(({ kind, server }) => kind !== 'tool' || !servers.has(server ?? ''))
    .flatMap(({ offSwitch }) => offSwitch ?? []);
  const after = (await unlessRefused(tryEdits(session, base, edits)))?.analysis ?? base;
  return totalOf(after.items.filter(({ id }) => !off.has(id))) - base.summary.total;
}
