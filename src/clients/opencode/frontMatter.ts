import { memoByObject } from '../../base/memo';
import type { JsonObject } from '../../base/values';
import { fileOfText, type TextFile } from '../../files/tree';
import { parseFrontMatter } from '../../formats/frontMatter';

/**
 * OpenCode repairs only a colon in an unquoted value, and not after a byte order mark.
 * Invalid YAML that the repair leaves as it is has no fields; if it was rewritten in vain, the file is rejected.
 */
export const openCodeFields = memoByObject((file: TextFile): JsonObject | undefined => {
  const { block, problem, strict } = parseFrontMatter(file);
  if (!block || !problem) return strict;
  const written = file.text.slice(block.start, block.end);
  const yaml = written.replaceAll('\r\n', '\n').replace(/^(\w+):[ \t]*(?=[^\s"'])(?=.*:)/gm, '$1: |-\n  ');
  if (file.bom || yaml === written) return {};
  const retried = parseFrontMatter(fileOfText(file.path, `---\n${yaml}---\n`));
  return retried.problem ? undefined : retried.strict;
});
