import { dirname } from 'node:path';
import { groupBy } from '../base/collections';
import type { Place } from '../clients/client';
import { isInside } from '../files/paths';
import { readIfPossible } from '../files/tree';
import type { ProjectFile } from '../project/projectFile';
import { searchSources } from './ownCode';
import { packageOf } from './serverNames';

const SPEAKS_OF_TOOLS = /\bmcp\b|fastmcp|modelcontextprotocol|tools?\(|@[\w.]*tool\b|input_?schema/i;
/** A larger package is an application, of which only the folders with tools are read. */
const MOST_PACKAGE_FILES = 1_000;

/** Where the project names no code, the files from which its servers can be found. */
export function likelySources({ tree, cwd, root }: Place, { settings }: ProjectFile): string[] {
  if (settings.sources !== undefined || settings.agents !== undefined) return [];
  return searchSources(tree, cwd, root).files.filter((path) =>
    SPEAKS_OF_TOOLS.test(readIfPossible(tree, path)?.text ?? ''),
  );
}

/** The code that is shipped with these files. A test or an ignored file brings nothing with it. */
export function filesBeside({ tree, cwd, root }: Pick<Place, 'tree' | 'cwd' | 'root'>, paths: string[]): string[] {
  return [...groupBy(paths, (path) => packageOf(tree, root, path))].flatMap(([folder, own]) => {
    const isNarrowed = isInside(folder, cwd) && own.every((path) => isInside(cwd, path));
    const files = searchSources(tree, isNarrowed ? cwd : folder, root).files.filter(
      (path) => packageOf(tree, root, path) === folder,
    );
    const folders = own.filter((path) => files.includes(path)).map((path) => dirname(path));
    if (folders.length === 0) return [];
    return files.length > MOST_PACKAGE_FILES ? files.filter((path) => folders.includes(dirname(path))) : files;
  });
}
