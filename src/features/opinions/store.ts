import { dirname, join } from 'node:path';
import * as v from 'valibot';
import type { Analysis } from '../../analysis/analysis';
import { InputError } from '../../base/errors';
import { shortened } from '../../base/wording';
import { requireInside } from '../../files/confinement';
import { Disk } from '../../files/disk';
import { readIfPossible, type FileTree } from '../../files/tree';
import { writeChanges } from '../../files/write';
import { inLineEndsOf, startOfFile } from '../../formats/text';
import { readStored } from '../../formats/validate';
import type { ProjectFile } from '../../project/projectFile';
import type { Finding } from '../../report/finding';
import { plainLine } from '../models/replyText';

export const STORE_FILE = '.context-rent/opinions.json';

/** The file is committed, so its text is trusted no more than a reply's. */
export function lineOfAtMost(length: number): v.GenericSchema<string, string> {
  return v.pipe(
    v.string(),
    v.transform((text) => shortened(plainLine(text), length)),
  );
}

export const judgeSchema = lineOfAtMost(80);
export const reasonSchema = lineOfAtMost(200);

const storeSchema = v.object({
  version: v.literal(1),
  /** Keys, parted by spaces. Each of `asked` was compared with the others, and with each of `context`. */
  readings: v.array(v.object({ asked: v.string(), context: v.string() })),
  rivals: v.array(
    v.object({ a: v.string(), b: v.string(), same: v.boolean(), reason: reasonSchema, judge: judgeSchema }),
  ),
  items: v.array(
    v.object({
      /** For whoever reads the diff. */
      name: v.string(),
      key: v.string(),
      saysWhenNot: v.boolean(),
      sentence: v.optional(v.string()),
      /** The siblings that the sentence names. It holds only while they exist. */
      names: v.optional(v.array(v.string())),
      judge: judgeSchema,
    }),
  ),
});

export type Store = v.InferOutput<typeof storeSchema>;

const EMPTY: Store = { version: 1, readings: [], rivals: [], items: [] };

function storePath(project: ProjectFile): string {
  return join(dirname(project.path), STORE_FILE);
}

export function tryReadStore(tree: FileTree, project: ProjectFile): Store | InputError | undefined {
  try {
    return readStored(tree, storePath(project), storeSchema);
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
}

export function storeFaults(tree: FileTree, project: ProjectFile): Finding[] {
  const [path, error] = [storePath(project), tryReadStore(tree, project)];
  if (!(error instanceof InputError)) return [];
  const message = `The stored second opinion cannot be read: ${error.message.replace(path, STORE_FILE)}.`;
  return [{ rule: 'broken-file', severity: 'error', message, subjects: [STORE_FILE], source: startOfFile(path) }];
}

/** From the disk as it is now. A store that could not be written back is refused, before anything is spent. */
export function currentStore({ project, place }: Analysis, tree = new Disk().view()): Store {
  const path = storePath(project);
  requireInside(tree, place.root, path);
  if (tree.kind(path) === 'folder') throw new InputError(`${path}: is a folder, not a file`);
  return readStored(tree, path, storeSchema) ?? EMPTY;
}

export function updateStore(analysis: Analysis, update: (store: Store) => Store): void {
  const [tree, path] = [new Disk().view(), storePath(analysis.project)];
  const before = readIfPossible(tree, path)?.text;
  const after = inLineEndsOf(before ?? '', textOf(update(currentStore(analysis, tree))));
  if (after !== before) writeChanges([{ path, before, after }]);
}

/** One sorted line for each entry, so that a diff shows just the verdicts that changed. */
function textOf({ version, ...lists }: Store): string {
  const sections = Object.entries(lists).map(([name, entries]) => {
    const lines = [...new Set(entries.map((entry) => `\n    ${JSON.stringify(entry)}`))].sort();
    return `  "${name}": [${lines.join(',')}\n  ]`;
  });
  return `{\n  "version": ${version},\n${sections.join(',\n')}\n}\n`;
}
