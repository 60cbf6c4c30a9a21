import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { InputError, messageOf } from '../base/errors';
import { Disk } from './disk';
import { ancestors } from './paths';
import { retrying } from './retry';
import { cannotWrite, withStages } from './staging';
import { inSafeOrder } from './transfers';
import { readIfPossible, withBom, type FileTree } from './tree';

/** A file's whole text before and after. `before` is absent for a new file. */
export interface FileChange {
  readonly path: string;
  readonly before?: string;
  readonly after: string;
  /** The permissions of a new file, which the umask may narrow. An existing file keeps its own. */
  readonly mode?: number;
  /** The parts of `before` that change, where it is not written anew. */
  readonly replacements?: readonly { readonly start: number; readonly end: number; readonly text: string }[];
}

/** Writes `staged`, by default with the permissions of the file that it will replace. */
function stage(staged: string, path: string, data: string | Uint8Array, mode?: number): void {
  try {
    const existing = fs.statSync(path, { throwIfNoEntry: false });
    if (existing) fs.accessSync(path, fs.constants.W_OK);
    fs.writeFileSync(staged, data, { mode: mode ?? existing?.mode, flush: true });
    if (existing && mode === undefined) fs.chmodSync(staged, existing.mode);
  } catch (error) {
    throw cannotWrite(path, error);
  }
}

function putInPlace(staged: string, path: string, beforeEachTry?: () => void): void {
  try {
    fs.mkdirSync(dirname(path), { recursive: true });
    retrying(() => {
      beforeEachTry?.();
      fs.renameSync(staged, path);
    });
  } catch (error) {
    throw cannotWrite(path, error);
  }
}

/** A reader, or a second writer, sees the old file or the new one and never a part. */
export function writeAtomically(path: string, data: string | Uint8Array, mode?: number): void {
  withStages([path], { alone: false }, (stageOf) => {
    const staged = join(stageOf(path), '0');
    stage(staged, path, data, mode);
    putInPlace(staged, path);
  });
}

export function writePrivateJson(path: string, value: unknown): void {
  writeAtomically(path, JSON.stringify(value), 0o600);
}

/**
 * Stages every change before replacing any file, and refuses them all if one file is no longer as it was read.
 * Runs take turns, so of two that planned from the same text the second is refused.
 */
export function writeChanges(changes: readonly FileChange[]): void {
  const links = new Disk().view();
  const ordered = inSafeOrder(changes).map((change) => ({ ...change, target: links.realPath(change.path) }));
  const targets = ordered.map(({ target }) => target);
  withStages(targets, { alone: true }, (stageOf) => {
    const files = ordered.map((change, index) => ({ ...change, staged: join(stageOf(change.target), String(index)) }));
    for (const { staged, target, before, after, mode } of files) {
      const bom = readIfPossible(links, target)?.bom ? '\ufeff' : '';
      stage(staged, target, bom + after, before === undefined ? mode : undefined);
    }
    // After the slow part, since editors and agents do not wait for their turn.
    const tree = new Disk().view();
    for (const { path, before } of changes) {
      const unchanged =
        before === undefined ? tree.kind(path) === undefined : readIfPossible(tree, path)?.text === before;
      if (!unchanged)
        throw new InputError(`${path}: changed since the edit was planned, so nothing was written; try again`);
    }
    putAllInPlace(files, tree);
  });
}

interface StagedChange extends FileChange {
  readonly staged: string;
  readonly target: string;
}

/** If one file cannot be replaced, those before it go back to what `old` has read. */
function putAllInPlace(files: readonly StagedChange[], old: FileTree): void {
  const undos: (() => void)[] = [];
  try {
    for (const { path, staged, target, after } of files) {
      const original = readIfPossible(old, path);
      const newFolders = ancestors(dirname(target)).filter((folder) => !fs.existsSync(folder));
      undos.unshift(() => {
        for (const folder of newFolders) if (fs.existsSync(folder)) retrying(() => fs.rmdirSync(folder));
      });
      // The program that holds a file may be writing to it.
      putInPlace(staged, target, () => {
        if (fs.statSync(target, { throwIfNoEntry: false })?.mtimeMs !== original?.savedAt)
          throw new Error('it changed since the edit was planned');
      });
      undos.unshift(() => {
        if (readIfPossible(new Disk().view(), target)?.text !== after) throw new Error(`${target} has changed again`);
        if (!original) return retrying(() => fs.rmSync(target));
        stage(staged, target, withBom(original));
        putInPlace(staged, target);
      });
    }
  } catch (error) {
    throw new InputError(`${messageOf(error)}; ${outcomeOf(undos)}`);
  }
}

/** Stops at the first failure, so that moved text stays in its destination unless its source has it back. */
function outcomeOf(undos: readonly (() => void)[]): string {
  try {
    for (const undo of undos) undo();
    return 'nothing was changed';
  } catch (error) {
    return `some files keep the edit, since it could not be undone: ${messageOf(error)}`;
  }
}
