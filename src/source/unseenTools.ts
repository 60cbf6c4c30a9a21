import type { SyntaxNode } from '@lezer/common';
import { isDefinition, type Frame } from './frame';
import { childrenOf, enclosing, entriesOf, nodesOf } from './syntax';
import type { Found, Gap } from './tools';
import type { Value } from './values';

const TAKES_TOOLS = /agent|assistant|bind_?tools|ToolNode|(?:generate|stream)(?:Text)?$/i;
const RELATIVE_IMPORT = /\bfrom\s*["']?\./;
const MOST_HOPS = 8;

/** What an agent is given that becomes a tool in a package's code: a ready-made tool, or a handoff to another agent. */
export function unseenToolsIn(frame: Frame, found: readonly Found[]): Gap[] {
  const originOf = (node: SyntaxNode): SyntaxNode =>
    (/^(?:VariableName|PropertyDefinition)$/.test(node.name) && frame.language.originsOf(node, frame).at(0)) || node;
  const itemsOf = (list: SyntaxNode): SyntaxNode[] =>
    /^(?:Array|Object)Expression$/.test(list.name) ? entriesIn(list).flatMap((entry) => entry.slice(-1)) : [];
  const isRead = ({ from, to }: SyntaxNode): boolean =>
    found.some(({ at }) => at?.file === frame.file && at.start < to && from < at.end);
  const isFromPackage = (node: SyntaxNode, hops: number): boolean => {
    const origin = originOf(node);
    const statement = enclosing(origin, /^Import(?:Statement|Declaration)$/);
    if (statement) return isBare(frame.valueOf(node)) && !RELATIVE_IMPORT.test(frame.written(statement));
    if (origin.name === 'MemberExpression' && !isBare(frame.valueOf(origin))) return false;
    const head = /^(?:Call|New|Member)Expression$/.test(origin.name) && childrenOf(origin).find(isNotNew);
    return !!head && hops > 0 && !isRead(origin) && isFromPackage(head, hops - 1);
  };
  return nodesOf(frame.node, /^ArgList$/)
    .filter(({ prevSibling }) => TAKES_TOOLS.test(frame.written(prevSibling).slice(-40)))
    .flatMap(entriesIn)
    .flatMap((entry) => (entry[0]?.name === 'ObjectExpression' ? entriesIn(entry[0]) : [entry]))
    .flatMap((entry) => {
      const [key, list] = [frame.written(entry[0]), entry.slice(-1).map(originOf).at(0)];
      if (!list) return [];
      if (key === 'handoffs' && !/^(?:\[\s*\]|None)$/.test(frame.written(list)))
        return { ...frame.spanOf(list), why: 'has handoffs, which are sent as tools' };
      const items = /^\w*tools$/i.test(key) ? itemsOf(list).filter((item) => isFromPackage(item, MOST_HOPS)) : [];
      return items.map((item) => ({ ...frame.spanOf(item), why: 'takes a tool that an installed package makes' }));
    });
}

/** What the project defines has a body, or the arguments that it was made with. */
function isBare(value: Value): boolean {
  return value.kind === 'call' && value.args.length + value.fields.size === 0 && !isDefinition(value);
}

const isNotNew = ({ name }: SyntaxNode): boolean => name !== 'new';

/** Each argument, item or property, with its key first and its value last. */
function entriesIn(list: SyntaxNode): SyntaxNode[][] {
  return entriesOf(list).map((entry) => (entry[0]?.name === 'Property' ? childrenOf(entry[0]) : entry));
}
