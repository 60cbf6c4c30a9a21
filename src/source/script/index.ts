import type { SyntaxNode } from '@lezer/common';
import { parser } from '@lezer/javascript';
import { groupBy, unique } from '../../base/collections';
import { memoByObject } from '../../base/memo';
import type { TextFile } from '../../files/tree';
import type { Language } from '../modules';
import { childrenOf, idOf, nodesOf, type Reader } from '../reader';
import type { Found } from '../tools';
import { endOf, isNamed, type Value, type Written } from '../values';
import { TOOL, calleeOf, labelOf } from './context';
import { Frame, topFrame } from './frame';
import { dependencyOf } from './imports';
import { toolKeysIn } from './keys';
import { loopedOver } from './members';
import { literalSpanOf, schemaOf } from './schema';
import { CLASS, declarationOf, originsOf } from './scopes';
import { mayBeTool, shapeOfCall, shapeOfObject, type Shape } from './shapes';
import { isClosure, isGiven, isOpaque, itemsOf, scalar, type Thunk } from './values';

const DEEPEST_HELPERS = 4;
const SHORT_HELPER = 300;
const HELPER_NAME = /tool|regist|defin|^(?:add|make|create|build|wrap)/i;

export const script: Language = {
  parse: memoByObject(({ path, text }: TextFile) =>
    parser.configure({ dialect: /\.[cm]?ts$/i.test(path) ? 'ts' : 'ts jsx' }).parse(withPlainContinuations(text)),
  ),
  topLevel: (name, reader) => topFrame(reader).lookUp(reader.syntax.topNode, name),
  evaluate: (node, reader) => topFrame(reader).valueOf(node),
  originsOf,
  fileOf: (value) => (isClosure(value) ? value.frame.reader.file : undefined),
  findTools,
  findKeys: toolKeysIn,
};

/** The grammar lets a string go on after a backslash and LF, but not CRLF. The length stays, so offsets still hold. */
function withPlainContinuations(text: string): string {
  return text.replaceAll('\\\r\n', ' \\\n');
}

interface Sighting extends Shape {
  /** The calls and loops that lead to it, outermost first, and then its own place. */
  readonly trail: readonly string[];
  readonly at: Written;
  /** The file with the call or object itself. */
  readonly reader: Reader;
}

const PLACE = /^(?:(?:Call|New|Object)Expression|ClassBody|ForStatement)$/;

function findTools(reader: Reader): Found[] {
  const own = sightingsIn(reader).filter((tool) => !isReportedElsewhere(tool, reader));
  const groups: Sighting[][] = [];
  const groupOf = new Map<string, Sighting[]>();
  for (const tool of own) {
    const marks = marksOf(tool);
    const known = marks.map((mark) => groupOf.get(mark)).find((group) => group?.every((other) => isSame(tool, other)));
    const group = known ?? [];
    if (!known) groups.push(group);
    group.push(tool);
    for (const mark of marks) groupOf.set(mark, group);
  }
  return groups.flatMap((group) => fullestOf(group, reader));
}

/** A tool is seen where it is written and again where it is registered, which may rename it or add to it. */
function fullestOf(group: readonly Sighting[], reader: Reader): Found[] {
  const registered = group.filter(({ by }) => by !== 'literal');
  const weightOf = ({ description, inputSchema }: Found): number =>
    JSON.stringify([description?.kind === 'text' && description.value, inputSchema]).length;
  const read = (tools: readonly Sighting[]): Found[] =>
    tools.map((tool) => foundOf(tool, reader)).sort((a, b) => weightOf(b) - weightOf(a));
  const [best] = read(registered);
  if (best?.description?.kind === 'text' && !best.isSchemaPartial) return [best];
  return read(group)
    .slice(0, 1)
    .map((found) => ({ ...found, ...(best && { name: best.name, variable: best.variable }) }));
}

/** There, a schema that reaches the SDK by way of a table or a class is still sent as a server's. */
function isServerProject(reader: Reader): boolean {
  const uses = (name: string): boolean => dependencyOf(name, reader) !== undefined;
  return ['@modelcontextprotocol/sdk', '@modelcontextprotocol/server'].some(uses) && !uses('ai');
}

function foundOf({ name, description, schema, output, by, at, label, variable }: Sighting, reader: Reader): Found {
  if (!isNamed(name)) return { name, at, inputSchema: {} };
  const closed = by !== 'server' && !isServerProject(reader);
  const input = schema && schemaOf(schema, { closed }, reader);
  // The end of a text that another file adds may be shared with tools that are not seen from here.
  const isShared =
    description?.kind === 'text' &&
    description.span.file !== reader.file &&
    description.parts.some((part) => part.startsWith(`${reader.file.path}:`));
  return {
    name,
    at,
    variable: label?.variable ?? variable,
    description: isShared ? { ...description, extensible: false } : description,
    inputSchema: input?.json ?? { type: 'object', properties: {} },
    outputSchema: output && !isGiven(output) ? schemaOf(output, { io: 'output' }, reader).json : undefined,
    isSchemaPartial: input?.partial,
    schemaSpan: input?.partial ? undefined : literalSpanOf(schema),
  };
}

/** Sightings of one tool share at least one of these. */
function marksOf({ name, description, at }: Sighting): string[] {
  if (!isNamed(name)) return [endOf(at)];
  const described = description?.kind === 'text' ? [endOf(description.span)] : [];
  return [`${name.value} ${endOf(name.span)}`, ...described.flatMap((end) => [`${name.value} ${end}`, end])];
}

function isSame(a: Sighting, b: Sighting): boolean {
  if (!isNamed(a.name) || !isNamed(b.name)) return !isNamed(a.name) && a.trail.at(-1) === b.trail.at(-1);
  if (!marksOf(a).some((mark) => marksOf(b).includes(mark))) return false;
  if (a.name.value === b.name.value) return true;
  const isLoose = (tool: Sighting): boolean => tool.by === 'literal' || tool.label?.variable !== undefined;
  const [first, second] = [a, b].map(({ description }) => description?.kind === 'text' && description.value);
  return (isLoose(a) !== isLoose(b) || a.label?.isFactory !== b.label?.isFactory) && first === second;
}

function isReportedElsewhere(tool: Sighting, reader: Reader): boolean {
  const texts = [tool.description, tool.name].filter((part) => part?.kind === 'text');
  const [home = tool.reader.file] = texts.map(({ span }) => span.file);
  const files = unique([home, ...(home === reader.file ? [] : texts.map(({ span }) => span.file)), tool.reader.file]);
  return files.some(
    (file) => file !== reader.file && sightingsIn(reader.modules.open(file)).some((other) => isSame(tool, other)),
  );
}

const sightingsIn = memoByObject((reader: Reader): Sighting[] => {
  const all = sightingsOf(topFrame(reader), []);
  // A helper's own body is no tool once it has been read with its arguments.
  const refined = groupBy(
    all.flatMap((tool) => tool.trail.slice(1).map((_, index) => ({ tool, tail: tool.trail.slice(index + 1).join() }))),
    ({ tail }) => tail,
  );
  return all.filter(({ name, description, label, trail }) => {
    if (isGiven(name) || (label?.isFactory && isGiven(description))) return false;
    return !refined.get(trail.join())?.some(({ tool }) => isNamed(tool.name) || !isNamed(name));
  });
});

function sightingsOf(frame: Frame, trail: readonly string[]): Sighting[] {
  const { reader } = frame;
  return nodesOf(frame.node, PLACE).flatMap((node) => {
    const step = `${reader.file.path}:${idOf(node)}`;
    if (trail.includes(step)) return [];
    const at = reader.spanOf(node);
    const runs = trail.length < DEEPEST_HELPERS ? runsOf(node, frame) : [];
    const inside = runs.flatMap((run) =>
      sightingsOf(run, [...trail, step]).map((tool) => ({ ...relabelled(tool, run, node, frame), at })),
    );
    const shape = inside.some(({ name }) => isNamed(name)) ? undefined : shapeAt(node, frame);
    const isBetter = shape && (inside.length === 0 || isNamed(shape.name));
    return isBetter ? [{ ...shape, trail: [...trail, step], at, reader }] : inside;
  });
}

function shapeAt(node: SyntaxNode, frame: Frame): Shape | undefined {
  if (node.name === 'ForStatement') return undefined;
  const isObject = node.name === 'ClassBody' || (node.name === 'ObjectExpression' && mayBeTool(node, frame));
  const isInstance = node.name === 'NewExpression' && TOOL.test(calleeOf(node, frame.reader));
  if (node.name === 'ClassBody' && !/description/i.test(frame.reader.written(node))) return undefined;
  const value = isObject || isInstance ? frame.valueOf(node) : undefined;
  const shape = value?.kind === 'dictionary' ? shapeOfObject(value, node, frame) : undefined;
  return shape ?? (node.getChild('ArgList') ? shapeOfCall(node, frame) : undefined);
}

/** What a factory returns is named by the key, or else the constant, that its caller puts it under. */
function relabelled(tool: Sighting, run: Frame, call: SyntaxNode, frame: Frame): Sighting {
  const label = tool.label?.isFactory && run.node.name !== 'ForStatement' ? labelOf(call, frame) : undefined;
  return label ? { ...tool, name: label.name, label } : tool;
}

/** The runs of a loop's body, or of a helper with its arguments, that could make a tool. */
function runsOf(node: SyntaxNode, frame: Frame): Frame[] {
  const { reader } = frame;
  const list = loopedOver(node, reader);
  const runs = (start: (args: Thunk[]) => Frame): Frame[] => {
    const items = frame.valueOf(list);
    return isOpaque(items)
      ? []
      : itemsOf(items).map((item, index) => start([(): Value => item, (): Value => scalar(index)]));
  };
  if (list) {
    if (!/tool|desc|regist/i.test(reader.written(node))) return [];
    if (node.name === 'ForStatement') return runs((args) => frame.enter(node, args));
    const [callback] = frame.argumentsOf(node.getChild('ArgList')).map((arg) => arg());
    return isClosure(callback) ? runs((args) => callback.frame.enter(callback.node, args)) : [];
  }
  const helper = node.name === 'CallExpression' && mayBeHelper(node, reader) && frame.valueOf(node.firstChild);
  if (!helper || !isClosure(helper) || CLASS.test(helper.node.name)) return [];
  const body = helper.frame.reader.written(helper.node);
  if (body.length > SHORT_HELPER && !/tool|description/i.test(body)) return [];
  const args = frame.argumentsOf(node.getChild('ArgList'));
  const isTold = helper.frame.reader === reader || args.some((arg) => !isOpaque(arg()));
  return isTold ? [helper.frame.enter(helper.node, args)] : [];
}

/** Following every call would open every import. */
function mayBeHelper(call: SyntaxNode, reader: Reader): boolean {
  const args = childrenOf(call.getChild('ArgList')).slice(1, -1);
  const name = calleeOf(call, reader);
  if (args.length === 0 && !TOOL.test(name)) return false;
  if (HELPER_NAME.test(name)) return true;
  const declared = call.firstChild?.name === 'VariableName' ? declarationOf(name, call, reader) : undefined;
  if (declared && !declared.node.parent?.name.startsWith('Import')) return true;
  const isDescribed = (arg: SyntaxNode): boolean =>
    arg.name === 'ObjectExpression' && /\bdesc/.test(reader.written(arg));
  return args.some(isDescribed) || args.filter((arg) => arg.name.endsWith('String')).length > 1;
}
