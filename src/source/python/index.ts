import type { SyntaxNode } from '@lezer/common';
import { parser } from '@lezer/python';
import { memoByObject } from '../../base/memo';
import type { TextFile } from '../../files/tree';
import type { Language } from '../modules';
import { entriesOf, nodesOf, type Reader } from '../reader';
import type { Found } from '../tools';
import { UNKNOWN, endOf, firstOf, type Value, type Written } from '../values';
import { callOf, resultOf, writtenCall } from './calls';
import { instanceOf, lineageOf } from './classes';
import { decoratorsOf, nameOf } from './definitions';
import { evaluate } from './evaluate';
import { entered, once, turnsOf } from './frames';
import { SCHEMA_KEYS, toolOfFunction } from './functions';
import { globalOf, originsOf } from './names';
import { REGISTERS, functionOf, toolOfRegistration, withNames } from './registrations';
import { loopOf } from './scopes';
import { importedSdk, sdkOf, type SdkName } from './sdks';
import { isNamed, toolOfDictionary, toolOfDictionaryAt, toolOfModel, toolOfObject, type Tool } from './shapes';
import { isClass, isFunction, itemsOf, thingOf, type Defined, type Thing } from './things';

/** The grammar knows neither `with f() as (a, b)` nor `with (f() as a, …)`. The length stays, so offsets still hold. */
const WITH_TARGET = /(?<=\)) as (?:\([\w\s,]{0,200}\)|\w+(?=[,)\r\n]))/g;

export const python: Language = {
  parse: memoByObject(({ text }: TextFile) =>
    parser.parse(text.replace(WITH_TARGET, (target) => ' '.repeat(target.length))),
  ),
  topLevel: globalOf,
  evaluate,
  originsOf,
  fileOf: (value) => (isFunction(value) || isClass(value) ? value.reader.file : undefined),
  findTools,
};
const MAKES_TOOLS =
  /(?:tool|register|from_function|declaration)\w{0,30}\(|@[\w.]{0,60}tool\b|input_?schema|["']parameters["']/i;
const TAKES_TOOLS = /agent|assistant|llm|chat|model|generate|bind_tools|ToolNode|Toolset|Toolkit/i;

function findTools(reader: Reader): Found[] {
  const all = toolsIn(reader.syntax.topNode, reader);
  const direct = all.filter(({ isInferred }) => !isInferred);
  const keysOf = ({ name, target }: Tool): string[] =>
    [name, target && nameOf(target)].flatMap((text) => (text?.kind === 'text' ? endOf(text.span) : []));
  const registered = new Set(direct.flatMap(keysOf));
  const solved = new Set(all.flatMap((tool) => (isNamed(tool) && tool.at ? endOf(tool.at) : [])));
  return all
    .filter((tool) => !tool.isInferred || !keysOf(tool).some((key) => registered.has(key)))
    .filter((tool) => isNamed(tool) || (tool.at && !(isOpen(tool.name) && solved.has(endOf(tool.at)))))
    .map((tool) => (isNamed(tool) ? tool : { ...tool, name: { kind: 'unknown' } }));
}

/** Whether a value is part of a parameter, which a caller elsewhere may fill. */
function isOpen(value: Value | undefined, depth = 0): boolean {
  const thing = thingOf(value);
  return value?.kind === 'text' || (!!thing && depth < 4 && (!!thing.isParameter || isOpen(thing.receiver, depth + 1)));
}

/** Looks at code in one frame. A loop over known items is looked at once for each. */
function toolsIn(root: SyntaxNode, reader: Reader): Tool[] {
  const found: Tool[] = [];
  root.cursor().iterate(({ name, node }) => {
    if (node.from === root.from && name === root.name) return true;
    if (/^ForStatement|Comprehension/.test(name) && makesTools(reader.written(node), reader)) {
      const over = reader.valueOf(loopOf(node).over);
      const isFollowed = isOpen(over) || itemsOf(over)?.includes(UNKNOWN) === false;
      const made = turnsOf(node, reader).flatMap((turn) => toolsIn(node, turn));
      const at = reader.spanOf(node);
      found.push(...made.map((tool) => (isFollowed || isNamed(tool) ? tool : { name: UNKNOWN, at })));
      return false;
    }
    if (name === 'CallExpression') found.push(...toolsOfCallAt(node, reader));
    else if (name === 'DictionaryExpression') found.push(...toolOfDictionaryAt(node, reader));
    else if (name === 'ClassDefinition' && /tool|description/i.test(reader.written(node))) {
      found.push(...toolOfObject(instanceOf(reader.valueOf(node)), reader));
    } else if (name === 'DecoratedStatement' && node.lastChild?.name === 'FunctionDefinition') {
      found.push(...toolsOfDecorated({ node: node.lastChild, reader }, reader));
    } else if (name === 'AssignStatement' && /tools$/i.test(reader.written(node.firstChild))) {
      const sdk = importedSdk(reader.file);
      if (sdk && node.getChild('ArrayExpression'))
        found.push(...toolsOfList(reader.valueOf(node.lastChild), sdk, reader, reader.spanOf(node)));
    }
    return true;
  });
  return found;
}

function toolsOfCallAt(node: SyntaxNode, reader: Reader): Tool[] {
  const list = node.getChild('ArgList');
  const words = entriesOf(list).flatMap(([key, sign]) => (sign?.name === 'AssignOp' ? reader.written(key) : []));
  const callee = reader.written(node.firstChild).replace(/\([^]*\)$/, '');
  // Working out every call would open every file that this one imports.
  const isLikely =
    /tool|register|declar|create_\w*agent/i.test(callee) ||
    words.some((word) => /^(?:tools|functions)$/.test(word)) ||
    (words.includes('description') && words.some((word) => SCHEMA_KEYS.includes(word))) ||
    makersIn(reader.modules.open(reader.file)).has(callee.replace(/^self\./, ''));
  if (!isLikely) return [];
  const call = writtenCall(reader.valueOf(node.firstChild), list, reader);
  const sdk = sdkOf(call) ?? (TAKES_TOOLS.test(call.name) ? (importedSdk(reader.file) ?? 'other') : undefined);
  const isAdded = /tools\.(?:append|extend)$/i.test(callee) && importedSdk(reader.file);
  const lists = sdk
    ? [firstOf(call.fields, ['tools', 'functions']), ...(TAKES_TOOLS.test(call.name) ? call.args : [])]
    : [];
  return [
    ...toolsOfCall(call, reader, reader.spanOf(node)),
    ...(sdk
      ? lists.flatMap((items) =>
          items?.kind === 'list'
            ? toolsOfList(items, sdk, reader, items === lists[0] ? reader.spanOf(node) : undefined)
            : [],
        )
      : []),
    ...(isAdded
      ? toolsOfList({ kind: 'list', items: call.args.flatMap((arg) => itemsOf(arg) ?? arg) }, isAdded, reader)
      : []),
  ];
}

/** A file's own functions that look like factories, whatever they are called. */
const makersIn = memoByObject((reader: Reader): ReadonlySet<string> => {
  const functions = nodesOf(reader.syntax, /^FunctionDefinition$/);
  const makers = functions.filter((node) => MAKES_TOOLS.test(reader.written(node.getChild('Body'))));
  return new Set(makers.map((node) => reader.written(node.getChild('VariableName'))));
});

function makesTools(code: string, reader: Reader): boolean {
  const makers = makersIn(reader.modules.open(reader.file));
  return MAKES_TOOLS.test(code) || (code.match(/\b\w+(?=\()/g) ?? []).some((name) => makers.has(name));
}

function toolsOfList(list: Value, sdk: SdkName, reader: Reader, at?: Written): Tool[] {
  return (itemsOf(list) ?? []).flatMap((item): Tool[] => {
    if (item === UNKNOWN) return [{ name: item, at }];
    if (item.kind === 'dictionary') return toolOfDictionary(item, reader);
    if (sdk === 'langchain' && isClass(item) && lineageOf(item)[1]?.name === 'BaseModel') {
      const asClass = toolsOfCall(instanceOf(item), reader);
      return asClass.length > 0 ? asClass : toolOfModel(item, sdk, new Map());
    }
    if (!isFunction(item))
      return item.kind === 'call' ? toolsOfCall(isClass(item) ? instanceOf(item) : item, reader) : [];
    const decorated = toolsOfDecorated(item, item.reader);
    if (decorated.length > 0) return decorated;
    return [{ ...toolOfFunction(item, sdk, new Map()), target: item, isInferred: true }];
  });
}

function toolsOfDecorated({ node, reader }: Pick<Defined, 'node' | 'reader'>, user: Reader): Tool[] {
  const decorators = decoratorsOf({ node, reader });
  const target = reader.valueOf(node);
  const at = reader.spanOf(node.getChild('VariableName') ?? node);
  const applied = (decorator: Value): Thing => callOf(decorator, () => ({ args: [target], fields: new Map() }));
  const made = decorators.flatMap((one) =>
    isOverride(one) ? [] : toolsOfCall(applied(one.callee ? resultOf(one) : one), user, at),
  );
  if (made.length > 0) return made;
  // A project's own decorator may only put the function on a list.
  return decorators.flatMap((one) => toolOfRegistration(applied(one), user, at));
}

/** A server's subclass that overrides `tool` still leaves the definition to the SDK. */
function isOverride({ name, receiver }: Thing): boolean {
  return /^(?:add_)?tool$/.test(name) && isClass(thingOf(receiver)?.callee) && !!sdkOf(receiver);
}

export function toolsOfCall(call: Thing, reader: Reader, at?: Written): Tool[] {
  const { callee } = call;
  if (!callee) return [];
  if (!isFunction(callee) || isOverride(call)) {
    const registered = toolOfRegistration(call, reader, at);
    return registered.length > 0 ? registered : toolOfObject(call, reader, at);
  }
  const given = [...call.args, ...call.fields.values()];
  const isWorthFollowing =
    (callee.reader.file === reader.file && given.some((value) => !isOpen(value))) ||
    given.some((value) => /text|list|dictionary|unknown/.test(value.kind) || functionOf(value));
  const body = callee.node.getChild('Body');
  const follow = (): Tool[] =>
    body && isWorthFollowing && /tool|register|description/i.test(callee.reader.written(callee.node))
      ? toolsIn(body, entered(callee, call))
      : [];
  const inside = once(`tools:${callee.node.from}`, callee.reader, follow) ?? [];
  const made = inside.filter(isNamed);
  const isPassedOn = given.some((value) => value.kind === 'call' && isOpen(value));
  const lost = !isPassedOn && inside.some((tool) => !isNamed(tool) && tool.at) ? [{ name: UNKNOWN, at }] : [];
  if (made.length > 0) return [...made, ...lost];
  const registered = REGISTERS.test(call.name) ? toolOfRegistration(withNames(call), reader, at) : [];
  const read = (registered.length > 0 ? registered : toolOfObject(withNames(call), reader)).filter(isNamed);
  return read.length > 0 ? read : lost;
}
