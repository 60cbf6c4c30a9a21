import { fileOfText } from '../../files/tree';
import { appendSentence, type StringSite } from '../../formats/stringSite';
import type { Replacement } from '../../formats/text';

const OPENING = /^[a-z]{0,2}("""|'''|["'`])/i;
const LITERAL = /[a-z]{0,2}("""|'''|["'`])(?:\\[^]|[^\\])*?\1/gi;

/** The part of a string that a rewrite replaces. A docstring keeps its argument list. */
export function rewrittenPart({ file, span, value, insertAt }: StringSite): string {
  return insertAt === undefined ? value : file.text.slice(span.start, insertAt).replace(OPENING, '');
}

/** Gives a string a new text of one line, in its own quoting. Nothing, where comments or code lie between its pieces. */
export function rewriteString({ file, span, syntax, insertAt }: StringSite, text: string): Replacement | undefined {
  const written = file.text.slice(span.start, span.end).trimEnd();
  const [start, end] = [span.start, span.start + written.length];
  if (syntax === 'yaml') {
    const header = /^[|>].*\r?\n\s*/.exec(written)?.[0];
    return header ? { start: start + header.length, end, text } : { start, end, text: JSON.stringify(text) };
  }
  const [opening, quote] = OPENING.exec(written) ?? [];
  if (!opening || !quote || !/^[\s+]*$/.test(written.replace(LITERAL, ''))) return undefined;
  const empty = fileOfText(file.path, opening + quote);
  const site = { file: empty, span: { start: 0, end: empty.text.length }, syntax, value: '' };
  const closing = insertAt === undefined ? quote : '';
  return { start: start + opening.length, end: insertAt ?? end, text: appendSentence(site, text).text + closing };
}
