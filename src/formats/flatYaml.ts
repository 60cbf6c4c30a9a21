import type { Span } from './text';

export interface FlatField {
  readonly value: string;
  readonly keySpan: Span;
  readonly valueSpan: Span;
}

const FIELD = /([a-z][\w-]{0,99})(: +)([a-z][ -~\u00a1-\u2027]*)\r?\n/iy;
const NOT_A_STRING = /^(null|true|false)$/i;
const SYNTAX = /: | #|[: ]$/;

/**
 * Reads lines of the form `key: plain words`, which is most front matter, without loading the YAML library.
 * Anything else gives `undefined`.
 */
export function flatFields(text: string, offset: number): ReadonlyMap<string, FlatField> | undefined {
  const fields = new Map<string, FlatField>();
  const pattern = new RegExp(FIELD);
  do {
    const start = offset + pattern.lastIndex;
    const [line, key = '', gap = '', value = ''] = pattern.exec(text) ?? [];
    if (!line || fields.has(key) || NOT_A_STRING.test(key) || NOT_A_STRING.test(value) || SYNTAX.test(value))
      return undefined;
    const valueStart = start + key.length + gap.length;
    fields.set(key, {
      value,
      keySpan: { start, end: start + key.length },
      valueSpan: { start: valueStart, end: valueStart + value.length },
    });
  } while (pattern.lastIndex < text.length);
  return fields;
}
