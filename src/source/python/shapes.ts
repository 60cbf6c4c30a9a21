import type { SyntaxNode } from '@lezer/common';
import type { Frame } from '../frame';
import { childrenOf, entriesOf } from '../syntax';
import type { Found } from '../tools';
import { UNKNOWN, firstOf, isNone, type Dictionary, type Fields, type Value, type Written } from '../values';
import { resultOf } from './builtins';
import { declaredAttribute, lineageOf } from './classes';
import { docstringOf, nameOf } from './definitions';
import { SCHEMA_KEYS, givenSchema, signatureSchema, toolOfFunction } from './functions';
import { sdkOf, type SdkName } from './sdks';
import { instanceOf, isClass, isFunction, thingOf, type Defined, type Thing } from './things';

const TOOL_CLASS = /Tool(?:Param|Def|Definition|Spec|Base|Handler)?$|^Function(?:Declaration|Definition)$/;
/** Other things that have a name, a description and a schema. */
export const NOT_A_TOOL =
  /(?:step|flow|form|prompt|resource|template|agent|task|job|command|node|route|event|format)s?$/i;
const OTHER_LISTS = /(?:step|stage|flow|form|field|prompt|resource)s["']?$/i;
const RUN_METHODS = ['_run', 'forward', 'execute', 'run', 'apply', 'call', '__call__', '_arun'];

export const FUNCTION_KEYS = [
  'fn',
  'func',
  'function',
  'coroutine',
  'async_fn',
  'name_or_fn',
  'name_or_callable',
  'handler',
];

export interface Tool extends Found {
  /** The function that it is made of. */
  readonly target?: Defined;
  /** It is only inferred from a class or a list, so a registration of the same tool knows better. */
  readonly isInferred?: boolean;
}

export const hasName = ({ name }: Found): boolean => name.kind === 'text' && !name.partial;

export function makerOf({ name, receiver }: Thing): string {
  return /^from_(?:function|defaults|schema)$/.test(name) ? (thingOf(receiver)?.name ?? name) : name;
}

export function isObjectSchema(value: Value | undefined): boolean {
  if (value?.kind === 'call') return /schema$/i.test(value.name) && !isClass(value);
  if (value?.kind !== 'dictionary') return false;
  const type = value.fields.get('type');
  return value.fields.has('properties') || (type?.kind === 'text' && type.value.toLowerCase() === 'object');
}

function outputOf(value: Value | undefined, frame: Frame): Found['outputSchema'] {
  return isObjectSchema(value) ? givenSchema(value, undefined, frame).inputSchema : undefined;
}

/** A class with a tool's attributes, or a call with a tool's keywords. */
export function toolOfObject(object: Thing, frame: Frame, at?: Written): Tool[] {
  const lineage = isClass(object.callee) ? lineageOf(object) : [object];
  const sdk = sdkOf(object);
  const attribute = (...keys: string[]): Value | undefined => {
    for (const key of keys.flatMap((one) => [one, `get_${one}`])) {
      const value = declaredAttribute(object, key);
      if (value && !isNone(value)) return isFunction(value) ? resultOf(instanceOf(value)) : value;
    }
    return undefined;
  };
  const model = object.name === 'pydantic_function_tool' ? object.args[0] : undefined;
  if (isClass(model)) return toolOfModel(model, 'agents', object.fields);
  if (/^(?:as_tool|AgentTool)$/.test(object.name)) return toolOfAgent(object, at);
  const isToolClass = lineage.some((type) => TOOL_CLASS.test(makerOf(type)));
  // A subclass is named after what it does, as in CreateTask, so only its bases tell what it is.
  const kinds = lineage.some((base, index) => index > 0 && isClass(base)) ? lineage.slice(1) : lineage;
  if (!isToolClass && kinds.some(({ name }) => NOT_A_TOOL.test(name))) return [];
  const run = [...RUN_METHODS, ...FUNCTION_KEYS].map((key) => declaredAttribute(object, key)).find(isFunction);
  const name = attribute('name', 'tool_name', 'NAME');
  const derived = !(name && hasName({ name })) && isToolClass && run ? toolNamedByClass(lineage, run) : [];
  if (!name || derived.length > 0) return derived;
  const description = attribute('description', 'tool_description', 'DESCRIPTION');
  const schema = attribute(...SCHEMA_KEYS);
  const isShaped = isToolClass
    ? (schema && (description ?? sdk ?? isObjectSchema(schema))) || (description && (sdk ?? run))
    : description && isObjectSchema(schema);
  if (!isShaped) return [];
  const isOfSelf = isClass(thingOf(thingOf(name)?.receiver)?.callee) || thingOf(name)?.isParameter;
  return [
    {
      name,
      description,
      ...(schema || !run ? givenSchema(schema, sdk, frame) : signatureSchema(run, sdk ?? 'other', new Map())),
      ...((!schema && !run && sdk !== 'mcp') || object.partial ? { isSchemaPartial: true } : {}),
      outputSchema: outputOf(attribute('outputSchema', 'output_schema'), frame),
      at: isToolClass && !isOfSelf ? at : undefined,
      isInferred: isClass(object.callee),
    },
  ];
}

/** A base class that lowers `__name__` names each subclass in snake case, without its suffix. */
function toolNamedByClass([type, ...bases]: readonly Thing[], run: Defined): Tool[] {
  const isDerived = bases
    .filter(isClass)
    .some(({ node, frame }) => /cls\.__name__[^]{0,400}\.lower\(\)/.test(frame.written(node)));
  if (!isDerived || !isClass(type) || !type.name.endsWith('Tool') || run.node.parent?.parent?.from !== type.node.from)
    return [];
  const value = type.name
    .replace(/Tool$/, '')
    .replace(/\B[A-Z]/g, '_$&')
    .toLowerCase();
  return [toolOfFunction(run, 'other', new Map([['name', { ...nameOf(type), value }]]))];
}

/** A model stands for a tool that has its name, docstring and fields. */
export function toolOfModel(model: Defined, sdk: SdkName, options: Fields): Tool[] {
  const description = options.get('description') ?? docstringOf(model);
  return [{ name: options.get('name') ?? nameOf(model), description, ...givenSchema(model, sdk, model.frame) }];
}

/** An agent that another agent calls takes one text. */
function toolOfAgent({ name: maker, fields, args }: Thing, at?: Written): Tool[] {
  const agent = maker === 'AgentTool' ? thingOf(fields.get('agent') ?? args[0])?.fields : undefined;
  const name =
    agent?.get('name') ?? firstOf(fields, ['tool_name', 'name']) ?? (maker === 'as_tool' ? args[0] : undefined);
  const description = agent?.get('description') ?? firstOf(fields, ['tool_description', 'description']) ?? args[1];
  const key = agent ? 'request' : 'input';
  const inputSchema = { type: 'object', properties: { [key]: { type: 'string' } }, required: [key] };
  return [{ name: name ?? UNKNOWN, description, inputSchema, isSchemaPartial: true, at }];
}

export function toolOfDictionaryAt(node: SyntaxNode, frame: Frame): Tool[] {
  const keys = entriesOf(node).map(([key]) => frame.written(key).slice(1, -1));
  if (!keys.some((key) => key === 'description' || /^input_?schema$/i.test(key))) return [];
  const isMarked = /["']function["']/.test(frame.file.text.slice(Math.max(node.from - 40, 0), node.from + 200));
  if (!isMarked && !keys.some((key) => SCHEMA_KEYS.includes(key))) return [];
  const holder = node.parent?.name === 'ArrayExpression' ? node.parent.prevSibling?.prevSibling : undefined;
  if (OTHER_LISTS.test(frame.written(holder?.name === 'TypeDef' ? holder.prevSibling : holder))) return [];
  const value = frame.valueOf(node);
  const siblings = node.parent?.name === 'DictionaryExpression' ? childrenOf(node.parent) : [];
  const key = siblings[siblings.findIndex(({ from }) => from === node.from) - 2];
  return value.kind === 'dictionary'
    ? toolOfDictionary(value, frame, key && frame.valueOf(key), frame.spanOf(node))
    : [];
}

/** A dictionary in Anthropic's, OpenAI's or MCP's shape. In a table of tools, its key is its name. */
export function toolOfDictionary({ fields, partial }: Dictionary, frame: Frame, key?: Value, at?: Written): Tool[] {
  const wrapped = fields.get('function');
  if (wrapped?.kind === 'dictionary') return toolOfDictionary(wrapped, frame);
  const isFunctionKind = [key, fields.get('type')].some((word) => word?.kind === 'text' && word.value === 'function');
  const name = fields.get('name') ?? (isFunctionKind ? undefined : key);
  const description = fields.get('description') ?? (partial ? UNKNOWN : undefined);
  const schema = firstOf(fields, ['inputSchema', 'input_schema', 'parameters']);
  const isShaped = fields.has('name')
    ? (schema && !fields.has('parameters')) || (description && (isFunctionKind || isObjectSchema(schema)))
    : description && isObjectSchema(schema);
  if (!name || !isShaped) return [];
  return [
    {
      name,
      description,
      ...givenSchema(schema ?? (partial ? UNKNOWN : undefined), undefined, frame),
      outputSchema: outputOf(firstOf(fields, ['outputSchema', 'output_schema']), frame),
      // Most dictionaries without a readable name only restate a tool that is made elsewhere.
      at: name.kind === 'text' && name.value !== '' ? at : undefined,
    },
  ];
}
