import { oneLine } from '../base/wording';
import type { TextFile } from '../files/tree';
import type { Replacement, Span } from './text';

/** A string value where it is written, quotes included. */
export interface StringSite {
  readonly file: TextFile;
  readonly span: Span;
  /** `code` is JSON, JavaScript or Python; of joined literals, the span ends with the last one. `verbatim` has no escapes. */
  readonly syntax: 'yaml' | 'code' | 'verbatim';
  readonly value: string;
  /** Where added text goes, when that is not the end: before a docstring's argument list. */
  readonly insertAt?: number;
}

/** Space at the end of a literal, written plainly or as escapes. An escaped line end continues the literal. */
const TRAILING_SPACE = /(?:(?<!\\)(?:\\[nrt]|\\\r?\n|\\ |\s))+$/;
const TRAILING_CHARACTERS = 200;

/** Only inside brackets is a YAML value followed by one of these. */
const IN_FLOW = /^(?:\s|#.*\n)*[,\]}]/;

/** A list item, a table row, a heading, a code fence or a tag, which a sentence on the same line would become part of. */
const BLOCK_LINE = /^[ \t]*(?:(?:[-*+•]|\d+[.)]|#+) |\||```|~~~|<\/?\w[^>\n]*>$)/m;

/** Adds any text to the end of a string, in the string's own quoting. After a list or code, it is a new paragraph. */
export function appendSentence(site: StringSite, sentence: string): Replacement {
  const { file, span, syntax, insertAt } = site;
  const written = file.text.slice(span.start, span.end).trimEnd();
  const before = (insertAt === undefined ? site.value : file.text.slice(span.start, insertAt)).trimEnd();
  const line = oneLine(sentence).trim();
  const end = span.start + written.length;
  const at = (offset: number, text: string): Replacement => ({ start: offset, end: offset, text });
  const isApart = endsInBlock(syntax === 'verbatim' ? before.replace(/^[ \t]*(?:\*|\/\/+) ?/gm, '') : before);
  const inline = separatorAfter(before);
  if (syntax === 'verbatim') {
    const margin = /^[ \t]*(?:(?:\*|\/\/+) )?/.exec(before.slice(before.lastIndexOf('\n') + 1))?.[0] ?? '';
    // A raw string or a doc comment cannot escape what would end it.
    const inert = unescapable(withoutBraces(line), '"')
      .replaceAll('`', "'")
      .replace(/[*<>&]/g, '');
    return at(insertAt ?? span.start, (isApart ? `\n${margin.trimEnd()}\n${margin}` : inline) + inert);
  }
  if (syntax === 'yaml') {
    const added = (isApart ? '\n\n' : inline) + line;
    // A folded block needs one more line end to keep an empty line.
    if (/^[|>]/.test(written) && before !== '')
      return at(end, isApart ? `${written.startsWith('>') ? '\n' : ''}\n\n${marginOf(written)}${line}` : added);
    if (!written.startsWith('"') && (isApart || !written.startsWith("'"))) {
      const endsFlowValue = /[,[\]{}]/.test(added) && IN_FLOW.test(file.text.slice(end));
      const needsQuotes =
        isApart || before === '' || endsFlowValue || /:(?: |$)| #/.test(added) || /^[*&!]/.test(written);
      return needsQuotes ? { start: span.start, end, text: JSON.stringify(before + added) } : at(end, added);
    }
  }
  const quote = (syntax === 'code' ? /("""|''')$/.exec(written.slice(-3))?.[0] : undefined) ?? written.slice(-1);
  const mark = quote.charAt(0);
  const isRaw = syntax === 'code' && /^(?:[bf]?r[bf]?["']|String\.raw)/i.test(written);
  const inside = written.slice(0, -quote.length).slice(-TRAILING_CHARACTERS);
  const hasEscapes = !isRaw && !(syntax === 'yaml' && quote === "'");
  const kept = hasEscapes ? inside.replace(TRAILING_SPACE, '') : inside.trimEnd();
  const offset = insertAt ?? end - quote.length - (inside.length - kept.length);
  if (syntax === 'yaml' && !hasEscapes) return at(offset, inline + line.replaceAll("'", "''"));
  const isPlain = syntax === 'yaml' || (mark !== '`' && /\.(?:json[c5]?|[cm]?[jt]sx?)$/i.test(file.path));
  const text = isPlain ? line : withoutBraces(line);
  const spansLines = (quote.length > 1 || mark === '`') && written.includes('\n');
  const gap = spansLines ? `\n\n${marginOf(written)}` : isRaw ? inline : '\\n\\n';
  const quoted = isRaw ? unescapable(text, mark) : text.replaceAll('\\', '\\\\').replaceAll(mark, `\\${mark}`);
  return at(offset, (isApart ? gap : inline) + quoted);
}

function endsInBlock(text: string): boolean {
  const paragraph = text.split(/\n\s*\n/).at(-1) ?? '';
  // Indented lines under a label, such as "Args:", are a list too.
  const isUnderLabel = /^([ \t]*)\S.*:\r?\n\1[ \t]/m.test(paragraph);
  return text.includes('\n') && (isUnderLabel || BLOCK_LINE.test(paragraph) || paragraph.endsWith('```'));
}

/** The indentation that the lines after the first share. */
function marginOf(written: string): string {
  const margins = written.match(/(?<=\n)[ \t]*(?=\S)/g) ?? [''];
  return margins.reduce((least, margin) => (margin.length < least.length ? margin : least));
}

/** They could start an expression in a formatted string. */
function withoutBraces(text: string): string {
  return text.replaceAll('{', '(').replaceAll('}', ')');
}

function separatorAfter(text: string): string {
  const ending = text.slice(-20);
  if (ending === '' || /[。！？]$/.test(ending)) return '';
  if (/[.!?:;。！？：；]["')\]*`]{0,2}$/.test(ending)) return ' ';
  return /[\p{sc=Han}ぁ-ヿ]$/u.test(ending) ? '。' : '. ';
}

/** A raw literal would keep the backslash of an escape, so its own quote gives way to the other kind. */
function unescapable(text: string, quote: string): string {
  return text.replaceAll('\\', '/').replaceAll(quote, quote === '"' ? "'" : '"');
}
