import { HOME_VARIABLES } from '../../src/clients/registry';
import { openSession } from '../../src/features/session';
import { currentHost } from '../../src/files/host';
import type { Finding } from '../../src/report/finding';

/** The folder is the home folder too, so that nobody's own verdicts count. */
export async function lintFiles(folder: string, catalogs: readonly string[]): Promise<readonly Finding[]> {
  return (await openSession(currentHost(folder, HOME_VARIABLES)).analyse({ folder, catalogs })).findings();
}
