import { resolve } from 'node:path';
import { InputError } from '../base/errors';
import type { Place } from '../clients/client';
import type { Host } from '../files/host';
import { restricted, withOverlay } from '../files/overlay';
import { isInside } from '../files/paths';
import type { FileTree } from '../files/tree';
import { findGitRoot } from '../files/walk';
import { committedPlace } from './committed';
import type { AnalysisRequest } from './request';

/** Where the client starts, and the files that it sees from there. */
export function placeOf(request: AnalysisRequest, disk: FileTree, host: Host): Place {
  const start = resolve(request.folder, request.start ?? '.');
  if (disk.kind(start) !== 'folder')
    throw new InputError(`${start}: ${disk.kind(start) ? 'is not a folder' : 'no such folder'}`);
  // Clients see their working folder with links resolved.
  const cwd = disk.realPath(start);
  const tree = withOverlay(disk, request.overlay ?? {});
  if (request.scope === 'committed') return committedPlace(tree, cwd, host);
  const gitRoot = findGitRoot(disk, cwd);
  const root = gitRoot ?? disk.realPath(request.folder);
  const place = {
    tree,
    host: { ...host, home: disk.realPath(host.home) },
    cwd,
    gitRoot,
    root,
    profile: request.profile,
  };
  return (request.scope ?? 'all') === 'all'
    ? place
    : { ...place, tree: restricted(tree, (path) => isInside(root, path)) };
}
