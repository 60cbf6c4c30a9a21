import { dirname, join } from 'node:path';
import type { Analysis } from '../../analysis/analysis';
import { isInside } from '../../files/paths';

const NAMES = ['cases.yaml', 'cases.json'];

/** Beside `context-rent.yaml`, a file of this name is taken to hold selection cases. */
export function defaultCasesPath({ project }: Analysis): string {
  return join(dirname(project.path), 'cases.yaml');
}

export function findCasesFile({ project, place }: Analysis): string | undefined {
  const folders = [join(dirname(project.path), '.context-rent'), dirname(project.path)];
  return folders
    .flatMap((folder) => NAMES.map((name) => join(folder, name)))
    .find((path) => place.tree.kind(path) === 'file');
}

/** A file of cases that lies elsewhere is one that the user named for this project. */
export function arePersonalCases({ place, sharing }: Analysis, path: string): boolean {
  return isInside(place.root, path) && !sharing.isShared(path);
}
