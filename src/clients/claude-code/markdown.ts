import { Lexer, type Token } from 'marked';
import { memoByObject } from '../../base/memo';
import { withinLimits } from '../../base/timeLimit';
import type { TextFile } from '../../files/tree';
import { claudeFrontMatter } from './frontMatter';

interface InstructionText {
  /** Without front matter and block comments, and trimmed. */
  readonly text: string;
  /** The `@` paths as written, in order. */
  readonly imports: readonly string[];
  /** False when the Markdown is past the parsing limits: comments stay and imports are not followed. */
  readonly parsed: boolean;
}

const COMMENT = /<!--[\s\S]*?-->/g;
const MENTION = /(?:^|\s)@((?:[^\s\\]|\\ ){1,1000})/g;

export const instructionText = memoByObject((file: TextFile): InstructionText => {
  const { body } = claudeFrontMatter(file);
  if (!body.includes('@') && !body.includes('<!--')) return { text: body.trim(), imports: [], parsed: true };
  return withinLimits(body, () => parse(body)) ?? { text: body.trim(), imports: [], parsed: false };
});

function parse(body: string): InstructionText {
  const lexer = new Lexer({ gfm: false });
  const blocks = lexer.blockTokens(body.replace(/\r\n?/g, '\n'), lexer.tokens);
  // Inline parsing is the slow part, and only text with an `@` can hold an import.
  for (const { src, tokens } of lexer.inlineQueue) if (src.includes('@')) lexer.inlineTokens(src, tokens);
  const kept = blocks.map((block) => (isComment(block) ? afterComments(block) : block.raw));
  return {
    text: (blocks.some(isComment) ? kept.join('') : body).trim(),
    imports: blocks.flatMap(importsOf),
    parsed: true,
  };
}

function isComment(token: Token): boolean {
  return token.type === 'html' && token.raw.trimStart().startsWith('<!--') && token.raw.includes('-->');
}

function afterComments(token: Token): string {
  const rest = token.raw.replace(COMMENT, '');
  return rest.trim() === '' ? '' : rest;
}

function importsOf(token: Token): string[] {
  if (isComment(token)) return mentionsIn(afterComments(token));
  const { text = '', tokens = [], items = [] } = token as { text?: string; tokens?: Token[]; items?: Token[] };
  return [...(token.type === 'text' ? mentionsIn(text) : []), ...[...tokens, ...items].flatMap(importsOf)];
}

function mentionsIn(text: string): string[] {
  const paths = [...text.matchAll(MENTION)].map(([, written = '']) =>
    (written.split('#')[0] ?? '').replaceAll('\\ ', ' '),
  );
  return paths.filter((path) => /^([\w.-]|~\/|\/.)/.test(path));
}
