import { fingerprint, sha256 } from '../base/hash';
import { memoByKey } from '../base/memo';
import { Disk, type PathObserver } from './disk';
import type { FileTree } from './tree';

type Question = keyof FileTree;

/** What was asked about a path, and the answer. Contents are kept as digests only. */
export type Look = readonly [question: Question, path: string, answer: string];

const DIGESTS: { readonly [Q in Question]: (answer: ReturnType<FileTree[Q]>, path: string) => string } = {
  kind: (kind) => kind ?? '',
  realPath: (real, path) => (real === path ? '' : real),
  // Most listings are a skill's one file, which is quicker to keep than to hash.
  list: (names) => (names.length < 2 ? names.join() : fingerprint(names)),
  read: (file) => {
    if (!file || 'problem' in file) return file?.problem ?? '';
    return [sha256(file.utf16Text ?? file.text), file.bom, file.bytes, file.validUtf8, file.savedAt].join();
  },
};

function ask<Q extends Question>(tree: FileTree, question: Q, path: string): [ReturnType<FileTree[Q]>, Look] {
  const answer = tree[question](path) as ReturnType<FileTree[Q]>;
  return [answer, [question, path, DIGESTS[question](answer, path)]];
}

/** A disk that notes every look at it, so that a later process can tell whether a result still holds. */
export class RecordingDisk extends Disk {
  readonly looks: Look[] = [];

  override view(observe?: PathObserver): FileTree {
    const tree = super.view(observe);
    const noted = <Q extends Question>(question: Q): ((path: string) => ReturnType<FileTree[Q]>) =>
      memoByKey((path: string) => {
        const [answer, look] = ask(tree, question, path);
        this.looks.push(look);
        return answer;
      });
    return { kind: noted('kind'), read: noted('read'), list: noted('list'), realPath: noted('realPath') };
  }
}

export function stillHold(looks: readonly Look[], tree: FileTree): boolean {
  return looks.every(([question, path, answer]) => ask(tree, question, path)[1][2] === answer);
}
