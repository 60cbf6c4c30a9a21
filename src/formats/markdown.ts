import { Lexer, type Token, type Tokens } from 'marked';
import { memoByObject } from '../base/memo';
import { withinLimits } from '../base/timeLimit';
import { oneLine } from '../base/wording';
import type { TextFile } from '../files/tree';
import { frontMatterBlock } from './frontMatter';
import { lineStartsOf, type Span } from './text';

/** A top-level block. Its span covers whole lines of the file. */
export interface Block extends Span {
  readonly token: Token;
}

/** A heading with everything up to the next heading of its level or above. */
export interface Section extends Span {
  readonly title: string;
  readonly level: number;
  readonly bodyStart: number;
}

/** The blocks after the front matter, without inline parsing; `undefined` past the parsing limits. */
export const parseBlocks = memoByObject((file: TextFile): readonly Block[] | undefined => {
  const bodyStart = frontMatterBlock(file.text)?.bodyStart ?? 0;
  const body = file.text.slice(bodyStart);
  const normalised = body.replaceAll('\r\n', '\n');
  const tokens = withinLimits(body, () => new Lexer({ gfm: false }).blockTokens(normalised));
  if (!tokens) return undefined;
  const starts = lineStartsOf(body);
  const offsetOf = (line: number): number => bodyStart + (starts[line] ?? body.length);
  const blocks: Block[] = [];
  let [position, line] = [0, 0];
  const advanceTo = (target: number): void => {
    for (; position < target; position++) if (normalised[position] === '\n') line++;
  };
  for (const token of tokens) {
    // The lexer drops repeated link definitions and may pad merged blocks, so each block is found by its first line.
    const found = normalised.indexOf(token.raw.split('\n', 1)[0] ?? '', position);
    advanceTo(Math.max(found, position));
    const start = offsetOf(line);
    advanceTo(position + token.raw.trimEnd().length);
    if (token.type !== 'space') blocks.push({ token, start, end: offsetOf(line + 1) });
  }
  return blocks;
});

export const sectionsOf = memoByObject((file: TextFile): readonly Section[] => {
  const sections: { -readonly [K in keyof Section]: Section[K] }[] = [];
  const open: typeof sections = [];
  for (const { token, start, end } of parseBlocks(file) ?? []) {
    if (token.type !== 'heading') continue;
    const { depth: level, text: title } = token as Tokens.Heading;
    for (let last = open.at(-1); last && last.level >= level; last = open.at(-1)) {
      last.end = start;
      open.pop();
    }
    const section = { title, level, start, bodyStart: end, end: file.text.length };
    sections.push(section);
    open.push(section);
  }
  return sections;
});

/** The text with code blocks and code spans turned into spaces, at the same offsets. */
export function withoutCode(text: string): string {
  let fence: string | undefined;
  const blank = (code: string): string => ' '.repeat(code.length);
  return text.replace(/[^\r\n]+/g, (line) => {
    const marker = /^[ \t>]*(`{3,}(?!.*`)|~{3,})/.exec(line)?.[1];
    const wasOpen = fence !== undefined;
    if (marker && (!fence || marker.startsWith(fence))) fence = fence ? undefined : marker;
    return wasOpen || fence ? blank(line) : line.replace(/(?<!`)(`{1,3})(?!`).*?(?<!`)\1(?!`)/g, blank);
  });
}

/** Inline Markdown as words. */
export function plainText(markdown: string): string {
  return oneLine(
    markdown.replace(/!?\[([^[\]]*)\](\([^()]*\)|\[[^[\]]*\])/g, '$1').replace(/<[^<>]*>|[`*]/g, ''),
  ).trim();
}

/** As GitHub and VS Code name a heading. */
export function slugOf(title: string): string {
  return plainText(title)
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}_ -]/gu, '')
    .replaceAll(' ', '-');
}
