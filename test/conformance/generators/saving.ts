import type { Random } from '../../../src/base/random';
import { json } from '../fixtures/parts';
import type { FileContent } from './draft';

type Encoding = 'plain' | 'bom' | 'crlf' | 'bomCrlf' | 'utf16';
type JsonStyle = 'strict' | 'comments' | 'trailingCommas';

export const UTF8_ENCODINGS: readonly Encoding[] = ['plain', 'plain', 'plain', 'plain', 'bom', 'crlf', 'bomCrlf'];
const ENCODINGS: readonly Encoding[] = [...UTF8_ENCODINGS, ...UTF8_ENCODINGS, 'utf16'];
const JSON_STYLES: readonly JsonStyle[] = ['strict', 'strict', 'strict', 'strict', 'comments', 'trailingCommas'];

/** Placeholders such as `%PROJECT%` are not filled in under UTF-16. */
export function encoded(text: string, encoding: Encoding): FileContent {
  if (encoding === 'utf16') return { base64: Buffer.from(`\ufeff${text}`, 'utf16le').toString('base64') };
  const lines = encoding === 'crlf' || encoding === 'bomCrlf' ? text.replaceAll('\n', '\r\n') : text;
  return encoding === 'bom' || encoding === 'bomCrlf' ? `\ufeff${lines}` : lines;
}

/** The text as one of several editors would save it. */
export function saved(random: Random, text: string, encodings = ENCODINGS): FileContent {
  return encoded(text, random.pick(encodings));
}

export function styledJson(value: unknown, style: JsonStyle): string {
  const text = `${json(value)}\n`;
  if (style === 'comments') return `// Shared by the team.\n${text.replace('\n', ' /* Keep sorted. */\n')}`;
  return style === 'trailingCommas' ? text.replace(/(?<=[^[{])\n(?= *[\]}])/g, ',\n') : text;
}

/** Narrow the styles and encodings where a client refuses to start on some. */
export function savedJson(
  random: Random,
  value: unknown,
  styles = JSON_STYLES,
  encodings = UTF8_ENCODINGS,
): FileContent {
  return saved(random, styledJson(value, random.pick(styles)), encodings);
}

/** Now and then, the path with its file name in another letter case. */
export function cased(random: Random, path: string): string {
  if (!random.chance(0.08)) return path;
  return path.replace(/[^/]+$/, (name) => random.pick([name.toLowerCase(), name.toUpperCase()]));
}

/** A file or folder name that may have an accent, a space or a capital. */
export function spelt(random: Random, word: string): string {
  return random.pick([word, word, word, word, `my-${word}`, `résumé-${word}`, `my ${word}`, `My_${word}`]);
}
