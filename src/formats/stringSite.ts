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

/** Space at the end of a literal, written plainly or as escapes. An escaped line end continues the literal. */
const TRAILING_SPACE = /(?:(?<!\\)(?:\\[nrt]|\\\r?\n|\\ |\s))+$/;
const TRAILING_CHARACTERS = 200;

/** Adds a sentence to the end of a string, in its own quoting. The sentence is one line and holds no backslash. */
export function appendSentence(site: StringSite, sentence: string): Replacement {
  const { file, span, syntax, insertAt } = site;
  const written = file.text.slice(span.start, span.end).trimEnd();
  const before = (insertAt === undefined ? site.value : file.text.slice(span.start, insertAt)).trimEnd();
  const added = separatorAfter(before) + sentence;
  const end = span.start + written.length;
  if (syntax === 'yaml' && !/^["']/.test(written)) {
    const fitsAsItIs = /^[|>]/.test(written) || !(/: | #|[,[\]{}]/.test(added) || /^[*&!]/.test(written));
    return fitsAsItIs && before !== ''
      ? { start: end, end, text: added }
      : { start: span.start, end, text: JSON.stringify(before + added) };
  }
  const quote = (syntax === 'code' ? /("""|''')$/.exec(written.slice(-3))?.[0] : undefined) ?? written.slice(-1);
  const isRaw = syntax === 'code' && /^(?:[bf]?r[bf]?["']|String\.raw)/i.test(written);
  const inside = written.slice(0, -quote.length).slice(-TRAILING_CHARACTERS);
  const hasEscapes = !isRaw && !(syntax === 'yaml' && quote === "'");
  const kept = hasEscapes ? inside.replace(TRAILING_SPACE, '') : inside.trimEnd();
  const offset = insertAt ?? end - quote.length - (inside.length - kept.length);
  return {
    start: offset,
    end: offset,
    text: isRaw ? unescapable(added, quote) : escaped(added, quote.charAt(0), syntax),
  };
}

function separatorAfter(text: string): string {
  const ending = text.slice(-20);
  if (ending === '' || /[。！？]$/.test(ending)) return '';
  if (/[.!?:;。！？：；]["')\]*`]{0,2}$/.test(ending)) return ' ';
  return /[\p{sc=Han}ぁ-ヿ]$/u.test(ending) ? '。' : '. ';
}

/** A raw literal would keep the backslash of an escape, so its own quote gives way to the other kind. */
function unescapable(text: string, quote: string): string {
  return text.replaceAll(quote, quote.startsWith('"') ? "'" : '"');
}

function escaped(text: string, quote: string, syntax: StringSite['syntax']): string {
  if (quote === "'" && syntax === 'yaml') return text.replaceAll("'", "''");
  const quoted = text.replaceAll(quote, `\\${quote}`);
  return quote === '`' ? quoted.replaceAll('${', '\\${') : quoted;
}
