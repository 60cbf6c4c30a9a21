import * as v from 'valibot';
import { shortened } from '../../base/wording';
import type { FileTree } from '../../files/tree';
import type { ProjectFile } from '../../project/projectFile';
import type { Finding } from '../../report/finding';
import { plainLine } from '../models/replyText';
import { StoredFile } from '../models/storedFile';

/** The file is committed, so its text is trusted no more than a reply's. */
function lineOfAtMost(length: number): v.GenericSchema<string, string> {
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

export const OPINIONS = new StoredFile<Store>({
  name: '.context-rent/opinions.json',
  cache: 'opinions',
  schema: storeSchema,
  empty: { version: 1, readings: [], rivals: [], items: [] },
});

/** Where both have a verdict on an item, the personal one holds. */
export function joined(shared: Store, personal: Store): Store {
  return {
    version: 1,
    readings: [...shared.readings, ...personal.readings],
    rivals: [...shared.rivals, ...personal.rivals],
    items: [...shared.items, ...personal.items],
  };
}

export function storeFaults(tree: FileTree, project: ProjectFile): Finding[] {
  return OPINIONS.faults(tree, project, 'second opinion');
}
