import { UNKNOWN, type Text, type Value, type Written } from './values';

const MOST_PARTS = 2_000;
export const LONGEST_TEXT = 1_000_000;

export function literal(value: string, span: Written, extensible = false): Text {
  return { kind: 'text', value, span, parts: [endOf(span)], extensible };
}

export function endOf({ file, end }: Written): string {
  return `${file.path}:${end}`;
}

/** A value as it reads inside a text. */
export function asText(value: Value, at: Written): Value {
  if (value.kind === 'scalar') return literal(value.word ?? String(value.value), at);
  return value.kind === 'text' ? value : UNKNOWN;
}

/** Pieces in a row. When the last is a constant written elsewhere, that is where the text can grow. */
export function joined(pieces: readonly Value[], within?: Written, separator = ''): Value {
  const texts = pieces.filter((piece) => piece.kind === 'text');
  const last = texts.at(-1);
  if (!last) return UNKNOWN;
  const value = texts.map((text) => text.value).join(separator);
  const parts = texts.flatMap((text) => text.parts);
  if (parts.length > MOST_PARTS || value.length > LONGEST_TEXT) return UNKNOWN;
  const isInside = last.span.file === within?.file && last.span.start >= within.start && last.span.end <= within.end;
  return {
    ...last,
    value,
    parts,
    partial: texts.length < pieces.length || texts.some(({ partial }) => partial),
    extensible: last.extensible && last === pieces.at(-1),
    span: isInside ? { ...within, end: last.span.end } : last.span,
  };
}

export function dedented(text: string): string {
  const [first = '', ...rest] = text.split('\n');
  const margin = rest.reduce((least, line) => (line.trim() ? Math.min(least, line.search(/\S/)) : least), Infinity);
  return [first, ...rest.map((line) => line.slice(margin))].join('\n').trim();
}

const ESCAPE = /\\(?:u\{([\da-f]{1,5})\}|u([\da-f]{4})|x([\da-f]{2})|U(000[\da-f]{5})|([^]))/gi;
const CONTROLS: Readonly<Record<string, string>> = { n: '\n', r: '\r', t: '\t', '\n': '' };

/** Python keeps the backslash of an escape that it does not know. */
export function unescaped(written: string, unknownEscape: 'keep' | 'drop'): string {
  return written.replace(ESCAPE, (whole: string, ...groups: (string | undefined)[]) => {
    const character = groups[4];
    if (character === undefined) return String.fromCodePoint(parseInt(groups.slice(0, 4).join(''), 16));
    return CONTROLS[character] ?? (unknownEscape === 'drop' || `\\'"`.includes(character) ? character : whole);
  });
}
