import { memoByObject } from '../../base/memo';
import { asObject, type JsonObject } from '../../base/values';
import { fileOfText, type TextFile } from '../../files/tree';
import { parseFrontMatter } from '../../formats/frontMatter';
import { parseYamlPart } from '../../formats/yaml';
import { frontMatterFault } from '../shared/listed';

interface ClaudeFrontMatter {
  readonly present: boolean;
  /** Absent when the YAML is beyond repair: the client then loses every field. */
  readonly fields?: JsonObject;
  readonly body: string;
}

const ONE_LINE_FIELD = /^([a-zA-Z_-]+:[ \t]+)(\S.*)$/gm;
const LEFT_ALONE = /^(".*"|'.*'|\[[^[\]*]*\])$/;
const YAML_SIGNS = [': ', ...'!#%&*>@`|[]{}'];
/** With CRLF line ends, a comment or what may be half a list ends the repair. */
const AMBIGUOUS = / #|^\[.*[^\]]$/;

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
  return {
    present: true,
    fields: read.problem ? repaired(file, file.text.slice(opening, closing)) : read.strict,
    body: file.text.slice(closing + 3).replace(/^\s*\n|^[ \t]+/, ''),
  };
});

/** Why the client gets no fields from a file; `undefined` if it does. */
export function claudeFault(file: TextFile): string | undefined {
  return frontMatterFault(file, claudeFrontMatter(file).fields ? 'repaired' : 'strict');
}

/** One fault puts every value with YAML syntax in quotes, which spoils a sound `description: >` beside it. */
function repaired(file: TextFile, yaml: string): JsonObject | undefined {
  const read = (text: string): JsonObject | undefined => {
    const spaced = text.replace(/^\t+/gm, (tabs) => '  '.repeat(tabs.length));
    const { problem, value } = parseYamlPart(file, spaced, 0, false);
    return problem ? undefined : asObject(value);
  };
  let isAmbiguous = false;
  const quoted = yaml.replace(ONE_LINE_FIELD, (line: string, key: string, written: string) => {
    const value = written.trimEnd();
    if (LEFT_ALONE.test(value) || !YAML_SIGNS.some((sign) => value.includes(sign))) return line;
    isAmbiguous ||= AMBIGUOUS.test(value);
    return key + JSON.stringify(value);
  });
  if (!yaml.includes('\r')) return read(quoted);
  return read(yaml) ?? (isAmbiguous ? undefined : read(quoted));
}
