import { join } from 'node:path';
import { lintCatalogs } from '../../src/features/servers/catalogs';
import { Disk } from '../../src/files/disk';
import { readProjectFile } from '../../src/project/projectFile';
import type { Finding } from '../../src/report/finding';

export function lintServers(folder: string, servers: readonly string[]): Finding[] {
  const tree = new Disk().view();
  return lintCatalogs(
    tree,
    servers.map((id) => serverFile(folder, id)),
    readProjectFile(tree, folder, folder),
  );
}

export function serverFile(folder: string, id: string): string {
  return join(folder, 'servers', `${id}.json`);
}
