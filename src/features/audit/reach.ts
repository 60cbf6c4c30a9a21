import { basename, dirname, join, resolve } from 'node:path';
import type { Analysis } from '../../analysis/analysis';
import { sentFiles } from '../../analysis/repeats/sent';
import { unique } from '../../base/collections';
import { memoByObject } from '../../base/memo';
import { isInside } from '../../files/paths';
import type { TextFile } from '../../files/tree';
import { decoded } from '../../formats/links';
import { restOfLine, startOfLine } from '../../formats/text';
import { DOCUMENT, passagesOf, type Passage } from './passages';
import type { Repository } from './repository';
import type { ScannedItem } from '../../report/item';

/** An agent follows a pointer, and one more in the document behind it. Nobody was led to what lies deeper. */
const MOST_HOPS = 2;
const PATH = /(?<=[`<])[^`<>\n/]*(?:\/[^`<>\n/]+)* [^`<>\n]*\.\w+(?=[`>])|[\p{L}\p{M}\p{N}_.%+/-]+/gu;

/** How an agent comes to a file. */
export interface Route {
  readonly file: TextFile;
  readonly hops: number;
  /** A skill's description, a rule's scope, or the line that points to it. Absent for a file that is always sent. */
  readonly trigger?: string;
  /** The file that holds the trigger. */
  readonly triggerIn?: string;
}

/** The passages of the project that the agent gets on every turn. */
export const sentPassages = memoByObject(({ setup, items, place }: Analysis): Passage[] =>
  sentFiles(setup, items)
    .filter(({ item, realPath }) => item.scope === 'project' && isInside(place.root, realPath))
    .flatMap(({ file, realPath, end }) =>
      passagesOf(realPath === file.path ? file : { ...file, path: realPath }).filter(({ start }) => start < end),
    ),
);

export const sentPaths = memoByObject(
  (analysis: Analysis) => new Set(sentPassages(analysis).map(({ file }) => file.path)),
);

/** What only the user can call up costs nothing, and leads the agent nowhere. */
export function isOffered({ load, tokens, choice }: ScannedItem): boolean {
  return load === 'conditional' || (load !== 'never' && Boolean(choice ?? tokens));
}

/** Chinese, Japanese and Korean put no space around a path. */
function pathsIn(text: string): { written: string; index: number }[] {
  return [...text.matchAll(PATH), ...(/[\u2e80-\ud7ff]/.test(text) ? text.matchAll(/[\w.%+/-]+/g) : [])]
    .filter(([written]) => /\.\w|\w\//.test(written))
    .map(({ 0: written, index }) => ({ written: decoded(written).replace(/\.+$|^\//g, ''), index }));
}

/** Every document that the agent gets or would be led to, by its real path. */
export function reachOf(analysis: Analysis, repository: Repository): Map<string, Route> {
  const { setup, items, place, client, sharing } = analysis;
  const { tree, root, cwd } = place;
  const routes = new Map<string, Route>();
  const queue: { route: Route; text: string }[] = [];
  const add = (written: string, hops: number, trigger?: string, triggerIn?: string, text?: string): void => {
    const path = tree.realPath(written);
    const isOpen = !routes.has(path) && isInside(root, path) && (hops === 0 || setup.canRead(path));
    const file = isOpen && repository.now(path);
    if (!file) return;
    // A file that was written for this change is meant to be followed, however deep it lies.
    const route = {
      file,
      trigger,
      triggerIn: trigger === undefined ? undefined : (triggerIn ?? path),
      hops: repository.changed.has(path) ? Math.min(hops, 1) : hops,
    };
    routes.set(path, route);
    // Teammates do not have a personal file's pointers.
    if (route.hops < MOST_HOPS && DOCUMENT.test(path) && (hops > 0 || sharing.isShared(path)))
      queue.push({ route, text: text ?? file.text });
  };
  for (const { realPath, item } of sentFiles(setup, items)) add(realPath, 0, undefined, undefined, item.text);
  for (const { load, source, choice, reason, text } of items.filter(isOffered)) {
    if (source && DOCUMENT.test(source.path))
      add(source.path, 0, choice?.description ?? (load === 'conditional' ? reason : text) ?? '');
  }
  for (const path of repository.changed)
    if (basename(path) === client.instructionFile && dirname(path) !== cwd && isInside(cwd, path))
      add(path, 1, `Work in ${setup.nameOf(dirname(path))}/`);
  for (const { route, text } of queue) {
    const { file, hops } = route;
    const earlier = repository.changed.has(file.path) ? (repository.earlier(file.path)?.text ?? '') : text;
    for (const { written, index } of pathsIn(text)) {
      const line = (): string => text.slice(startOfLine(text, index), restOfLine(text, index).end).trim();
      for (const path of unique([dirname(file.path), cwd, root]).map((folder) => resolve(folder, written))) {
        if (DOCUMENT.test(path) || repository.changed.has(path)) add(path, hops + 1, line(), file.path);
        else if (!/\.\w+$/.test(written) && repository.changed.has(file.path) && tree.kind(path) === 'folder') {
          // A folder in an old map of the code is no pointer to all that is in it.
          const isPointer = !earlier.includes(written) || !repository.before.kind(path);
          const names = tree.list(path).filter((name) => (isPointer ? DOCUMENT : /^(readme|index)\.md$/i).test(name));
          for (const name of names) add(join(path, name), hops + 1, line(), file.path);
        }
      }
    }
  }
  return routes;
}
