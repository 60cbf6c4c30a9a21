import { Tree, type SyntaxNodeRef } from '@lezer/common';
import { parser, type BlockParser, type InlineParser, type NodeSpec } from '@lezer/markdown';
import { memoByObject } from '../base/memo';
import { couldExhaustStack, withinLimits } from '../base/timeLimit';
import type { TextFile } from '../files/tree';
import { frontMatterBlock } from './frontMatter';
import { replaceSpans, startOfLine } from './text';

/** Even the worst text of this length takes less than the limit, and timing a parse costs more than most parses. */
const ALWAYS_QUICK_CHARACTERS = 50_000;

const BRACKET = ']'.charCodeAt(0);
const UNCLOSED = /^\]\([^)]{1000}/;
/** What lies between these is not Markdown. */
const VERBATIM = [
  [/^<!--/, /-->/],
  [/^<(pre|script)(\s|>|$)/i, /<\/(pre|script)>/i],
] as const;
export const LONE_TAG = /^<(\/?)([a-z][\w:.-]*)(?:\s[^<>]*)?>\s*$/i;

/** Authors write Markdown between tags and indent it, and a model reads it so. CommonMark would take it for HTML or code. */
const BLOCKS: BlockParser[] = [
  {
    name: 'HTMLBlock',
    parse(context, line): boolean {
      const [start, text] = [context.lineStart + line.pos, line.text.slice(line.pos)];
      const closing = VERBATIM.find(([opening]) => opening.test(text))?.[1];
      if (!closing && !standsAlone(text)) return false;
      while (closing && !closing.test(line.text) && context.nextLine());
      const inline = closing ? [] : context.parser.parseInline(text, start);
      context.addElement(context.elt('HTMLBlock', start, context.lineStart + line.text.length, inline));
      context.nextLine();
      return true;
    },
    endLeaf: (_, { text, pos }) => standsAlone(text.slice(pos)) || /^\s*\d{1,9}[.)] /.test(text),
  },
  {
    name: 'IndentedCode',
    parse(context, line): false | null {
      if (line.indent < line.baseIndent + 4) return false;
      context.startComposite('Indented', line.pos);
      line.moveBaseColumn(line.baseIndent + 4);
      return null;
    },
  },
];

const INDENTED: NodeSpec = {
  name: 'Indented',
  composite(_, line) {
    const continues = line.next < 0 || line.indent >= line.baseIndent + 4;
    if (continues) line.moveBaseColumn(line.baseIndent + 4);
    return continues;
  },
};

/** The library would search the rest of the paragraph for the end of each such link. */
const UNCLOSED_LINK: InlineParser = {
  name: 'UnclosedLink',
  before: 'LinkEnd',
  parse: (context, next, at) => (next === BRACKET && UNCLOSED.test(context.slice(at, at + 1002)) ? at + 1 : -1),
};

const reader = parser.configure({
  defineNodes: [INDENTED],
  parseBlock: BLOCKS,
  parseInline: [UNCLOSED_LINK],
  remove: ['Entity', 'HTMLTag', 'Emphasis', 'HardBreak'],
});

/** A tag or a table's row. */
function standsAlone(line: string): boolean {
  return line.startsWith('|') || LONE_TAG.test(line);
}

export function followsBlankLine(text: string, { from }: SyntaxNodeRef): boolean {
  const start = startOfLine(text, from);
  return text.slice(startOfLine(text, Math.max(0, start - 1)), start).trim() === '';
}

function parse(text: string): Tree {
  const tree = reader.parse(text);
  const last = tree.topNode.lastChild;
  const [opening, closing] = last?.name === 'FencedCode' ? last.getChildren('CodeMark') : [];
  if (!opening || closing || followsBlankLine(text, opening)) return tree;
  // A stray fence within a block must not hide the rest of the file.
  const { from: start, to: end } = opening;
  return reader.parse(replaceSpans(text, [{ start, end, text: '.'.repeat(end - start) }]));
}

/** The text after the front matter, at the file's own offsets. It is empty past the parsing limits. */
export const treeOf = memoByObject(({ text }: TextFile): Tree => {
  const start = frontMatterBlock(text)?.bodyStart ?? 0;
  const body = '\n'.repeat(start) + text.slice(start).replace(/^\ufeff|\r/g, ' ');
  if (body.length < ALWAYS_QUICK_CHARACTERS && !couldExhaustStack(body)) return parse(body);
  return withinLimits(body, () => parse(body)) ?? Tree.empty;
});
