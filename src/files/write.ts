import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { InputError, messageOf } from '../base/errors';
import { Disk } from './disk';
import { readIfPossible } from './tree';

/** A file's whole text before and after. `before` is absent for a new file. */
export interface FileChange {
  readonly path: string;
  readonly before?: string;
  readonly after: string;
}

/** Writes a temporary file beside `path`, by default with the permissions of the file that it will replace. */
function stage(path: string, data: string | Uint8Array, mode?: number): string {
  const temporary = join(dirname(path), `.${basename(path)}.${randomUUID()}.tmp`);
  try {
    fs.mkdirSync(dirname(path), { recursive: true });
    const existing = fs.statSync(path, { throwIfNoEntry: false });
    if (existing) fs.accessSync(path, fs.constants.W_OK);
    fs.writeFileSync(temporary, data, { mode, flush: true });
    if (existing && mode === undefined) fs.chmodSync(temporary, existing.mode);
    return temporary;
  } catch (error) {
    if (fs.existsSync(temporary)) fs.rmSync(temporary);
    throw new InputError(`${path}: cannot be written: ${messageOf(error)}`);
  }
}

/** A reader, or a second writer, sees the old file or the new one and never a part. */
export function writeAtomically(path: string, data: string | Uint8Array, mode?: number): void {
  const temporary = stage(path, data, mode);
  try {
    fs.renameSync(temporary, path);
  } catch (error) {
    fs.rmSync(temporary);
    throw new InputError(`${path}: cannot be written: ${messageOf(error)}`);
  }
}

export function writePrivately(path: string, text: string): void {
  writeAtomically(path, text, 0o600);
}

export function writePrivateJson(path: string, value: unknown): void {
  writePrivately(path, JSON.stringify(value));
}

/** Stages every change before replacing any file, and refuses them all if one file is no longer as it was read. */
export function writeChanges(changes: readonly FileChange[]): void {
  const tree = new Disk().view();
  for (const { path, before } of changes) {
    const unchanged =
      before === undefined ? tree.kind(path) === undefined : readIfPossible(tree, path)?.text === before;
    if (!unchanged) throw new InputError(`${path}: changed since the edit was planned, so nothing was written`);
  }
  // New files go first: if the process dies in between, moved text exists twice rather than nowhere.
  const ordered = changes.toSorted((a, b) => Number(a.before !== undefined) - Number(b.before !== undefined));
  const staged = new Map<string, string>();
  try {
    for (const { path, after } of ordered) {
      const target = tree.realPath(path);
      staged.set(stage(target, (readIfPossible(tree, path)?.bom ? '\ufeff' : '') + after), target);
    }
    for (const [temporary, target] of staged) fs.renameSync(temporary, target);
  } finally {
    for (const temporary of staged.keys()) fs.rmSync(temporary, { force: true });
  }
}
