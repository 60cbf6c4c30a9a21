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
import { inLineEndsOf } from '../../formats/text';
import { readStored } from '../../formats/validate';
import type { ProjectFile } from '../../project/projectFile';

/** A committed file of a model's answers: a version, and lists of entries. */
export class AnswerFile<Content extends { readonly version: number }> {
  constructor(
    readonly name: string,
    private readonly schema: v.GenericSchema<unknown, Content>,
    private readonly empty: Content,
  ) {}

  pathIn(project: ProjectFile): string {
    return join(dirname(project.path), this.name);
  }

  tryRead(tree: FileTree, project: ProjectFile): Content | InputError | undefined {
    try {
      return readStored(tree, this.pathIn(project), this.schema);
    } catch (error) {
      if (error instanceof InputError) return new InputError(error.message.replace(this.pathIn(project), this.name));
      throw error;
    }
  }

  /** From the disk as it is now. A file that could not be written back is refused, before anything is spent. */
  current({ project, place }: Analysis, tree = new Disk().view()): Content {
    const path = this.pathIn(project);
    requireInside(tree, place.root, path);
    if (tree.kind(path) === 'folder') throw new InputError(`${path}: is a folder, not a file`);
    return readStored(tree, path, this.schema) ?? this.empty;
  }

  /** The answers about personal items, which stay in the user's cache. A corrupt cache reads as empty. */
  personal(host: Host, project: ProjectFile, tree = new Disk().view()): Content {
    try {
      return readStored(tree, this.personalPath(host, project), this.schema) ?? this.empty;
    } catch (error) {
      if (error instanceof InputError) return this.empty;
      throw error;
    }
  }

  storePersonal(host: Host, project: ProjectFile, content: Content): void {
    writePrivateJson(this.personalPath(host, project), content);
  }

  private personalPath(host: Host, project: ProjectFile): string {
    return join(cacheFolder(host), 'opinions', `${fingerprint(caseless(host, this.pathIn(project)))}.json`);
  }

  update(analysis: Analysis, update: (content: Content) => Content): void {
    const [tree, path] = [new Disk().view(), this.pathIn(analysis.project)];
    const before = readIfPossible(tree, path)?.text;
    const after = inLineEndsOf(before ?? '', textOf(update(this.current(analysis, tree))));
    if (after !== before) writeChanges([{ path, before, after }]);
  }
}

/** One sorted line for each entry, so that a diff shows just the verdicts that changed. */
function textOf({ version, ...lists }: { readonly version: number }): string {
  const sections = Object.entries<readonly unknown[]>(lists).map(([name, entries]) => {
    const lines = [...new Set(entries.map((entry) => `\n    ${JSON.stringify(entry)}`))].sort();
    return `  "${name}": [${lines.join(',')}\n  ]`;
  });
  return `{\n  "version": ${version},\n${sections.join(',\n')}\n}\n`;
}
