import { memoByObject } from '../../base/memo';
import type { JsonObject } from '../../base/values';
import { fileOfText, type TextFile } from '../../files/tree';
import { parseFrontMatter } from '../../formats/frontMatter';

interface ClaudeFrontMatter {
  readonly present: boolean;
  /** Absent when the YAML is beyond repair: the client then loses every field. */
  readonly fields?: JsonObject;
  readonly body: string;
}

/** Claude Code ends the front matter at the first `---`, also in the middle of a line. */
export const claudeFrontMatter = memoByObject((file: TextFile): ClaudeFrontMatter => {
  const opening = /^---[^\S\n]*\n/.exec(file.text)?.[0].length;
  const closing = opening === undefined ? -1 : file.text.indexOf('---', opening);
  if (closing < 0) return { present: false, fields: {}, body: file.text };
  const standard = parseFrontMatter(file);
  const read =
    standard.block?.end === closing
      ? standard
      : parseFrontMatter(fileOfText(file.path, `${file.text.slice(0, closing)}\n---\n`));
  return { present: true, fields: read.repaired, body: file.text.slice(closing + 3).replace(/^\s*\n|^[ \t]+/, '') };
});
