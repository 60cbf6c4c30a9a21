import { parser } from '@lezer/javascript';
import type { SyntaxNode } from '@lezer/common';
import { groupBy, unique } from '../../base/collections';
import { memoByObject } from '../../base/memo';
import type { TextFile } from '../../files/tree';
import { isDefinition, type Frame, type Language } from '../frame';
import { plainSpanOf } from '../literals';
import { childrenOf, idOf, nodesOf } from '../syntax';
import { endOf } from '../texts';
import type { Found } from '../tools';
import { UNKNOWN, forced, isNamed, isOpaque, scalar, type Value, type Written } from '../values';
import { argumentsOf } from './calls';
import { TOOL, calleeOf, labelOf } from './context';
import { evaluate, lookUp } from './evaluate';
import { dependencyOf } from './imports';
import { toolKeysIn } from './keys';
import { isGiven, itemsOf } from './members';
import { isJsonSchema, schemaOf } from './schema';
import { CLASS, declarationOf, loopedOver, originsOf } from './scopes';
import { mayBeTool, shapeOfCall, shapeOfObject, type Shape } from './shapes';
import { mayHoldTools } from './sieve';

const DEEPEST_HELPERS = 4;
const SHORT_HELPER = 300;
const HELPER_NAME = /tool|regist|defin|^(?:add|make|create|build|wrap)/i;

export const script: Language = {
  parse: memoByObject(({ path, text }: TextFile) =>
    parser.configure({ dialect: /\.[cm]?ts$/i.test(path) ? 'ts' : 'ts jsx' }).parse(withPlainContinuations(text)),
  ),
  mostImported: 400_000,
  topLevel: lookUp,
  evaluate,
  originsOf,
  mayHoldTools,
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
  readonly file: TextFile;
}

const PLACE = /^(?:(?:Call|New|Object)Expression|ClassBody|ForStatement)$/;

function findTools(frame: Frame): Found[] {
  const own = sightingsIn(frame).filter((tool) => !isReportedElsewhere(tool, frame));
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
  return groups.flatMap((group) => fullestOf(group, frame));
}

/** A tool is seen where it is written and again where it is registered, which may rename it or add to it. */
function fullestOf(group: readonly Sighting[], frame: Frame): Found[] {
  const registered = group.filter(({ by }) => by !== 'literal');
  const weightOf = ({ description, inputSchema }: Found): number =>
    JSON.stringify([description?.kind === 'text' && description.value, inputSchema]).length;
  const read = (tools: readonly Sighting[]): Found[] =>
    tools.map((tool) => foundOf(tool, frame)).sort((a, b) => weightOf(b) - weightOf(a));
  const [best] = read(registered);
  if (best?.description?.kind === 'text' && !best.isSchemaPartial) return [best];
  return read(group)
    .slice(0, 1)
    .map((found) => ({ ...found, ...(best && { name: best.name, variable: best.variable }) }));
}

/** There, a schema that reaches the SDK by way of a table or a class is still sent as a server's. */
function isServerProject(frame: Frame): boolean {
  const uses = (name: string): boolean => dependencyOf(name, frame) !== undefined;
  return ['@modelcontextprotocol/sdk', '@modelcontextprotocol/server'].some(uses) && !uses('ai');
}

function foundOf({ name, description, schema, output, by, at, label, variable }: Sighting, frame: Frame): Found {
  if (!isNamed(name)) return { name, at, inputSchema: {} };
  const closed = by !== 'server' && !isServerProject(frame);
  const input = schema && schemaOf(schema, { closed }, frame);
  // The end of a text that another file adds may be shared with tools that are not seen from here.
  const isShared =
    description?.kind === 'text' &&
    description.span.file !== frame.file &&
    description.parts.some((part) => part.startsWith(`${frame.file.path}:`));
  return {
    name,
    at,
    variable: label?.variable ?? variable,
    description: isShared ? { ...description, extensible: false } : description,
    inputSchema: input?.json ?? { type: 'object', properties: {} },
    outputSchema: output && !isGiven(output) ? schemaOf(output, { io: 'output' }, frame).json : undefined,
    isSchemaPartial: input?.partial,
    schemaSpan:
      !input?.partial && schema?.kind === 'dictionary' && isJsonSchema(schema) ? plainSpanOf(schema) : undefined,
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

function isReportedElsewhere(tool: Sighting, frame: Frame): boolean {
  const texts = [tool.description, tool.name].filter((part) => part?.kind === 'text');
  const [home = tool.file] = texts.map(({ span }) => span.file);
  const files = unique([home, ...(home === frame.file ? [] : texts.map(({ span }) => span.file)), tool.file]);
  return files.some(
    (file) => file !== frame.file && sightingsIn(frame.modules.open(file)).some((other) => isSame(tool, other)),
  );
}

const sightingsIn = memoByObject((frame: Frame): Sighting[] => {
  const all = sightingsOf(frame, []);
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
  return nodesOf(frame.node, PLACE).flatMap((node) => {
    const step = `${frame.file.path}:${idOf(node)}`;
    if (trail.includes(step)) return [];
    const at = frame.spanOf(node);
    const runs = trail.length < DEEPEST_HELPERS ? runsOf(node, frame) : [];
    const inside = runs.flatMap((run) =>
      sightingsOf(run, [...trail, step]).map((tool) => ({ ...relabelled(tool, run, node, frame), at })),
    );
    const shape = inside.some(({ name }) => isNamed(name)) ? undefined : shapeAt(node, frame);
    const isBetter = shape && (inside.length === 0 || isNamed(shape.name));
    return isBetter ? [{ ...shape, trail: [...trail, step], at, file: frame.file }] : inside;
  });
}

function shapeAt(node: SyntaxNode, frame: Frame): Shape | undefined {
  if (node.name === 'ForStatement') return undefined;
  const isObject = node.name === 'ClassBody' || (node.name === 'ObjectExpression' && mayBeTool(node, frame));
  const isInstance = node.name === 'NewExpression' && TOOL.test(calleeOf(node, frame));
  if (node.name === 'ClassBody' && !/description/i.test(frame.written(node))) return undefined;
  const value = isObject || isInstance ? frame.valueOf(node) : undefined;
  const shape = value?.kind === 'dictionary' ? shapeOfObject(value, node, frame) : undefined;
  return shape ?? (node.getChild('ArgList') ? shapeOfCall(node, frame) : undefined);
}

/** What a factory returns is named by the key, or else the constant, that its caller puts it under. */
function relabelled(tool: Sighting, run: Frame, call: SyntaxNode, frame: Frame): Sighting {
  const label = tool.label?.isFactory && run.node.name !== 'ForStatement' ? labelOf(call, frame) : undefined;
  if (label) return { ...tool, name: label.name, label };
  // In `tools[key] = adapt(other)`, the factory's name is not that of any tool.
  const target = call.parent?.name === 'AssignmentExpression' ? frame.written(call.parent.firstChild) : '';
  const isAdapted = tool.label?.isFactory && /\[[\w.]+\]$/.test(target) && tool.description?.kind !== 'text';
  return isAdapted ? { ...tool, name: UNKNOWN } : tool;
}

/** The runs of a loop's body, or of a helper with its arguments, that could make a tool. */
function runsOf(node: SyntaxNode, frame: Frame): Frame[] {
  const list = loopedOver(node, frame);
  const runs = (start: (args: Value[]) => Frame): Frame[] => {
    const items = frame.valueOf(list);
    return isOpaque(items) ? [] : itemsOf(items).map((item, index) => start([item, scalar(index)]));
  };
  if (list) {
    if (!/tool|desc|regist/i.test(frame.written(node))) return [];
    if (node.name === 'ForStatement') return runs((args) => frame.enter(node, args));
    const [callback] = argumentsOf(node.getChild('ArgList'), frame).map(forced);
    return isDefinition(callback) ? runs((args) => callback.frame.enter(callback.node, args)) : [];
  }
  const helper = node.name === 'CallExpression' && mayBeHelper(node, frame) && frame.valueOf(node.firstChild);
  if (!helper || !isDefinition(helper) || CLASS.test(helper.node.name)) return [];
  const body = helper.frame.written(helper.node);
  if (body.length > SHORT_HELPER && !/tool|description/i.test(body)) return [];
  const args = argumentsOf(node.getChild('ArgList'), frame);
  const isTold = helper.frame.file === frame.file || args.some((arg) => !isOpaque(forced(arg)));
  return isTold ? [helper.frame.enter(helper.node, args)] : [];
}

/** Following every call would open every import. */
function mayBeHelper(call: SyntaxNode, frame: Frame): boolean {
  const args = childrenOf(call.getChild('ArgList')).slice(1, -1);
  const name = calleeOf(call, frame);
  if (args.length === 0 && !TOOL.test(name)) return false;
  if (HELPER_NAME.test(name)) return true;
  const declared = call.firstChild?.name === 'VariableName' ? declarationOf(name, call, frame) : undefined;
  if (declared && !declared.node.parent?.name.startsWith('Import')) return true;
  const isDescribed = (arg: SyntaxNode): boolean =>
    arg.name === 'ObjectExpression' && /\bdesc/.test(frame.written(arg));
  return args.some(isDescribed) || args.filter((arg) => arg.name.endsWith('String')).length > 1;
}
