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

/** Adds any text to the end of a string as one line, in the string's own quoting. */
export function appendSentence(site: StringSite, sentence: string): Replacement {
  const { file, span, syntax, insertAt } = site;
  const written = file.text.slice(span.start, span.end).trimEnd();
  const before = (insertAt === undefined ? site.value : file.text.slice(span.start, insertAt)).trimEnd();
  const added = separatorAfter(before) + inert(sentence, syntax);
  const end = span.start + written.length;
  if (syntax === 'verbatim') return { start: insertAt ?? span.start, end: insertAt ?? span.start, text: added };
  if (syntax === 'yaml' && !/^["']/.test(written)) {
    const endsFlowValue = /[,[\]{}]/.test(added) && IN_FLOW.test(file.text.slice(end));
    const fitsAsItIs = /^[|>]/.test(written) || !(endsFlowValue || /:(?: |$)| #/.test(added) || /^[*&!]/.test(written));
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
    text: isRaw ? unescapable(added, quote.charAt(0)) : escaped(added, quote.charAt(0), syntax),
  };
}

/** Without what could start an escape, or an expression in a formatted string. */
function inert(sentence: string, syntax: StringSite['syntax']): string {
  const line = oneLine(sentence).trim().replaceAll('\\', '/');
  if (syntax === 'yaml') return line;
  const plain = line.replaceAll('{', '(').replaceAll('}', ')');
  // A raw string or a doc comment cannot escape what would end it.
  return syntax === 'code' ? plain : plain.replace(/["`]/g, "'").replace(/[*<>&]/g, '');
}

const [CASES, NAME] = ['\uE000', '\uE001'];

/** What `appendSentence` writes, as an editor snippet with a tab stop for the cases and a choice of the names. */
export function snippetOf(
  site: StringSite,
  sentenceOf: (cases: string, name?: string) => string,
  blank: string,
  names: readonly string[],
): string {
  const written = (name?: string): string => appendSentence(site, sentenceOf(CASES, name)).text;
  const frame = written(names.length > 0 ? NAME : undefined);
  const at = frame.lastIndexOf(NAME);
  const [head, tail] = [frame.slice(0, at), frame.slice(at + 1)];
  // A name that changes the string's quoting cannot be swapped in.
  const options = names
    .map(written)
    .filter((text) => text.startsWith(head) && text.endsWith(tail))
    .map((text) => text.slice(head.length, text.length - tail.length));
  const literal = (text: string): string => text.replace(/[$}\\]/g, '\\$&');
  const choice =
    options.length > 1
      ? `\${2|${options.map((name) => name.replace(/[,|\\]/g, '\\$&')).join()}|}`
      : `\${2:${literal(options[0] ?? blank)}}`;
  const replaceLast = (text: string, mark: string, stop: string): string =>
    text.replace(new RegExp(`${mark}(?=[^${mark}]*$)`), () => stop);
  const withCases = replaceLast(literal(frame), CASES, `\${1:${blank}}`);
  return names.length > 0 ? replaceLast(withCases, NAME, choice) : withCases;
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
  return text.replaceAll(quote, `\\${quote}`);
}
