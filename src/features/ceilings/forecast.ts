import { overlayOf } from '../../files/overlay';
import type { FileChange } from '../../files/write';
import { check } from './check';
import type { Gated } from './gatedFigure';
import type { Session } from '../../analysis/session';

/**
 * The servers among `missing` that a plain `check` will fail on once the changes are written.
 * The check itself is asked, since it passes over the servers of clients that it does not cover.
 */
export async function serversFailingCheck(
  session: Session,
  { request: { folder, vocabulary, overlay } }: Gated,
  missing: readonly string[],
  changes: readonly FileChange[],
): Promise<string[]> {
  if (missing.length === 0) return [];
  const written = overlayOf(changes, overlay);
  const { failures } = await check(session, await session.analyse({ folder, vocabulary, overlay: written }), {});
  return missing.filter((name) => failures.some(({ kind, subject }) => kind === 'snapshot' && subject === name));
}
