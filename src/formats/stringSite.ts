import type { TextFile } from '../files/tree';
import type { Replacement, Span } from './text';

/** A string value where it is written, quotes included. */
export interface StringSite {
  readonly file: TextFile;
  readonly span: Span;
  /** `code` is JSON, JavaScript or Python; of joined literals, the span ends with the last one. */
  readonly syntax: 'yaml' | 'code';
  readonly value: string;
  /** Where added text goes, when that is not the end: before a docstring's argument list. */
  readonly insertAt?: number;
}

/** Adds a sentence to the end of a string, in its own quoting. The sentence is one line and holds no backslash. */
export function appendSentence(site: StringSite, sentence: string): Replacement {
  const written = site.file.text.slice(site.span.start, site.span.end).trimEnd();
  const isQuoted = site.syntax === 'code' || /^["']/.test(written);
  const quote = isQuoted ? (/("""|''')$/.exec(written)?.[0] ?? written.slice(-1)) : '';
  const closing = site.syntax === 'yaml' ? quote.slice(0, 1) : quote;
  const inside = written.slice(0, written.length - closing.length);
  const offset =
    site.insertAt ?? site.span.start + inside.replace(isQuoted ? /((?<!\\)\\n|\s){1,200}$/ : /$/, '').length;
  const before =
    site.insertAt === undefined ? site.value.trimEnd() : site.file.text.slice(site.span.start, site.insertAt);
  const added = (before === '' ? '' : /[.!?:;。！？]["')\]*`]*$/.test(before.slice(-20)) ? ' ' : '. ') + sentence;
  if (
    site.syntax === 'yaml' &&
    !isQuoted &&
    !/^[|>]/.test(written) &&
    (/: | #|[,[\]{}]/.test(added) || /^[*&!]|:$|^$/.test(written))
  ) {
    return { start: site.span.start, end: site.span.start + written.length, text: JSON.stringify(before + added) };
  }
  return { start: offset, end: offset, text: escaped(added, closing.charAt(0), site.syntax) };
}

function escaped(text: string, quote: string, syntax: StringSite['syntax']): string {
  if (quote === '') return text;
  if (quote === "'" && syntax === 'yaml') return text.replaceAll("'", "''");
  const quoted = text.replaceAll(quote, `\\${quote}`);
  return quote === '`' ? quoted.replaceAll('${', '\\${') : quoted;
}
