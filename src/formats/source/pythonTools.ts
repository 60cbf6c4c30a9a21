import type { SyntaxNode } from '@lezer/common';
import { parser } from '@lezer/python';
import { memoByObject } from '../../base/memo';
import type { TextFile } from '../../files/tree';
import type { Language } from './modules';
import { globalOf, callOf, declaredAttribute, decoratorsOf, entered, evaluate, instanceOf, isClass } from './python';
import { isFunction, isNone, itemsOf, lineageOf, nameOf, once, resultOf, thingOf, turnsOf } from './python';
import { docstringOf, parametersOf, writtenCall, type Defined, type Thing } from './python';
import { SCHEMA_KEYS, givenSchema, signatureSchema, toolOfFunction } from './pythonFunctions';
import { SDKS, importedSdk, sdkOf, serverSdk, type SdkName } from './pythonSdks';
import { childrenOf, entriesOf, nodesOf, type Reader } from './reader';
import type { Found } from './tools';
import { UNKNOWN, endOf, firstOf, type Dictionary, type Fields, type Value, type Written } from './values';

export const python: Language = {
  parse: memoByObject(({ text }: TextFile) => parser.parse(text)),
  topLevel: globalOf,
  evaluate,
  findTools,
};

/** Names of what makes a tool of a function. */
const REGISTERS =
  /^(?:(?:(?:add|register|create|make|define|function|mcp|agent|llm|ai|beta|beta_async)_)?tool|tool_plain|(?:ai|kernel)_function|ai_callable|register_for_llm|\w*(?:Function|Structured)Tool|Tool)$/;
const TOOL_CLASS = /Tool(?:Param|Def|Definition|Spec|Base|Handler)?$|^Function(?:Declaration|Definition)$/;
/** Other things that have a name, a description and a schema. */
const NOT_A_TOOL = /(?:step|flow|form|prompt|resource|template|agent|task|job|command|node|route|event|format)s?$/i;
const OTHER_LISTS = /(?:step|stage|flow|form|field|prompt|resource)s["']?$/i;
const MAKES_TOOLS =
  /(?:tool|register|from_function|declaration)\w{0,30}\(|@[\w.]{0,60}tool\b|input_?schema|["']parameters["']/i;
const TAKES_TOOLS = /agent|assistant|llm|chat|model|generate|bind_tools|ToolNode|Toolset|Toolkit/i;
const RUN_METHODS = ['_run', 'forward', 'execute', 'run', 'apply', 'call', '__call__', '_arun'];
const FUNCTION_KEYS = ['fn', 'func', 'function', 'coroutine', 'async_fn', 'name_or_fn', 'name_or_callable', 'handler'];
const SDK_OF_NAME: Readonly<Record<string, SdkName>> = {
  function_tool: 'agents', beta_tool: 'anthropic', beta_async_tool: 'anthropic', tool_plain: 'pydantic',
  StructuredTool: 'langchain',
}; // prettier-ignore

interface Tool extends Found {
  /** The function that it is made of. */
  readonly target?: Defined;
  /** It is only inferred from a class or a list, so a registration of the same tool knows better. */
  readonly isInferred?: boolean;
}

const isNamed = ({ name }: Found): boolean => name.kind === 'text' && !name.partial;
const isGiven = (value: Value): boolean => !isNone(value) && !(value.kind === 'text' && !value.value && !value.partial);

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
    if (/^ForStatement|Comprehension/.test(name) && MAKES_TOOLS.test(reader.written(node))) {
      found.push(...turnsOf(node, reader).flatMap((turn) => toolsIn(node, turn)));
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
        found.push(...toolsOfList(reader.valueOf(node.lastChild), sdk, reader));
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
    ...(sdk ? lists.flatMap((items) => (items?.kind === 'list' ? toolsOfList(items, sdk, reader) : [])) : []),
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

function toolsOfList(list: Value, sdk: SdkName, reader: Reader): Tool[] {
  return (itemsOf(list) ?? []).flatMap((item): Tool[] => {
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

/** Gives positional arguments the names of a project function's parameters. */
function withNames(call: Thing): Thing {
  const { callee, args, fields, partial } = call;
  if (!isFunction(callee)) return call;
  const leading = parametersOf(callee).flatMap(({ name }, at) => (args[at] ? [[name, args[at]] as const] : []));
  return callOf(callee, () => ({
    args: args.slice(leading.length),
    fields: new Map([...leading, ...fields]),
    partial,
  }));
}

function toolsOfCall(call: Thing, reader: Reader, at?: Written): Tool[] {
  const { callee } = call;
  if (!callee) return [];
  if (!isFunction(callee) || isOverride(call)) {
    const registered = toolOfRegistration(call, reader, at);
    return registered.length > 0 ? registered : toolOfObject(call, reader, at);
  }
  const given = [...call.args, ...call.fields.values()];
  const isWorthFollowing = given.some((value) => /text|list|dictionary/.test(value.kind) || functionOf(value));
  const body = callee.node.getChild('Body');
  const follow = (): Tool[] =>
    body && isWorthFollowing && /tool|register|description/i.test(callee.reader.written(callee.node))
      ? toolsIn(body, entered(callee, call))
      : [];
  const made = (once(`tools:${callee.node.from}`, callee.reader, follow) ?? []).filter(isNamed);
  if (made.length > 0) return made;
  const registered = REGISTERS.test(call.name) ? toolOfRegistration(withNames(call), reader, at) : [];
  return (registered.length > 0 ? registered : toolOfObject(withNames(call), reader)).filter(isNamed);
}

/** Sees through `partial(fn)` and wrappers that cannot be read. */
function functionOf(value: Value | undefined, depth = 0): Defined | undefined {
  if (isFunction(value)) return value;
  const call = thingOf(value);
  const isWrapper = call?.callee && !isClass(call.callee) && !REGISTERS.test(makerOf(call)) && depth < 3;
  return isWrapper ? functionOf(call.args[0], depth + 1) : undefined;
}

function makerOf({ name, receiver }: Thing): string {
  return /^from_(?:function|defaults|schema)$/.test(name) ? (thingOf(receiver)?.name ?? name) : name;
}

/** `tool(fn, …)`, or `tool(…)(fn)`, which is also what a decorator does. */
function toolOfRegistration(call: Thing, reader: Reader, at?: Written): Tool[] {
  const maker = makerOf(call);
  const inner = thingOf(call.callee);
  const isCurried = !!inner?.callee;
  const isAction = maker === 'action' && isCurried && /\bbrowser_use\b/.test(reader.file.text);
  const settings = isCurried ? withNames(inner) : call;
  const isDescribed =
    isCurried &&
    !NOT_A_TOOL.test(maker) &&
    settings.fields.has('description') &&
    (/tool(?!bar|tip)/i.test(maker + thingOf(call.receiver)?.name) ||
      isObjectSchema(firstOf(settings.fields, SCHEMA_KEYS)));
  if (!REGISTERS.test(maker) && !isAction && !isDescribed) return [];
  const subject = firstOf(call.fields, FUNCTION_KEYS) ?? call.args[0];
  const target = functionOf(subject);
  const sdk = sdkOf(call) ?? likelySdk(call, reader);
  const keys = isAction ? ['description'] : SDKS[sdk].positional;
  const positional = settings.args.slice(isCurried || subject !== call.args[0] ? 0 : 1);
  const entries = [...positional.map((value, index) => [keys[index] ?? '', value] as const), ...settings.fields];
  const options: Fields = new Map(
    entries.filter(([key, value]) => isGiven(value) && !(value === subject && key !== 'name')),
  );
  if (target && maker === 'Tool' && !sdkOf(call)) return [];
  if (target) return [{ ...toolOfFunction(target, isAction ? 'other' : sdk, options, settings.partial), target, at }];
  const name = options.get('name');
  const isMade = (): boolean => subject?.kind === 'call' && toolsOfCall(subject, reader).length > 0;
  const isLookedUp = thingOf(subject)?.name === 'getattr' && !!sdkOf(call);
  const isCertain = isCurried || isLookedUp || (maker === 'add_tool' && !!sdkOf(call) && !isMade());
  if (!isCertain || !subject || (!name && thingOf(subject)?.isParameter)) return [];
  const description = options.get('description') ?? UNKNOWN;
  return [{ name: name ?? subject, description, inputSchema: { type: 'object' }, isSchemaPartial: true, at }];
}

function likelySdk(call: Thing, reader: Reader): SdkName {
  const isOwn = !!thingOf(call.callee)?.node || !!thingOf(thingOf(call.callee)?.callee)?.node;
  const imported = importedSdk(reader.file);
  const isMethod = !!call.receiver && /^(?:add_)?tool$/.test(call.name);
  if (isMethod && !isOwn) return imported && /mcp|pydantic/.test(imported) ? imported : serverSdk(reader);
  return SDK_OF_NAME[makerOf(call)] ?? (isOwn ? undefined : imported) ?? 'other';
}

function isObjectSchema(value: Value | undefined): boolean {
  if (value?.kind === 'call') return /schema$/i.test(value.name) && !isClass(value);
  if (value?.kind !== 'dictionary') return false;
  const type = value.fields.get('type');
  return value.fields.has('properties') || (type?.kind === 'text' && type.value.toLowerCase() === 'object');
}

function outputOf(value: Value | undefined, reader: Reader): Found['outputSchema'] {
  return isObjectSchema(value) ? givenSchema(value, undefined, reader).inputSchema : undefined;
}

/** A class with a tool's attributes, or a call with a tool's keywords. */
function toolOfObject(object: Thing, reader: Reader, at?: Written): Tool[] {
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
  const derived = !(name && isNamed({ name })) && isToolClass && run ? toolNamedByClass(lineage, run) : [];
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
      ...(schema || !run ? givenSchema(schema, sdk, reader) : signatureSchema(run, sdk ?? 'other', new Map())),
      ...((!schema && !run && sdk !== 'mcp') || object.partial ? { isSchemaPartial: true } : {}),
      outputSchema: outputOf(attribute('outputSchema', 'output_schema'), reader),
      at: isToolClass && !isOfSelf ? at : undefined,
      isInferred: isClass(object.callee),
    },
  ];
}

/** A base class that lowers `__name__` names each subclass in snake case, without its suffix. */
function toolNamedByClass([type, ...bases]: readonly Thing[], run: Defined): Tool[] {
  const isDerived = bases
    .filter(isClass)
    .some(({ node, reader }) => /cls\.__name__[^]{0,400}\.lower\(\)/.test(reader.written(node)));
  if (!isDerived || !isClass(type) || !type.name.endsWith('Tool') || run.node.parent?.parent?.from !== type.node.from)
    return [];
  const value = type.name
    .replace(/Tool$/, '')
    .replace(/\B[A-Z]/g, '_$&')
    .toLowerCase();
  return [toolOfFunction(run, 'other', new Map([['name', { ...nameOf(type), value }]]))];
}

/** A model stands for a tool that has its name, docstring and fields. */
function toolOfModel(model: Defined, sdk: SdkName, options: Fields): Tool[] {
  const description = options.get('description') ?? docstringOf(model);
  return [{ name: options.get('name') ?? nameOf(model), description, ...givenSchema(model, sdk, model.reader) }];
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

function toolOfDictionaryAt(node: SyntaxNode, reader: Reader): Tool[] {
  const keys = entriesOf(node).map(([key]) => reader.written(key).slice(1, -1));
  if (!keys.some((key) => key === 'description' || /^input_?schema$/i.test(key))) return [];
  const isMarked = /["']function["']/.test(reader.file.text.slice(Math.max(node.from - 40, 0), node.from + 200));
  if (!isMarked && !keys.some((key) => SCHEMA_KEYS.includes(key))) return [];
  const holder = node.parent?.name === 'ArrayExpression' ? node.parent.prevSibling?.prevSibling : undefined;
  if (OTHER_LISTS.test(reader.written(holder?.name === 'TypeDef' ? holder.prevSibling : holder))) return [];
  const value = reader.valueOf(node);
  const siblings = node.parent?.name === 'DictionaryExpression' ? childrenOf(node.parent) : [];
  const key = siblings[siblings.findIndex(({ from }) => from === node.from) - 2];
  return value.kind === 'dictionary'
    ? toolOfDictionary(value, reader, key && reader.valueOf(key), reader.spanOf(node))
    : [];
}

/** A dictionary in Anthropic's, OpenAI's or MCP's shape. In a table of tools, its key is its name. */
function toolOfDictionary({ fields, partial }: Dictionary, reader: Reader, key?: Value, at?: Written): Tool[] {
  const wrapped = fields.get('function');
  if (wrapped?.kind === 'dictionary') return toolOfDictionary(wrapped, reader);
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
      ...givenSchema(schema ?? (partial ? UNKNOWN : undefined), undefined, reader),
      outputSchema: outputOf(firstOf(fields, ['outputSchema', 'output_schema']), reader),
      // Most dictionaries without a readable name only restate a tool that is made elsewhere.
      at: name.kind === 'text' ? at : undefined,
    },
  ];
}
