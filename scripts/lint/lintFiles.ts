import { lintCatalogs } from '../../src/features/servers/catalogs';
import { Disk } from '../../src/files/disk';
import { readProjectFile } from '../../src/project/projectFile';
import type { Finding } from '../../src/report/finding';

export function lintFiles(folder: string, files: readonly string[]): Finding[] {
  const tree = new Disk().view();
  return lintCatalogs(tree, files, readProjectFile(tree, folder, folder));
}
