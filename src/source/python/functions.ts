import { asArray, asObject, withoutKeys, type JsonObject } from '../../base/values';
import type { Frame } from '../frame';
import { plainSpanOf } from '../literals';
import { dedented } from '../texts';
import type { Found } from '../tools';
import { constantOf, doubted, firstOf, isNone, type Dictionary, type Fields, type Text, type Value } from '../values';
import { decoratorsOf, lineageOf } from './classes';
import { docstringOf, nameOf, parametersOf, type Parameter } from './definitions';
import { parseDocstring, type Docstring } from './docstring';
import { SchemaWriter } from './schema';
import { bindingsIn } from './scopes';
import { SDKS, flat, hasOldPython, isOlder, nullable, type Sdk, type SdkName } from './sdks';
import { isClass, isFunction, thingOf, type Defined } from './things';

export const SCHEMA_KEYS = [
  'inputSchema', 'input_schema', 'args_schema', 'parameters', 'parameters_json_schema', 'params_json_schema',
  'json_schema', 'parameters_schema', 'param_model', 'args_model', 'input_model', 'fn_schema', 'inputs', 'schema',
]; // prettier-ignore
const INJECTED_TYPE =
  /^(?:(?:Run|Tool|Callback|Server)?Context(?:Wrapper)?|RunnableConfig|ToolRuntime|Injected\w+|\w*CallbackManager\w*|Depends|Current[A-Z]\w+|Progress|BrowserSession)$/;
const INJECTED_NAME = /^(?:tool_context|run_manager|callbacks|context_variables)$/;
const SECTION =
  /^[ \t]*(?:(?:Args|Arguments|Parameters|Returns|Yields|Raises|Examples?)(?::|[ \t]*\r?\n[ \t]*---)|:(?:param|returns?)\b)/m;
/** The other SDKs rewrite a schema that they are given. */
const SENDS_AS_GIVEN = /^(?:mcp|fastmcp|anthropic|claude)$/;

type Schemas = Pick<Found, 'inputSchema' | 'isSchemaPartial' | 'schemaSpan'>;

const isSet = (value: Value | undefined, to: boolean): boolean => constantOf(value) === to;

function isInjected(type: Value | undefined, depth = 0): boolean {
  if (type?.kind === 'text') return INJECTED_TYPE.test(/\w*/.exec(type.value)?.[0] ?? '');
  if (type?.kind !== 'call' || depth > 4) return false;
  if (/^(?:Union|Optional)$/.test(type.name)) return type.args.some((arg) => isInjected(arg, depth + 1));
  if (type.name === 'Annotated') return type.args.some((arg) => arg.kind === 'call' && isInjected(arg, depth + 1));
  return lineageOf(type).some((base) => !isClass(base) && INJECTED_TYPE.test(base.name));
}

function sentParameters(target: Defined, options: Fields): Parameter[] {
  const excluded = asArray(new SchemaWriter(target.frame.modules).json(options.get('exclude_args')));
  return parametersOf(target).filter(
    ({ name, type, initial }) =>
      !isInjected(type) && !isInjected(thingOf(initial)) && !INJECTED_NAME.test(name) && !excluded.includes(name),
  );
}

function isJsonSchema({ fields }: Dictionary): boolean {
  return fields.get('type')?.kind === 'text' || fields.has('properties');
}

/** A schema that is given outright: JSON Schema, a model, or a dictionary of parameters. */
export function givenSchema(value: Value | undefined, sdk: SdkName | undefined, { modules }: Frame): Schemas {
  const writer = new SchemaWriter(modules, true);
  const isWhole =
    value?.kind === 'dictionary' && isJsonSchema(value) && (sdk !== 'claude' || value.fields.has('properties'));
  const read = (): JsonObject => {
    if (sdk === 'claude' && (isClass(value) || (value?.kind === 'dictionary' && !isWhole)))
      return writer.plainObject(value);
    if (isClass(value)) {
      const schema = writer.finished(writer.model(value));
      if (sdk === 'agents') return SDKS.agents.input(schema, value.name);
      return sdk === 'mcp' ? schema : withoutKeys(flat(schema), ['description']);
    }
    if (value?.kind !== 'dictionary') return asObject(writer.json(value));
    const { fields } = value;
    if (fields.size === 1 && fields.has('json')) return asObject(writer.json(fields.get('json')));
    if (isJsonSchema(value) || fields.size === 0) return asObject(writer.json(value));
    // Only smolagents is known to wrap such a dictionary as it is.
    writer.isPartial ||= sdk !== 'smolagents';
    const properties = asObject(writer.json(value));
    const required = Object.keys(properties).filter((name) => !asObject(properties[name]).nullable);
    return { type: 'object', properties, required };
  };
  const schema = read();
  const isSent = isWhole && (!sdk || SENDS_AS_GIVEN.test(sdk));
  return {
    inputSchema: Object.keys(schema).length > 0 ? schema : { type: 'object' },
    isSchemaPartial: writer.isPartial,
    schemaSpan: isSent && !writer.isPartial ? plainSpanOf(value) : undefined,
  };
}

export function signatureSchema(target: Defined, name: SdkName, options: Fields, docstring?: Docstring): Schemas {
  const sdk: Sdk = SDKS[name];
  const parameters = sentParameters(target, options);
  const only = parameters.length === 1 ? parameters[0]?.type : undefined;
  const writer = new SchemaWriter(target.frame.modules, sdk.readsNotes);
  const isUnwrapped = name === 'pydantic' && isClass(only) && !lineageOf(only).some((base) => /Enum$/.test(base.name));
  const object = isUnwrapped ? writer.model(only) : writer.object(parameters);
  const properties = Object.entries(asObject(object.properties)).map(([key, written]) => {
    const description = docstring?.parameters.get(key);
    // The official SDK takes a parameter without a type for a string.
    const isBare = name === 'mcp' && parameters.some((parameter) => parameter.name === key && !parameter.type);
    const schema = { ...asObject(written), ...(isBare && { title: key, type: 'string' }) };
    const isFieldDefault = parameters.some((one) => one.name === key && thingOf(one.initial)?.name === 'Field');
    if (!description) return [key, schema];
    return [key, name === 'agents' && !isFieldDefault ? { ...schema, description } : { description, ...schema }];
  });
  const schema = writer.finished({ ...object, properties: Object.fromEntries(properties) });
  const override = options.get('name_override');
  const called = override?.kind === 'text' ? override.value : target.name;
  const sent = (): JsonObject => {
    if (isSet(options.get('strict_mode'), false)) return { ...schema, title: `${called}_args` };
    if (name === 'adk' && isOlder('google-adk', '2', target.frame)) return nullable(schema);
    return name === 'adk' && parameters.length === 0 ? { type: 'object' } : sdk.input(schema, called);
  };
  const isSchemaPartial = writer.isPartial || sdk.isGuess === true || isAltered(target, '__signature__');
  return { inputSchema: sent(), isSchemaPartial };
}

/** What the code beside a function assigns to one of its attributes. */
function assignedTo({ node, frame, name }: Defined, attribute: string): Value | undefined {
  let scope = node.parent;
  while (scope?.parent && scope.parent.name !== 'FunctionDefinition') scope = scope.parent;
  const binding = scope && bindingsIn(scope, frame).get(`${name}.${attribute}`)?.at(-1);
  return binding ? frame.valueOf(binding.value) : undefined;
}

/** Whether code replaces this attribute of the function after it is defined. */
function isAltered(target: Defined, attribute: '__doc__' | '__signature__'): boolean {
  if (assignedTo(target, attribute)) return true;
  const assignment = new RegExp(`\\.${attribute} \\+?= (?!\\w+\\.${attribute}\\s*$)`, 'm');
  return decoratorsOf(target).some((decorator) => {
    const definition = decorator.callee ?? decorator;
    return isFunction(definition) && assignment.test(definition.frame.written(definition.node));
  });
}

function outputSchemaOf({ node, frame, name }: Defined, sdk: SdkName, options: Fields): JsonObject | undefined {
  const writer = new SchemaWriter(frame.modules);
  const given = options.get('output_schema');
  if (given) return given.kind === 'dictionary' ? asObject(writer.json(given)) : undefined;
  const annotation = node.getChild('TypeDef')?.lastChild;
  if (!annotation || (sdk !== 'mcp' && sdk !== 'fastmcp') || isSet(options.get('structured_output'), false))
    return undefined;
  const type = frame.valueOf(annotation);
  const isBare = type.kind === 'call' && type.args.length === 0 && /^(?:dict|list|tuple)$/.test(type.name);
  const own = isClass(type) ? writer.model(type) : writer.type(type);
  if (writer.isPartial || Object.keys(own).length === 0 || (sdk === 'mcp' ? isBare : isNone(type))) return undefined;
  const isObject = own.type === 'object';
  const schema = writer.finished(isObject ? own : writer.object([{ name: 'result', type }]));
  if (sdk === 'mcp') return { title: `${name}${isObject ? 'Dict' : ''}Output`, ...schema };
  return { ...flat(schema), ...(!isObject && { 'x-fastmcp-wrap-result': true }) };
}

/** Added text goes before the first section, so that it is sent. */
function describedBy(docstring: Text, value: string, heading?: string): Pick<Found, 'description' | 'insertAt'> {
  const { file, start, end } = docstring.span;
  const written = file.text.slice(start, end);
  const cuts = [written.search(SECTION), heading ? written.indexOf(heading.trim()) : -1].filter((at) => at >= 0);
  const summary = cuts.length > 0 ? written.slice(0, Math.min(...cuts)).trimEnd() : undefined;
  const extensible = docstring.extensible && (summary === undefined || /["'].*[^\s"']/s.test(summary));
  return {
    description: { ...docstring, value, extensible },
    insertAt: summary ? start + summary.length : undefined,
  };
}

/** `options` are the arguments of the decorator or of the call that registers the function. */
export function toolOfFunction(target: Defined, name: SdkName, options: Fields, isOpen = false): Found {
  const sdk: Sdk = SDKS[name];
  const home = target.frame.top;
  const written = docstringOf(target);
  const whole = dedented(written?.value ?? '');
  const isOff = isSet(options.get('use_docstring_info'), false);
  const parser = isSet(options.get('parse_docstring'), true) ? 'headings' : sdk.parser;
  const read = parser && !isOff ? parseDocstring(whole, parser) : undefined;
  // FastMCP sent the whole docstring before this version.
  const parsed =
    name === 'fastmcp' && (read?.parameters.size === 0 || isOlder('fastmcp', '3.2.4', home)) ? undefined : read;
  let text = parsed?.summary ?? (sdk.keepsMargin && hasOldPython(home) ? (written?.value.trimEnd() ?? '') : whole);
  if (name === 'pydantic' && parsed?.returns) {
    const type = home.written(target.node.getChild('TypeDef')?.lastChild);
    const returns = `${type && `<type>${type}</type>\n`}<description>${parsed.returns}</description>`;
    text = `<summary>${text}</summary>\n<returns>\n${returns}\n</returns>`;
  }
  const given = firstOf(options, ['description', 'description_override']);
  const { description, insertAt } =
    given || !written || isOff
      ? { description: given, insertAt: undefined }
      : describedBy(written, text, parsed?.heading);
  const isUnsure = !given && (isOpen || isAltered(target, '__doc__'));
  const schema = firstOf(options, SCHEMA_KEYS);
  return {
    name:
      firstOf(options, ['name', 'name_override', 'name_or_callable', 'name_or_fn']) ??
      assignedTo(target, '__name__') ??
      nameOf(target),
    description: isUnsure ? doubted(description ?? { kind: 'unknown' }) : description,
    insertAt,
    ...(schema ? givenSchema(schema, name, home) : signatureSchema(target, name, options, parsed)),
    outputSchema: outputSchemaOf(target, name, options),
  };
}
