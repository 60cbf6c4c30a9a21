import { parser } from '@lezer/python';
import type { SyntaxNode } from '@lezer/common';
import { memoByObject } from '../../base/memo';
import { spend } from '../../base/timeLimit';
import type { TextFile } from '../../files/tree';
import type { Frame, Language } from '../frame';
import { entriesOf, nodesOf } from '../syntax';
import { endOf } from '../texts';
import type { Found } from '../tools';
import { UNKNOWN, firstOf, listOf, type Value, type Written } from '../values';
import { resultOf } from './builtins';
import { entered, turnsOf, writtenCall } from './calls';
import { decoratorsOf, lineageOf } from './classes';
import { itemsOf, nameOf } from './definitions';
import { evaluate } from './evaluate';
import { SCHEMA_KEYS, toolOfFunction } from './functions';
import { globalOf, originsOf } from './names';
import { REGISTERS, functionOf, toolOfRegistration, withNames } from './registrations';
import { LOOP, loopOf } from './scopes';
import { importedSdk, sdkOf, type SdkName } from './sdks';
import { hasName, toolOfDictionary, toolOfDictionaryAt, toolOfModel, toolOfObject, type Tool } from './shapes';
import { callOf, instanceOf, isClass, isFunction, thingOf, type Defined, type Thing } from './things';

/** The grammar knows neither `with f() as (a, b)` nor `with (f() as a, …)`. The length stays, so offsets still hold. */
const WITH_TARGET = /(?<=\)) as (?:\([\w\s,]{0,200}\)|\w+(?=[,)\r\n]))/g;

export const python: Language = {
  parse: memoByObject(({ text }: TextFile) =>
    parser.parse(text.replace(WITH_TARGET, (target) => ' '.repeat(target.length))),
  ),
  mostImported: 600_000,
  topLevel: globalOf,
  evaluate,
  originsOf,
  mayHoldTools: () => true,
  findTools,
};
const MAKES_TOOLS =
  /(?:tool|register|from_function|declaration)\w{0,30}\(|@[\w.]{0,60}tool\b|input_?schema|["']parameters["']/i;
const TAKES_TOOLS = /agent|assistant|llm|chat|model|generate|bind_tools|ToolNode|Toolset|Toolkit/i;

function findTools(frame: Frame): Found[] {
  const all = toolsIn(frame.top.node, frame);
  const direct = all.filter(({ isInferred }) => !isInferred);
  const keysOf = ({ name, target }: Tool): string[] =>
    [name, target && nameOf(target)].flatMap((text) => (text?.kind === 'text' ? endOf(text.span) : []));
  const registered = new Set(direct.flatMap(keysOf));
  const solved = new Set(all.flatMap((tool) => (hasName(tool) && tool.at ? endOf(tool.at) : [])));
  return all
    .filter((tool) => !tool.isInferred || !keysOf(tool).some((key) => registered.has(key)))
    .filter((tool) => hasName(tool) || (tool.at && !(isUnfilled(tool.name) && solved.has(endOf(tool.at)))))
    .map((tool) => (hasName(tool) ? tool : { ...tool, name: { kind: 'unknown' } }));
}

/** Whether a value is part of a parameter, which a caller elsewhere may fill. */
function isUnfilled(value: Value | undefined, depth = 0): boolean {
  const thing = thingOf(value);
  return (
    value?.kind === 'text' || (!!thing && depth < 4 && (!!thing.isParameter || isUnfilled(thing.receiver, depth + 1)))
  );
}

/** Looks at code in one frame. A loop over known items is looked at once for each. */
function toolsIn(root: SyntaxNode, frame: Frame): Tool[] {
  const found: Tool[] = [];
  root.cursor().iterate(({ name, node }) => {
    spend(1);
    if (node.from === root.from && name === root.name) return true;
    if (LOOP.test(name) && makesTools(frame.written(node), frame)) {
      const over = frame.valueOf(loopOf(node).over);
      const isFollowed = isUnfilled(over) || itemsOf(over)?.includes(UNKNOWN) === false;
      const made = turnsOf(node, frame).flatMap((turn) => toolsIn(node, turn));
      const at = frame.spanOf(node);
      found.push(...made.map((tool) => (isFollowed || hasName(tool) ? tool : { name: UNKNOWN, at })));
      return false;
    }
    if (name === 'CallExpression') found.push(...toolsOfCallAt(node, frame));
    else if (name === 'DictionaryExpression') found.push(...toolOfDictionaryAt(node, frame));
    else if (name === 'ClassDefinition' && /tool|description/i.test(frame.written(node))) {
      found.push(...toolOfObject(instanceOf(frame.valueOf(node)), frame));
    } else if (name === 'DecoratedStatement' && node.lastChild?.name === 'FunctionDefinition') {
      found.push(...toolsOfDecorated({ node: node.lastChild, frame }, frame));
    } else if (name === 'AssignStatement' && /tools$/i.test(frame.written(node.firstChild))) {
      const sdk = importedSdk(frame.file);
      if (sdk && node.getChild('ArrayExpression'))
        found.push(...toolsOfList(frame.valueOf(node.lastChild), sdk, frame, frame.spanOf(node)));
    }
    return true;
  });
  return found;
}

function toolsOfCallAt(node: SyntaxNode, frame: Frame): Tool[] {
  const list = node.getChild('ArgList');
  const words = entriesOf(list).flatMap(([key, sign]) => (sign?.name === 'AssignOp' ? frame.written(key) : []));
  const callee = frame.written(node.firstChild).replace(/\([^]*\)$/, '');
  // Working out every call would open every file that this one imports.
  const isLikely =
    /tool|register|declar|create_\w*agent/i.test(callee) ||
    words.some((word) => /^(?:tools|functions)$/.test(word)) ||
    (words.includes('description') && words.some((word) => SCHEMA_KEYS.includes(word))) ||
    makersIn(frame.top).has(callee.replace(/^self\./, ''));
  if (!isLikely) return [];
  const call = writtenCall(frame.valueOf(node.firstChild), list, frame);
  const sdk = sdkOf(call) ?? (TAKES_TOOLS.test(call.name) ? (importedSdk(frame.file) ?? 'other') : undefined);
  const isAdded = /tools\.(?:append|extend)$/i.test(callee) && importedSdk(frame.file);
  const at = frame.spanOf(node);
  const found = toolsOfCall(call, frame, at);
  if (sdk) {
    const given = firstOf(call.fields, ['tools', 'functions']);
    for (const list of [given, ...(TAKES_TOOLS.test(call.name) ? call.args : [])])
      if (list?.kind === 'list') found.push(...toolsOfList(list, sdk, frame, list === given ? at : undefined));
  }
  if (isAdded) found.push(...toolsOfList(listOf(call.args.flatMap((arg) => itemsOf(arg) ?? arg)), isAdded, frame));
  return found;
}

/** A file's own functions that look like factories, whatever they are called. */
const makersIn = memoByObject((frame: Frame): ReadonlySet<string> => {
  const functions = nodesOf(frame.top.node, /^FunctionDefinition$/);
  const makers = functions.filter((node) => MAKES_TOOLS.test(frame.written(node.getChild('Body'))));
  return new Set(makers.map((node) => frame.written(node.getChild('VariableName'))));
});

function makesTools(code: string, frame: Frame): boolean {
  const makers = makersIn(frame.top);
  return MAKES_TOOLS.test(code) || (code.match(/\b\w+(?=\()/g) ?? []).some((name) => makers.has(name));
}

function toolsOfList(list: Value, sdk: SdkName, frame: Frame, at?: Written): Tool[] {
  return (itemsOf(list) ?? []).flatMap((item): Tool[] => {
    if (item === UNKNOWN) return [{ name: item, at }];
    if (item.kind === 'dictionary') return toolOfDictionary(item, frame);
    if (sdk === 'langchain' && isClass(item) && lineageOf(item)[1]?.name === 'BaseModel') {
      const asClass = toolsOfCall(instanceOf(item), frame);
      return asClass.length > 0 ? asClass : toolOfModel(item, sdk, new Map());
    }
    if (!isFunction(item))
      return item.kind === 'call' ? toolsOfCall(isClass(item) ? instanceOf(item) : item, frame) : [];
    const decorated = toolsOfDecorated(item, item.frame);
    if (decorated.length > 0) return decorated;
    return [{ ...toolOfFunction(item, sdk, new Map()), target: item, isInferred: true }];
  });
}

function toolsOfDecorated({ node, frame }: Pick<Defined, 'node' | 'frame'>, user: Frame): Tool[] {
  const decorators = decoratorsOf({ node, frame });
  const target = frame.valueOf(node);
  const at = frame.spanOf(node.getChild('VariableName') ?? node);
  const applied = (decorator: Value): Thing => callOf(decorator, () => ({ args: [target], fields: new Map() }));
  const made = decorators.flatMap((one) =>
    isOverride(one) ? [] : toolsOfCall(applied(one.callee ? resultOf(one) : one), user, at),
  );
  if (made.length > 0) return made;
  // A project's own decorator may only put the function on a list.
  return decorators.flatMap((one) => toolOfRegistration(applied(one), user, isTool, at));
}

/** A server's subclass that overrides `tool` still leaves the definition to the SDK. */
function isOverride({ name, receiver }: Thing): boolean {
  return /^(?:add_)?tool$/.test(name) && isClass(thingOf(receiver)?.callee) && !!sdkOf(receiver);
}

const isTool = (call: Thing, frame: Frame): boolean => toolsOfCall(call, frame).length > 0;

function toolsOfCall(call: Thing, frame: Frame, at?: Written): Tool[] {
  const { callee } = call;
  if (!callee) return [];
  if (!isFunction(callee) || isOverride(call)) {
    const registered = toolOfRegistration(call, frame, isTool, at);
    return registered.length > 0 ? registered : toolOfObject(call, frame, at);
  }
  const given = [...call.args, ...call.fields.values()];
  const isWorthFollowing =
    (callee.frame.file === frame.file && given.some((value) => !isUnfilled(value))) ||
    given.some((value) => /text|list|dictionary|unknown/.test(value.kind) || functionOf(value));
  const body = callee.node.getChild('Body');
  const follow = (): Tool[] =>
    body && isWorthFollowing && /tool|register|description/i.test(callee.frame.written(callee.node))
      ? toolsIn(body, entered(callee, call))
      : [];
  const inside = callee.frame.nested(`tools:${callee.node.from}`, follow) ?? [];
  const made = inside.filter(hasName);
  const isPassedOn = given.some((value) => value.kind === 'call' && isUnfilled(value));
  const lost = !isPassedOn && inside.some((tool) => !hasName(tool) && tool.at) ? [{ name: UNKNOWN, at }] : [];
  if (made.length > 0) return [...made, ...lost];
  const registered = REGISTERS.test(call.name) ? toolOfRegistration(withNames(call), frame, isTool, at) : [];
  const read = (registered.length > 0 ? registered : toolOfObject(withNames(call), frame)).filter(hasName);
  return read.length > 0 ? read : lost;
}
