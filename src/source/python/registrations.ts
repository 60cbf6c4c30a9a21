import type { Frame } from '../frame';
import { UNKNOWN, firstOf, isNone, type Fields, type Value, type Written } from '../values';
import { parametersOf } from './definitions';
import { SCHEMA_KEYS, toolOfFunction } from './functions';
import { SDKS, importedSdk, sdkOf, serverSdk, type SdkName } from './sdks';
import { FUNCTION_KEYS, NOT_A_TOOL, isObjectSchema, makerOf, type Tool } from './shapes';
import { callOf, isClass, isFunction, thingOf, type Defined, type Thing } from './things';

/** Names of what makes a tool of a function. */
export const REGISTERS =
  /^(?:(?:(?:add|register|create|make|define|function|mcp|agent|llm|ai|beta|beta_async)_)?tool|tool_plain|(?:ai|kernel)_function|ai_callable|register_for_llm|\w*(?:Function|Structured)Tool|Tool)$/;
const SDK_OF_NAME: Readonly<Record<string, SdkName>> = {
  function_tool: 'agents', beta_tool: 'anthropic', beta_async_tool: 'anthropic', tool_plain: 'pydantic',
  StructuredTool: 'langchain',
}; // prettier-ignore
const isGiven = (value: Value): boolean => !isNone(value) && !(value.kind === 'text' && !value.value && !value.partial);

/** Gives positional arguments the names of a project function's parameters. */
export function withNames(call: Thing): Thing {
  const { callee, args, fields, partial } = call;
  if (!isFunction(callee)) return call;
  const leading = parametersOf(callee).flatMap(({ name }, at) => (args[at] ? [[name, args[at]] as const] : []));
  return callOf(callee, () => ({
    args: args.slice(leading.length),
    fields: new Map([...leading, ...fields]),
    partial,
  }));
}

/** Sees through `partial(fn)` and wrappers that cannot be read. */
export function functionOf(value: Value | undefined, depth = 0): Defined | undefined {
  if (isFunction(value)) return value;
  const call = thingOf(value);
  const isWrapper = call?.callee && !isClass(call.callee) && !REGISTERS.test(makerOf(call)) && depth < 3;
  return isWrapper ? functionOf(call.args[0], depth + 1) : undefined;
}

/** `tool(fn, …)`, or `tool(…)(fn)`, which is also what a decorator does. */
export function toolOfRegistration(
  call: Thing,
  frame: Frame,
  isTool: (call: Thing, frame: Frame) => boolean,
  at?: Written,
): Tool[] {
  const maker = makerOf(call);
  const inner = thingOf(call.callee);
  const isCurried = !!inner?.callee;
  const isAction = maker === 'action' && isCurried && /\bbrowser_use\b/.test(frame.file.text);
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
  const sdk = sdkOf(call) ?? likelySdk(call, frame);
  const keys = isAction ? ['description'] : SDKS[sdk].positional;
  const positional = settings.args.slice(isCurried || subject !== call.args[0] ? 0 : 1);
  const entries = [...positional.map((value, index) => [keys[index] ?? '', value] as const), ...settings.fields];
  const options: Fields = new Map(
    entries.filter(([key, value]) => isGiven(value) && !(value === subject && key !== 'name')),
  );
  if (target && maker === 'Tool' && !sdkOf(call)) return [];
  if (target) return [{ ...toolOfFunction(target, isAction ? 'other' : sdk, options, settings.partial), target, at }];
  const name = options.get('name');
  const isMade = (): boolean => subject?.kind === 'call' && isTool(subject, frame);
  const isLookedUp = (subject === UNKNOWN || thingOf(subject)?.name === 'getattr') && !!sdkOf(call);
  const isCertain = isCurried || isLookedUp || (maker === 'add_tool' && !!sdkOf(call) && !isMade());
  if (!isCertain || !subject || (!name && thingOf(subject)?.isParameter)) return [];
  const description = options.get('description') ?? UNKNOWN;
  return [{ name: name ?? subject, description, inputSchema: { type: 'object' }, isSchemaPartial: true, at }];
}

function likelySdk(call: Thing, frame: Frame): SdkName {
  const isOwn = !!thingOf(call.callee)?.node || !!thingOf(thingOf(call.callee)?.callee)?.node;
  const imported = importedSdk(frame.file);
  const isMethod = !!call.receiver && /^(?:add_)?tool$/.test(call.name);
  if (isMethod && !isOwn) return imported && /mcp|pydantic/.test(imported) ? imported : serverSdk(frame);
  return SDK_OF_NAME[makerOf(call)] ?? (isOwn ? undefined : imported) ?? 'other';
}
