import type { TextFile } from '../files/tree';
import type { DataDocument } from './document';
import { tryParseJson } from './json';
import type { Span } from './text';

const FIELD = /([a-z][\w-]{0,99}): +(\S[^\t\r\n]{0,9999})\r?\n/iy;
/** It starts with a letter, and has nothing that starts a comment or a map. */
const PLAIN = /^\p{L}(?!.*(: | #|[:\s]$))/su;
const NOT_TEXT = /^(true|false|null)$/i;

/**
 * YAML in which every line is a key and a text, as nearly all front matter is; `undefined` for any other.
 * The library takes a tenth of a report for these.
 */
export function parseFlatYaml(file: TextFile, yaml: string, offset: number): DataDocument | undefined {
  const fields = new Map<string, { readonly value: string; readonly key: Span; readonly span: Span }>();
  for (FIELD.lastIndex = 0; FIELD.lastIndex < yaml.length;) {
    const start = offset + FIELD.lastIndex;
    const [line, key = '', written = ''] = FIELD.exec(yaml) ?? [];
    const value = /^".*"$/.test(written) ? tryParseJson(written) : PLAIN.test(written) && written;
    if (!line || typeof value !== 'string' || fields.has(key) || NOT_TEXT.test(key) || NOT_TEXT.test(written))
      return undefined;
    const end = start + line.trimEnd().length;
    fields.set(key, { value, key: { start, end: start + key.length }, span: { start: end - written.length, end } });
  }
  return {
    file,
    value: Object.fromEntries([...fields].map(([key, { value }]) => [key, value])),
    keySpan: ([key]) => fields.get(String(key))?.key,
    valueSpan: ([key]) => fields.get(String(key))?.span,
  };
}
