import { extname } from 'node:path';
import type { TextFile } from '../files/tree';
import type { Span } from '../formats/text';

/** Text in a language that has no parser here: a string, strings in a row, or a doc comment. */
export interface Passage extends Span {
  readonly value: string;
  /** `quoted` has backslash escapes, and `raw` has none. */
  readonly style: 'quoted' | 'raw' | 'comment';
}

/** One way to write text. Without a style it is only passed over, so that a quote inside it opens nothing. */
interface Form {
  readonly pattern: RegExp;
  readonly style?: Passage['style'];
  /** The file extensions that have it; all, if absent. */
  readonly only?: RegExp;
}

const SCRIPTS = /^(?:rb|php|exs?|sh|lua|dart|groovy|pl)$/;

/** The first that matches wins. The text is in the group named `text`. */
const FORMS: readonly Form[] = [
  { pattern: /(?<text>\/\/\/.*(?:\r?\n[ \t]*\/\/\/.*)*)/y, style: 'comment' },
  { pattern: /\/\*\*(?!\/)(?<text>[^]*?)\*\//y, style: 'comment' },
  { pattern: /\/\/.*|\/\*[^]*?\*\//y },
  { pattern: /#(?!\[).*/y, only: SCRIPTS },
  { pattern: /<<[<~-]?(['"]?)([A-Z_]+)\1.*\r?\n(?<text>[^]*?)\n[ \t]*\2\b/y, style: 'raw', only: SCRIPTS },
  { pattern: /r(#*)"(?<text>[^]*?)"\1/y, style: 'raw', only: /^rs$/ },
  { pattern: /`(?<text>[^`]*)`/y, style: 'raw', only: /^go$/ },
  { pattern: /@\$?"(?<text>[^"]*(?:""[^"]*)*)"/y, style: 'raw', only: /^cs$/ },
  { pattern: /("{3,})(?<text>[^]*?)\1/y, style: 'raw', only: /^(?:cs|kts?|scala)$/ },
  { pattern: /"""(?<text>[^\\]*?(?:\\[^][^\\]*?)*?)"""/y, style: 'quoted' },
  { pattern: /"(?<text>[^"\\]*(?:\\[^][^"\\]*)*)"/y, style: 'quoted', only: /^(?:rs|rb|php)$/ },
  { pattern: /"(?<text>[^"\\\n]*(?:\\[^][^"\\\n]*)*)"/y, style: 'quoted' },
  { pattern: /'(?<text>[^'\\\n]*(?:\\[^][^'\\\n]*)*)'/y, style: 'quoted', only: SCRIPTS },
  { pattern: /'(?:\\.|[^\\])'/y },
];

const OPENING = /\/[/*]|[#`'"]|@\$?"|\br#*"|<</g;
const ESCAPE = /\\(?:u\{([\da-f]{1,5})\}|u([\da-f]{4})|U(000[\da-f]{5})|x([\da-f]{2})|\r?\n\s*|([^]))/gi;
const SPACES: Readonly<Record<string, string>> = { n: '\n', r: '\r', t: '\t', s: ' ' };

export function passagesOf({ path, text }: TextFile): Passage[] {
  const extension = extname(path).slice(1).toLowerCase();
  // Some servers embed one file for each description.
  if (/^(?:md|txt)$/.test(extension)) return [{ start: 0, end: text.trimEnd().length, value: text, style: 'raw' }];
  const forms = FORMS.filter(({ only }) => only?.test(extension) ?? true);
  const passages: Passage[] = [];
  let position = 0;
  for (const { index: start } of text.matchAll(OPENING)) {
    if (start < position) continue;
    for (const { pattern, style } of forms) {
      pattern.lastIndex = start;
      const match = pattern.exec(text);
      if (!match) continue;
      position = pattern.lastIndex;
      if (style) append(passages, text, { start, end: position, style, value: decoded(match.groups?.text ?? '', style) });
      break;
    }
  }
  return passages;
}

function append(passages: Passage[], text: string, piece: Passage): void {
  const last = passages.at(-1);
  const gap = text.slice(last?.end, piece.start).trim();
  const isJoined =
    last &&
    ![last.style, piece.style].includes('comment') &&
    (/^[+.\\]?$/.test(gap) || (gap === ',' && /concat!\(\s*$/.test(text.slice(Math.max(0, last.start - 80), last.start))));
  if (isJoined) passages.splice(-1, 1, { ...piece, start: last.start, value: last.value + piece.value });
  else passages.push(piece);
}

function decoded(written: string, style: Passage['style']): string {
  if (style === 'raw') return written;
  if (style === 'quoted')
    return written.replace(ESCAPE, (_, ...groups: (string | undefined)[]) => {
      const [code, character = ''] = [groups.slice(0, 4).join(''), groups[4]];
      return code ? String.fromCodePoint(parseInt(code, 16)) : (SPACES[character] ?? character);
    });
  const lines = written.replace(/^[ \t]*(?:\/\/\/|\*)/gm, '');
  const summary = /<summary>([^]*?)<\/summary>/.exec(lines)?.[1]?.replace(/<[^<>]*>|&\w+;/g, '');
  return summary ?? lines.split(/^\s*@\w/m)[0] ?? '';
}
