import { dirname, join } from 'node:path';
import type * as v from 'valibot';
import type { Analysis } from '../../analysis/analysis';
import { InputError } from '../../base/errors';
import { fingerprint } from '../../base/hash';
import { requireInside } from '../../files/confinement';
import { Disk } from '../../files/disk';
import { cacheFolder, caseless, type Host } from '../../files/host';
import { readIfPossible, type FileTree } from '../../files/tree';
import { writeChanges, writePrivateJson } from '../../files/write';
import { inLineEndsOf, startOfFile } from '../../formats/text';
import { readStored } from '../../formats/validate';
import type { ProjectFile } from '../../project/projectFile';
import type { Finding } from '../../report/finding';

interface Format<Content> {
  /** Its path from the folder of `context-rent.yaml`. Empty for a file that is only cached. */
  readonly name: string;
  /** The folder in the user's cache for what may not be committed. */
  readonly cache: string;
  readonly schema: v.GenericSchema<unknown, Content>;
  readonly empty: Content;
  readonly textOf?: (content: Content) => string;
}

/** A model's answers, as a version and lists of entries. One copy is committed, and one is the user's own. */
export class StoredFile<Content extends { readonly version: number }> {
  constructor(readonly format: Format<Content>) {}

  pathIn(project: ProjectFile): string {
    return this.format.name ? join(dirname(project.path), this.format.name) : project.path;
  }

  tryRead(tree: FileTree, project: ProjectFile): Content | InputError | undefined {
    const read = tryStored(tree, this.pathIn(project), this.format.schema);
    if (!(read instanceof InputError)) return read;
    return new InputError(read.message.replace(this.pathIn(project), this.format.name));
  }

  /** `noun` says what the file holds. */
  faults(tree: FileTree, project: ProjectFile, noun: string): Finding[] {
    const error = this.tryRead(tree, project);
    if (!(error instanceof InputError)) return [];
    const message = `The stored ${noun} cannot be read: ${error.message}.`;
    const source = startOfFile(this.pathIn(project));
    return [{ rule: 'broken-file', severity: 'error', message, subjects: [this.format.name], source }];
  }

  /** From the disk as it is now. A file that could not be written back is refused, before anything is spent. */
  current({ project, place }: Analysis, tree = new Disk().view()): Content {
    const path = this.pathIn(project);
    requireInside(tree, place.root, path);
    if (tree.kind(path) === 'folder') throw new InputError(`${path}: is a folder, not a file`);
    return readStored(tree, path, this.format.schema) ?? this.format.empty;
  }

  update(analysis: Analysis, update: (content: Content) => Content): void {
    const [tree, path] = [new Disk().view(), this.pathIn(analysis.project)];
    const { textOf = lineForEachEntry } = this.format;
    const before = readIfPossible(tree, path)?.text;
    const after = inLineEndsOf(before ?? '', textOf(update(this.current(analysis, tree))));
    if (after !== before) writeChanges([{ path, before, after }]);
  }

  /** A corrupt cache reads as empty. */
  personal(host: Host, project: ProjectFile, tree = new Disk().view()): Content {
    const read = tryStored(tree, this.personalPath(host, project), this.format.schema);
    return read && !(read instanceof InputError) ? read : this.format.empty;
  }

  storePersonal(host: Host, project: ProjectFile, content: Content): void {
    writePrivateJson(this.personalPath(host, project), content);
  }

  private personalPath(host: Host, project: ProjectFile): string {
    return join(cacheFolder(host), this.format.cache, `${fingerprint(caseless(host, this.pathIn(project)))}.json`);
  }
}

function tryStored<T>(tree: FileTree, path: string, schema: v.GenericSchema<unknown, T>): T | InputError | undefined {
  try {
    return readStored(tree, path, schema);
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
}

/** One sorted line for each entry, so that a diff shows just the verdicts that changed. */
function lineForEachEntry({ version, ...lists }: { readonly version: number }): string {
  const sections = Object.entries<readonly unknown[]>(lists).map(([name, entries]) => {
    const lines = [...new Set(entries.map((entry) => `\n    ${JSON.stringify(entry)}`))].sort();
    return `  "${name}": [${lines.join(',')}\n  ]`;
  });
  return `{\n  "version": ${version},\n${sections.join(',\n')}\n}\n`;
}
