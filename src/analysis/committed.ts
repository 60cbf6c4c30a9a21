import { basename, dirname, join } from 'node:path';
import type { Place } from '../clients/client';
import { setupOf } from '../clients/setup';
import type { Host } from '../files/host';
import { restricted, withLfLineEnds } from '../files/overlay';
import { isInside, relativeSlashed } from '../files/paths';
import type { FileTree } from '../files/tree';
import type { ProjectFile } from '../project/projectFile';
import type { Ceiling } from '../project/schema';
import { totalOf } from '../report/totals';
import type { Analysis } from './analysis';
import type { AnalysisRequest } from './request';

/** What stands for this machine's folders in a gated figure and in the snapshot. */
export const STAND_INS = { root: '/project', home: '/home/user', other: '/path' } as const;

const PERSONAL_NAME = /\.local\.|^\.env(\.local)?$|^\.git$/;

/** A file that one person keeps, and that no clone has. */
export function isPersonal(path: string): boolean {
  return PERSONAL_NAME.test(basename(path));
}

/** The project as every clone has it. It counts as a repository, so that an archive gives the same figure. */
export function committedPlace(files: FileTree, root: string, { platform }: Host): Place {
  const isShared = (path: string): boolean => path === root || (isInside(root, path) && !isPersonal(path));
  const tree = restricted(files, (path) => isShared(path) && isShared(files.realPath(path)));
  const host = { home: join(root, '..', `${basename(root)}-no-home`), env: {}, platform };
  return { tree: withLfLineEnds(tree), host, cwd: root, gitRoot: root, root };
}

export function fixedPath(root: string, path: string): string {
  if (!isInside(root, path)) return STAND_INS.other;
  return path === root ? STAND_INS.root : `${STAND_INS.root}/${relativeSlashed(root, path)}`;
}

/**
 * The project's items, counted as a ceiling counts them, so that the two figures agree.
 * It takes another scan, since agents send the paths of files, and those differ from one clone to the next.
 */
export function ownTokensOf({ client, setup: { context }, items }: Analysis): number {
  const sentPath = (path: string): string => fixedPath(context.root, path);
  const fixed = setupOf(client, { ...context, counter: context.counter.offline, loggedHooks: undefined, sentPath });
  const inScope = new Set(items.map(({ id }) => id));
  return totalOf(
    fixed.items.filter(
      ({ id, scope, source }) => scope === 'project' && inScope.has(id) && !isPersonal(source?.path ?? ''),
    ),
  );
}

/** The request for a gated figure, which keeps none of the user's own choices. */
export function committedRequest(
  { request, project }: { readonly request: AnalysisRequest; readonly project: ProjectFile },
  client: string,
  { model, counter }: Pick<Ceiling, 'model' | 'counter'> = {},
): AnalysisRequest {
  return {
    scope: 'committed',
    folder: dirname(project.path),
    client,
    model: model ?? undefined,
    counter: counter ?? 'estimate',
    vocabulary: request.vocabulary,
    revision: request.revision,
    overlay: request.overlay,
    withoutGit: request.withoutGit,
  };
}

export function ceilingOf({ settings: { ceilings } }: ProjectFile, key: string): Ceiling | undefined {
  return ceilings && Object.hasOwn(ceilings, key) ? ceilings[key] : undefined;
}
