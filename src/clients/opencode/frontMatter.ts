import { memoByObject } from '../../base/memo';
import type { JsonObject } from '../../base/values';
import { fileOfText, type TextFile } from '../../files/tree';
import { parseFrontMatter } from '../../formats/frontMatter';

/** Absent when the YAML is beyond repair. OpenCode's only repair is for a colon in an unquoted value. */
export const openCodeFields = memoByObject((file: TextFile): JsonObject | undefined => {
  const { block, problem, strict } = parseFrontMatter(file);
  if (!block || !problem) return strict;
  // The repair does not see front matter that follows a byte order mark.
  if (file.bom) return undefined;
  const yaml = file.text.slice(block.start, block.end).replace(/^(\w+):[ \t]*(?=[^\s"'])(?=.*:)/gm, '$1: |-\n  ');
  const retried = parseFrontMatter(fileOfText(file.path, `---\n${yaml}---\n`));
  return retried.problem ? undefined : retried.strict;
});
