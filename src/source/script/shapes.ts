import type { SyntaxNode } from '@lezer/common';
import { isDefinition, type Frame } from '../frame';
import { childrenOf } from '../syntax';
import { UNKNOWN, forced, isOpaque, isOpen, type Dictionary, type Value } from '../values';
import { argumentsOf, run } from './calls';
import { OTHER_KIND, TOOL, calleeOf, isAmongTools, isCalledTool, labelOf, type Label } from './context';
import { UNDEFINED, memberOf } from './members';
import { isSchema } from './schema';

/** The parts of a tool, as the code gives them. */
export interface Shape {
  readonly name: Value;
  readonly description?: Value;
  readonly schema?: Value;
  readonly output?: Value;
  /** An MCP server takes the name first, and converts schemas in its own way. */
  readonly by: 'server' | 'call' | 'literal';
  /** Where the name comes from, when the tool has none of its own. */
  readonly label?: Label;
  /** Set where the tool has a name, which a key for this variable still overrides. */
  readonly variable?: string;
}

const NAME_KEYS = ['name', 'toolName', 'id'];
const DESCRIPTION_KEYS = ['description', 'toolDescription', 'desc'];
const SURE_SCHEMA_KEYS = ['inputSchema', 'input_schema', 'parametersJsonSchema'];
const SCHEMA_KEYS = [
  ...SURE_SCHEMA_KEYS, 'parameters', 'schema', 'argsShape', 'argsSchema', 'paramsSchema', 'parameterSchema',
  'parametersSchema', 'zodSchema', 'toolSchema', 'inputShape', 'shape', 'args', 'params', 'input', 'inputs',
]; // prettier-ignore
const HANDLER = /^_?(?:execute|handler?|run|invoke|call|callback|cb|func|fn)$/;
const WIDGET = /^(?:icon|shortcut|hotkey|cursor|on[A-Z]\w+)$/;
const USES_TOOL =
  /^(?:call|exec|run|invoke|use|get|find|log|track|handle|expect|assert|on|emit|update|remove|is|has|format|render|parse|validate|select|set(?!up))(?:ute)?[A-Z]|[cC]all_?[tT]ool|(?:Call|Result|Error|Response|Message|Use|Event|Output)s?$/;
const SERVER_METHOD = /^(?:tool|registerTool(?:Task)?|registerAppTool)$/;

export function mayBeTool(object: SyntaxNode, frame: Frame): boolean {
  const keys = object.getChildren('Property').map((entry) => frame.written(entry.firstChild).replace(/\W/g, ''));
  const has = (names: readonly string[]): boolean => keys.some((key) => names.includes(key));
  return has(DESCRIPTION_KEYS) || (has(NAME_KEYS) && (has(SCHEMA_KEYS) || keys.includes('')));
}

/** A part may be a member, or a method that gives it. */
function keyIn({ fields }: Dictionary, keys: readonly string[]): string | undefined {
  const getters = keys.map((key) => `get${key.charAt(0).toUpperCase()}${key.slice(1)}`);
  return [...keys, ...getters].find((key) => fields.has(key));
}

function partOf(object: Dictionary, keys: readonly string[]): Value | undefined {
  const value = object.fields.get(keyIn(object, keys) ?? '');
  return isDefinition(value) ? run(value) : value === UNDEFINED ? undefined : value;
}

function hasKey({ fields }: Dictionary, pattern: RegExp): boolean {
  return [...fields.keys()].some((key) => pattern.test(key));
}

function describedBy(object: Dictionary): Pick<Shape, 'description' | 'schema' | 'output'> {
  const missing = isOpen(object) ? UNKNOWN : undefined;
  return {
    description: partOf(object, DESCRIPTION_KEYS) ?? missing,
    schema: partOf(object, SCHEMA_KEYS) ?? missing,
    output: partOf(object, ['outputSchema', 'output_schema']),
  };
}

/** An object or class that nothing is seen to register. The weaker its shape, the more its surroundings must say. */
export function shapeOfObject(object: Dictionary, node: SyntaxNode, frame: Frame): Shape | undefined {
  const [schemaKey, isDescribed] = [keyIn(object, SCHEMA_KEYS), keyIn(object, DESCRIPTION_KEYS) !== undefined];
  const hasHandler = hasKey(object, HANDLER);
  if (!schemaKey && (!isDescribed || !hasHandler || hasKey(object, WIDGET))) return undefined;
  const saysTool = node.name === 'NewExpression' || isCalledTool(node, frame);
  if (saysTool === false || (hasKey(object, /^(?:uri|uriTemplate|steps)$/) && !saysTool)) return undefined;
  const { description, schema, output } = describedBy(object);
  if (schema && /^(?:list|text|scalar)$/.test(schema.kind)) return undefined;
  if (description?.kind === 'dictionary' || isSchema(description)) return undefined;
  const isSure = SURE_SCHEMA_KEYS.includes(schemaKey ?? '');
  const isNearTools = saysTool ?? isAmongTools(frame.file);
  const isEmpty = schema?.kind === 'dictionary' && schema.fields.size === 0;
  const isTool = isDescribed
    ? isSure ||
      (isSchema(schema) && (schemaKey === 'parameters' || isNearTools)) ||
      (saysTool &&
        (hasHandler || isEmpty || object.isInstance || (schemaKey === 'parameters' && isOpaque(schema ?? UNKNOWN))))
    : isSure && isSchema(schema) && (saysTool ?? schema?.kind === 'dictionary');
  if (!isTool) return undefined;
  const parts = { description, schema, output, by: 'literal' } as const;
  const name = partOf(object, saysTool || isNearTools ? NAME_KEYS : ['name', 'toolName']) ?? nameBeside(node, frame);
  if (name) return isSchema(name) ? undefined : { ...parts, name };
  const label = isDescribed && !object.isInstance ? labelOf(node, frame) : undefined;
  if (!label || /^(?:config|schema|definition|options|meta|metadata|tool)$/.test(label.name.value)) return undefined;
  const isKeyed = !label.variable && !label.isFactory && saysTool;
  return isKeyed || (object.fields.has('execute') && isNearTools) ? { ...parts, name: label.name, label } : undefined;
}

/** In `{ name, config: { description } }`, the name stands one level up. */
function nameBeside({ parent }: SyntaxNode, frame: Frame): Value | undefined {
  const outer = parent?.name === 'Property' ? frame.valueOf(parent.parent) : undefined;
  return outer?.kind === 'dictionary' && outer.fields.has('name') ? memberOf(outer, 'name') : undefined;
}

/** A call to a library, or to a helper that could not be followed. */
export function shapeOfCall(node: SyntaxNode, frame: Frame): Shape | undefined {
  const callee = calleeOf(node, frame);
  const list = node.getChild('ArgList');
  const isSuper = node.firstChild?.name === 'super';
  const saysTool = (TOOL.test(callee) && !USES_TOOL.test(callee)) || (isSuper && isCalledTool(node, frame));
  const startsWithName = childrenOf(list).length >= 7 && childrenOf(list)[1]?.name === 'String';
  if (!saysTool && (!startsWithName || OTHER_KIND.test(callee) || USES_TOOL.test(callee))) return undefined;
  const args = argumentsOf(list, frame).map(forced);
  // A call that is still being typed has more to come.
  if (list?.lastChild?.name !== ')') args.push(UNKNOWN);
  const [first, second] = args;
  // The server, or the function that runs the tool, may come first.
  const isShifted = callee === 'registerAppTool' || (first?.kind !== 'text' && !SERVER_METHOD.test(callee));
  const whole = first?.kind === 'text' ? undefined : [first, second].find((arg) => arg?.kind === 'dictionary');
  if (whole?.kind === 'dictionary' && (whole === first || keyIn(whole, NAME_KEYS))) {
    return shapeOfOptions(whole, node, frame);
  }
  const [name, ...rest] = args.slice(isShifted && (second?.kind === 'text' || args.length > 3) ? 1 : 0);
  if (!name || (name.kind !== 'text' && !isOpaque(name))) return undefined;
  if (name.kind === 'text' && /\s/.test(name.value)) return undefined;
  const [next] = rest;
  const isServer = SERVER_METHOD.test(callee);
  if (next?.kind === 'dictionary' && !(callee === 'tool' && isSchema(next) && !keyIn(next, SURE_SCHEMA_KEYS))) {
    const parts = describedBy(next);
    const isSure = keyIn(next, SURE_SCHEMA_KEYS) && (saysTool || parts.description);
    // A spread may hide a description, but so may any object of arguments.
    const hasHandler = rest[1] !== undefined || hasKey(next, HANDLER);
    const hasParts = keyIn(next, DESCRIPTION_KEYS)
      ? (parts.schema ?? hasHandler)
      : isSchema(parts.schema) || isDefinition(rest[1]);
    const isDescribed = saysTool && parts.description && hasParts;
    return isSure || isDescribed || (isServer && rest[1]) ? { name, ...parts, by: 'server' } : undefined;
  }
  if (isServer && callee !== 'tool' && next && isOpaque(next) && rest.length === 2) {
    return { name, description: UNKNOWN, schema: UNKNOWN, by: 'server' };
  }
  return shapeOfPositions(name, rest, callee === 'tool', saysTool === true);
}

function shapeOfOptions(options: Dictionary, node: SyntaxNode, frame: Frame): Shape | undefined {
  const hasSchema = keyIn(options, SCHEMA_KEYS) !== undefined;
  const isWhole = keyIn(options, DESCRIPTION_KEYS)
    ? hasSchema || (!hasKey(options, WIDGET) && !/toolbar/i.test(frame.written(node.firstChild)))
    : hasSchema && (hasKey(options, HANDLER) || isSchema(partOf(options, SCHEMA_KEYS)));
  if (!isWhole) return undefined;
  const name = partOf(options, NAME_KEYS);
  if (name) {
    // Mastra sends the key that a tool is listed under, and not its id.
    const isId = keyIn(options, NAME_KEYS) === 'id' && frame.file.text.includes('@mastra/');
    const label = isId ? labelOf(node, frame) : undefined;
    const isKeyed = label && !label.variable && !label.isFactory;
    return { name: isKeyed ? label.name : name, variable: label?.variable, ...describedBy(options), by: 'call' };
  }
  const inner = partOf(options, SCHEMA_KEYS);
  const holdsTool = inner?.kind === 'dictionary' && inner.fields.get('name')?.kind === 'text';
  if (holdsTool || (!hasSchema && !hasKey(options, HANDLER))) return undefined;
  const label = isOpen(options) && !hasSchema ? undefined : labelOf(node, frame);
  return { name: label?.name ?? UNKNOWN, label, ...describedBy(options), by: 'call' };
}

/** As in `server.tool(name, description?, shape?, hints?, handler)`. Of two texts, the first is a title. */
function shapeOfPositions(name: Value, rest: readonly Value[], isSdk: boolean, saysTool: boolean): Shape | undefined {
  const text = rest.slice(0, 2).findLast((arg) => arg.kind === 'text');
  const known = rest.find(isSchema);
  const isProse = text?.value.includes(' ') === true;
  const hasHandler = rest.some(isDefinition);
  const isTool = isSdk
    ? rest.length > 1 || (name.kind === 'text' && rest.length > 0)
    : isProse && (saysTool ? (known ?? hasHandler) : known?.kind === 'dictionary' && hasHandler);
  if (!isTool) return undefined;
  const middle = rest.slice(0, isSdk && rest.length === 1 && text ? 1 : -1).filter((arg) => arg !== text);
  const isHints = (arg: Value): boolean => arg.kind === 'dictionary' && hasKey(arg, /Hint$|^title$/) && !isSchema(arg);
  const [unknown, further] = middle.filter((arg) => arg !== known && arg.kind !== 'text' && !isHints(arg));
  const isUnknownText = !text && unknown !== undefined && unknown === rest[0] && isOpaque(unknown);
  const schema = known ?? (isUnknownText ? (further ?? (rest.length === 2 ? unknown : undefined)) : unknown);
  return {
    name,
    description: isUnknownText ? unknown : text,
    schema: isDefinition(schema) ? undefined : schema,
    by: 'server',
  };
}
