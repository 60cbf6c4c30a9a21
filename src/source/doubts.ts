import type { SyntaxNode } from '@lezer/common';
import { groupBy } from '../base/collections';
import { isDefinition, type Frame } from './frame';
import { childrenOf, enclosing, entriesOf, idOf, nodesOf, positionOf } from './syntax';
import type { Found, Gap } from './tools';
import { unseenToolsIn } from './unseenTools';
import { isNamed, type Value } from './values';

// Node names and words of both languages.
const LITERAL = /^(?:Object|Dictionary|Array)Expression$/;
const CALL = /^(?:Call|New)Expression$/;
const ASSIGNMENT = /^(?:AssignmentExpression|AssignStatement|UpdateStatement|DeleteStatement)$/;
const ADDS = /^(?:push|unshift|append|extend|insert|add|set)$/;
const CHANGES = /^(?:splice|pop|popitem|shift|remove|delete|clear|update|setdefault|fill|disable)$/;
const COPIES = /^(?:list|dict|tuple|sorted|reversed|enumerate|zip|next|iter|values|entries|from|freeze|concat)$/;
const ONLY_READS =
  /^(?:log|debug|info|warn\w*|error|p?print|len|str|repr|stringify|dumps?|json\w*|keys|is\w+|has\w*|includes|getattr|(?:validate|check|assert)\w*|compile|\w*[cC](?:lone|opy)|(?:add|register|bind)?_?[tT]ools?|create_\w*agent|\w*[tT]o_?[jJ]son_?[sS]chema|[A-Z]\w+)$/;
const PART = /^(?:name|description|input_?schema|args_schema|parameters)$/i;
const SCHEMA = /schema$|^parameters$/i;
const SERVER = /^(?:McpServer|FastMCP)$/i;
const REGISTERS = /\.(?:(?:register|add)?_?tool|list_tools|setRequestHandler)$/i;
const MOUNTS = /^(?:mount|import_server|add_provider)$/;
const KEEPS = /^(?:print|isinstance|resolve)$|\.(?:log|debug|info|set|add|push|append)$/;
const SDK = /^(?:@modelcontextprotocol\/|(?:fast)?mcp(?:$|[./]))/;
const DEFINES = /tool\w{0,30}\s*\(|@[\w.]{0,60}tool\b|input_?schema|["']parameters["']/i;

/** The places where code that the evaluators do not follow may change, add or hide a definition. */
export function doubtsIn(frame: Frame, found: readonly Found[]): Gap[] {
  const gaps = (nodes: readonly SyntaxNode[], why: string): Gap[] =>
    nodes.map((node) => ({ ...frame.spanOf(node), why }));
  const errors = found.length > 0 || DEFINES.test(frame.file.text) ? nodesOf(frame.node, /^⚠$/) : [];
  const error = errors.find((node) => mayHideTool(node, frame));
  return [
    ...gaps(
      error ? [error.parent?.name.endsWith('String') ? error.parent : error] : [],
      'cannot be parsed, which may hide tools',
    ),
    ...gaps(changesIn(frame, found), 'may change tools in a way that only running the code shows'),
    ...handoversIn(frame),
    ...unseenToolsIn(frame, found),
  ];
}

/** The grammars stumble over some valid code, so an error is let pass in a statement that defines nothing. */
function mayHideTool(error: SyntaxNode, frame: Frame): boolean {
  if (error.to >= frame.file.text.trimEnd().length) return true;
  const around = enclosing(
    error,
    /Statement$|^(?:Block|CatchClause|Type\w+|(?:Interface|Import|Variable)Declaration)$/,
  );
  return !around || DEFINES.test(frame.written(around)) || /description/i.test(frame.written(around));
}

function isFunction(node: SyntaxNode): boolean {
  return node.getChild('ParamList') !== null;
}

/** The last word of a name such as `a.b` or `a["b"]`. */
function wordOf(node: SyntaxNode | null | undefined, frame: Frame): string {
  return /(\w*)["'\]]*$/.exec(frame.written(node).slice(-60))?.[1] ?? '';
}

/** Those that are given by position. */
function argumentsOf(call: SyntaxNode): SyntaxNode[] {
  return entriesOf(call.getChild('ArgList')).flatMap((entry) => (entry[1]?.name === 'AssignOp' ? [] : entry.slice(-1)));
}

/** What stands in a node outside its functions. */
function outsideFunctions(node: SyntaxNode, names: RegExp): SyntaxNode[] {
  return childrenOf(node).flatMap((child) =>
    names.test(child.name) ? child : isFunction(child) ? [] : outsideFunctions(child, names),
  );
}

/** The calls and literals that make the tools, and the literals that they refer to. */
function definitionsOf(found: readonly Found[], frame: Frame): Map<string, SyntaxNode> {
  const definitions = new Map<string, SyntaxNode>();
  for (const { name, description, at } of found.filter((tool) => isNamed(tool.name))) {
    for (const span of [at, ...[name, description].map((text) => text?.kind === 'text' && text.span)]) {
      if (!span || span.file !== frame.file) continue;
      let node: SyntaxNode | null = frame.node.resolveInner(span.start, 1);
      while (
        node &&
        (node.to < span.end ||
          !/^(?:Call|New|Object|Dictionary|Array)Expression$|Statement$|Declaration$/.test(node.name))
      )
        node = node.parent;
      if (node?.name.endsWith('Expression')) definitions.set(idOf(node), node);
    }
  }
  // A map's loop also meets what is added on the way.
  for (const node of definitions.values()) {
    for (const use of outsideFunctions(node.getChild('ArgList') ?? node, /^VariableName$|^PropertyDefinition$/)) {
      if (use.name === 'PropertyDefinition' && use.nextSibling) continue;
      const origins = frame.language.originsOf(use, frame);
      for (const origin of origins) if (LITERAL.test(origin.name)) definitions.set(idOf(origin), origin);
    }
  }
  return definitions;
}

/** Tells whether an expression may be a definition, a part of one, or a list of them. */
function holderTest(definitions: ReadonlyMap<string, SyntaxNode>, frame: Frame): (node?: SyntaxNode | null) => boolean {
  const callsOf = groupBy(nodesOf(frame.node, CALL), ({ firstChild }) => frame.written(firstChild).slice(0, 100));
  const sourcesOf = (node: SyntaxNode): (SyntaxNode | null | undefined)[] => {
    const { name, parent, firstChild } = node;
    if (parent?.name === 'ParamList') {
      // A callback gets the items of its list, and a function the arguments of its calls.
      const owner = parent.parent;
      if (owner?.parent?.name === 'ArgList') return [owner.parent.prevSibling];
      const label =
        owner?.getChild('VariableDefinition') ??
        owner?.getChild('VariableName') ??
        owner?.parent?.getChild('VariableDefinition');
      return (callsOf.get(frame.written(label)) ?? []).map((call) => argumentsOf(call)[positionOf(node)]);
    }
    if (name === 'VariableName') {
      const added = ['push', 'append'].flatMap((word) => callsOf.get(`${frame.written(node)}.${word}`) ?? []);
      return [...frame.language.originsOf(node, frame), ...added.slice(0, 1).flatMap(argumentsOf)];
    }
    if (name === 'MemberExpression')
      return /^(?:name|description|length)$/.test(wordOf(node, frame)) ? [] : [firstChild];
    if (CALL.test(name)) return [firstChild, ...(COPIES.test(wordOf(firstChild, frame)) ? argumentsOf(node) : [])];
    if (isFunction(node))
      return /^(?:Block|Body)$/.test(node.lastChild?.name ?? '')
        ? outsideFunctions(node, /^ReturnStatement$/)
        : [node.lastChild];
    // The options of a request hold its tools, but much else too.
    if (name === 'Property' && wordOf(firstChild, frame) === 'tools') return [];
    if (name === 'DictionaryExpression')
      return entriesOf(node).map((entry) => (wordOf(entry[0], frame) === 'tools' ? null : entry.at(-1)));
    return /Expression$|^(?:Property|ReturnStatement)$/.test(name) ? childrenOf(node) : [];
  };
  const isList = (node: SyntaxNode): boolean => {
    if (node.name === 'MemberExpression') return definitions.size > 0 && /^_?tools$/.test(wordOf(node, frame));
    if (node.name !== 'VariableName' || !/tool/i.test(frame.written(node))) return false;
    if (!frame.language.originsOf(node, frame).some(({ parent }) => parent?.name.startsWith('Import'))) return false;
    const value = frame.valueOf(node);
    const items = value.kind === 'list' ? value.items : [value];
    return items.some((item) => 'fields' in item && item.fields.has('description'));
  };
  const known = new Map<string, boolean>();
  return function holds(node): boolean {
    if (!node) return false;
    const id = idOf(node);
    if (!known.has(id))
      known.set(id, false).set(id, definitions.has(id) || isList(node) || sourcesOf(node).some(holds));
    return known.get(id) === true;
  };
}

/** What a library exports has the library's name as its outermost receiver. */
function isOfSdk(value: Value): boolean {
  return value.kind === 'call' && (value.receiver ? isOfSdk(value.receiver) : SDK.test(value.name));
}

/** The calls that give a server to the code of another file, other than the SDK's, or that mount another on it. */
function handoversIn(frame: Frame): Gap[] {
  if (!/mcp|modelcontextprotocol/i.test(frame.file.text)) return [];
  const calls = nodesOf(frame.node, CALL);
  const callees = calls.map(({ firstChild }) => frame.written(firstChild).slice(-100));
  const names = new Set(callees.filter((name) => REGISTERS.test(name)).map((name) => name.replace(REGISTERS, '')));
  const isServer = (node?: SyntaxNode | null): boolean => {
    if (node?.name === 'ObjectExpression') return node.getChildren('Property').some((it) => isServer(it.lastChild));
    if (names.has(frame.written(node))) return true;
    // Working out every argument would open every import.
    const value = /^[\w.]*(?:server|mcp|app)$/i.test(frame.written(node)) ? frame.valueOf(node) : undefined;
    return value?.kind === 'call' && SERVER.test(value.name);
  };
  return calls.flatMap((call) => {
    const list = call.getChild('ArgList');
    const [callee, args] = [list?.prevSibling, entriesOf(list).map((entry) => entry.at(-1))];
    const word = wordOf(callee, frame);
    // A second argument of a mount is a prefix, which changes the names.
    const isHanded = MOUNTS.test(word)
      ? isServer(callee?.firstChild) && (args.length > 1 || !isServer(args[0]))
      : args.some(isServer) && !KEEPS.test(frame.written(callee)) && !isOfSdk(frame.valueOf(callee));
    if (!isHanded) return [];
    const receiver = frame.valueOf(callee);
    const into = isDefinition(receiver) ? receiver.frame.file : undefined;
    const why = 'lets code that is not counted add tools to the server';
    return into?.path === frame.file.path ? [] : { ...frame.spanOf(call), why, into };
  });
}

function changesIn(frame: Frame, found: readonly Found[]): SyntaxNode[] {
  if (found.length === 0 && !/tool/i.test(frame.file.text)) return [];
  const definitions = definitionsOf(found, frame);
  const holds = holderTest(definitions, frame);
  const makers = new Set(
    [...definitions.values()]
      .flatMap((node) => (node.name === 'CallExpression' ? frame.written(node.firstChild) : []))
      .filter((name) => !/^tool$/i.test(name)),
  );
  const isMutable = (node: SyntaxNode): boolean => holds(node) && !/text|scalar/.test(frame.valueOf(node).kind);
  const isOpenList = (node: SyntaxNode): boolean => {
    const value = frame.valueOf(node);
    return value.kind === 'list' && value.items.some(({ kind }) => kind === 'unknown');
  };
  const isFollowed = (node: SyntaxNode | null): boolean =>
    !!node && !isFunction(node) && (definitions.has(idOf(node)) || isFollowed(node.parent));
  const isChangedCopy = (node: SyntaxNode): boolean => {
    const entries = entriesOf(node).map((entry) => (entry[0]?.name === 'Property' ? childrenOf(entry[0]) : entry));
    const isSpread = ([first]: SyntaxNode[]): boolean => /^(?:\.\.\.|\*\*)$/.test(frame.written(first));
    const copied = entries.findIndex((entry) => isSpread(entry) && holds(entry.at(-1)));
    const changes = (entry: SyntaxNode[]): boolean => isSpread(entry) || PART.test(wordOf(entry[0], frame));
    return copied >= 0 && entries.slice(copied + 1).some(changes) && !isFollowed(node);
  };
  const isChange = (node: SyntaxNode): boolean => {
    if (/^(?:Object|Dictionary)Expression$/.test(node.name)) return isChangedCopy(node);
    const [first, second] = childrenOf(node);
    const isDeleted = /^del(?:ete)?$/.test(first?.name ?? '');
    if (isDeleted || ASSIGNMENT.test(node.name)) {
      const target = isDeleted ? second : first;
      if (target?.name !== 'MemberExpression')
        return node.name === 'UpdateStatement' && holds(target) && !holds(node.lastChild);
      const isPart = PART.test(wordOf(target, frame));
      if (isPart && found.length > 0 && !enclosing(node, /^(?:Block|FunctionDefinition)$/)) return true;
      return holds(target.firstChild) && (isPart || !definitions.has(idOf(node.lastChild ?? node)));
    }
    const isJoined =
      /^(?:Array|Binary)Expression$/.test(node.name) &&
      childrenOf(node).some((part) => /^(?:Spread|\*|ArithOp)$/.test(part.name));
    if (isJoined) return holds(node) && isOpenList(node);
    if (node.name !== 'CallExpression' || definitions.has(idOf(node))) return false;
    const [word, args] = [wordOf(first, frame), argumentsOf(node)];
    const receiver = first?.name === 'MemberExpression' ? first.firstChild : undefined;
    if (/^(?:remove|update|disable)_?tool$/i.test(word)) return found.length > 0;
    if (CHANGES.test(word)) return holds(receiver);
    if (ADDS.test(word) || word === 'concat')
      return (
        holds(receiver) &&
        !args.every((arg, index) => holds(arg) || (index === 0 && args.length > 1 && /^(?:set|insert)$/.test(word)))
      );
    if (args.some((arg) => arg.name === 'VariableName' && makers.has(frame.written(arg)))) return true;
    if (COPIES.test(word) || ONLY_READS.test(word) || /^(?:z|v)$/.test(frame.written(receiver))) return false;
    // A call whose result is used makes something of a schema, such as a validator, and may wrap a definition.
    const isUsed = node.parent?.name !== 'ExpressionStatement';
    const passed = args.filter((arg) =>
      /^(?:VariableName|MemberExpression)$/.test(arg.name)
        ? isMutable(arg) && !(isUsed && arg.name === 'MemberExpression' && SCHEMA.test(wordOf(arg, frame)))
        : isUsed && definitions.has(idOf(arg)) && !/tool$/i.test(word),
    );
    const origins = passed.length > 0 && first?.name === 'VariableName' ? frame.language.originsOf(first, frame) : [];
    // The body of one of the file's own functions speaks for itself.
    return passed.length > 0 && !origins.some(isFunction);
  };
  return nodesOf(
    frame.node,
    /^(?:Call|Assignment|Unary|Array|Binary|Object|Dictionary)Expression$|^(?:Assign|Update|Delete)Statement$/,
  ).filter(isChange);
}
