import { asArray, asObject, isObject, withoutKeys, type JsonObject } from '../../base/values';
import type { Frame } from '../frame';
import type { Call, Dictionary, Value } from '../values';
import { regExpOf } from './builtins';
import { run } from './calls';
import { dependencyOf } from './imports';
import { UNDEFINED } from './members';
import { Zod, isZodSchema, type Conversion } from './zod';

/** Shared constants can double a schema at every level. */
const LARGEST = 100_000;
const DEEPEST = 80;
const DRAFT_7 = 'http://json-schema.org/draft-07/schema#';

const ZOD = /^(?:z|zod(?:\/.*)?)$/;
const BUILDER = /^(?:v|valibot|Type|(?:@sinclair\/)?typebox)$/;
const CONVERTER = /^(?:zodToJsonSchema|toJSONSchema|toJsonSchema|toJsonSchemaCompat)$/;
const WRAPPER = /^(?:jsonSchema|zodSchema|valibotSchema|toStandardJsonSchema|fromJsonSchema)$/;
const UNSEEN = /^(?:refine|superRefine|transform|brand|check|overwrite|trim|toLowerCase|toUpperCase|innerType)$/;
/** Their later arguments are messages for the user, which are not sent. */
const TAKES_TWO = /^(?:record|partialRecord|discriminatedUnion|intersection|tuple)$/;
const TAKES_NONE = /^(?:string|number|boolean|int|email|url|uuid|positive|nonnegative|nonempty|strict)$/;
const VALIBOT_ACTIONS: Readonly<Record<string, JsonObject | string>> = {
  description: 'description', title: 'title', minValue: 'minimum', maxValue: 'maximum', minLength: 'minLength',
  maxLength: 'maxLength', multipleOf: 'multipleOf', regex: 'pattern', integer: { type: 'integer' },
  nonEmpty: { minLength: 1 }, email: { format: 'email' }, url: { format: 'uri' }, uuid: { format: 'uuid' },
  isoDate: { format: 'date' }, isoTimestamp: { format: 'date-time' }, trim: {}, check: {}, transform: {},
}; // prettier-ignore

/** The calls of a chain, from the last to the first. */
function chainOf(value: Value | undefined): Call[] {
  return value?.kind === 'call' ? [value, ...chainOf(value.receiver)] : [];
}

function isFrom(library: RegExp, value: Value | undefined): boolean {
  return chainOf(value).some(({ name }) => library.test(name));
}

export function isJsonSchema({ fields }: Dictionary): boolean {
  const [properties, type] = [fields.get('properties'), fields.get('type')];
  const isCombined = ['anyOf', 'oneOf', 'allOf'].some((key) => fields.get(key)?.kind === 'list');
  if (type?.kind === 'call' && /^object$/i.test(type.name) && type.args.length === 0) return true;
  return type?.kind === 'text' ? /^object$/i.test(type.value) : properties?.kind === 'dictionary' || isCombined;
}

/** Whether it is certainly a schema, or a shape of them. */
export function isSchema(value: Value | undefined): boolean {
  if (value?.kind === 'call') {
    return [ZOD, BUILDER, CONVERTER, WRAPPER, /^(?:describe|shape)$/].some((words) => isFrom(words, value));
  }
  if (value?.kind !== 'dictionary') return false;
  const parts = [...value.fields.values(), ...(value.spreads ?? [])];
  return isJsonSchema(value) || parts.some((part) => part.kind === 'call' && isSchema(part));
}

/** The JSON Schema that an SDK sends for a value, as far as it can be read. */
export function schemaOf(value: Value, conversion: Conversion, frame: Frame): { json: JsonObject; partial: boolean } {
  const builder = new SchemaBuilder(new Zod(zodMajorOf(value, frame)));
  const json = builder.schemaOf(value, conversion);
  return { json: json ?? { type: 'object' }, partial: builder.partial || !json };
}

function zodMajorOf(value: Value, frame: Frame): 3 | 4 {
  const [first] = value.kind === 'dictionary' ? value.fields.keys() : [];
  const chain = chainOf(value.kind === 'dictionary' ? value.fields.get(first ?? '') : value);
  const entry = [...chain, ...chainOf(chain[0]?.args[0])].find(({ name }) => /^zod\/v[34]/.test(name))?.name;
  return /^\D*3/.test(entry ?? dependencyOf('zod', frame) ?? '') ? 3 : 4;
}

class SchemaBuilder {
  partial = false;
  private size = 0;
  private depth = 0;
  private readonly built = new Map<Value, { readonly result: unknown; readonly size: number }>();
  private readonly optional = new WeakSet<object>();

  constructor(private readonly zod: Zod) {}

  schemaOf(value: Value | undefined, conversion: Conversion): JsonObject | undefined {
    const built = this.build(value);
    if (isZodSchema(built)) return this.zod.toJson(built, conversion);
    if (!isObject(built)) {
      // An unknown function that is given a schema most likely sends about as much.
      const inner = chainOf(value).flatMap(({ args }) => args.filter(isSchema))[0];
      return inner && this.schemaOf(inner, conversion);
    }
    // An empty shape does not tell its version of zod, so the MCP SDK takes the newer one.
    if (Object.keys(built).length === 0) return { $schema: DRAFT_7, type: 'object', properties: {} };
    const isShape = Object.values(built).every((field) => field === undefined || isZodSchema(field));
    if (isShape)
      return this.zod.toJson(this.zod.make('object', [this.shapeOf(built)]), { ...conversion, closed: false });
    const json = JSON.stringify(built, (_, part: unknown) => (isZodSchema(part) ? this.unread({}) : part));
    const isValibot = isFrom(/^(?:v|valibot)$/, value) && !('$schema' in built);
    const isKnownForm = ['type', 'properties', 'anyOf', 'oneOf', 'allOf', '$ref'].some((key) => key in built);
    // A project's own table of parameters is sent as their properties, give or take.
    if (!isKnownForm) return this.unread({ type: 'object', properties: JSON.parse(json) as unknown });
    return { ...asObject(JSON.parse(json)), ...(isValibot && { $schema: DRAFT_7 }) };
  }

  private unread<T = undefined>(rest?: T): T {
    this.partial = true;
    return rest as T;
  }

  /** A constant that is used twice gives the same object, which zod 3 sends as a reference. */
  private build(value: Value | undefined): unknown {
    if (!value || value === UNDEFINED) return undefined;
    const known = this.built.get(value);
    const before = this.size;
    this.size += known?.size ?? (value.kind === 'text' ? 1 + value.value.length / 20 : 1);
    if (this.size > LARGEST) throw new RangeError('The schema is too large.');
    if (known) return known.result ?? (value.kind === 'scalar' ? null : this.unread());
    if (this.depth > DEEPEST) return this.unread();
    this.built.set(value, { result: undefined, size: 1 });
    this.depth++;
    const result = this.buildNew(value);
    this.depth--;
    this.built.set(value, { result, size: this.size - before });
    return result;
  }

  private buildNew(value: Value): unknown {
    if ('partial' in value && value.partial) this.unread();
    switch (value.kind) {
      case 'text':
      case 'scalar':
        return value.value;
      case 'list':
        return value.items.map((item) => this.build(item)).filter((item) => item !== undefined);
      case 'dictionary': {
        const spreads = (value.spreads ?? []).map((spread) => this.build(spread));
        const own = [...value.fields].filter(([, field]) => field !== UNDEFINED);
        return Object.fromEntries([
          ...spreads.flatMap((part) => Object.entries(isZodSchema(part) ? this.unread({}) : asObject(part))),
          ...own.map(([key, field]) => [key, this.build(field)] as const),
        ]);
      }
      case 'call':
        return this.called(value) ?? this.unread();
      default:
        return value.kind === 'function' ? this.build(run(value, [])) : this.unread();
    }
  }

  private called(call: Call): unknown {
    const { name, receiver, args } = call;
    const [first, second] = args;
    if (name === 'RegExp') return regExpOf(call);
    if (WRAPPER.test(name)) return this.schemaOf(first, { closed: true, inlined: true });
    if (CONVERTER.test(name)) {
      const options = asObject(this.build(first ? second : undefined));
      const isZod4 = name === 'toJSONSchema';
      const json = this.schemaOf(first ?? receiver, {
        io: options.io === 'input' || name.endsWith('Compat') ? 'input' : 'output',
        target: isZod4 && !/7/.test(String(options.target)) ? 'draft-2020-12' : 'draft-7',
        inlined: options.$refStrategy === 'none',
      });
      return json && /^openapi/i.test(String(options.target)) ? withoutKeys(json, ['$schema']) : json;
    }
    if (receiver?.kind !== 'call') return undefined;
    // Gemini's SDK names the types in an enum.
    if (/^(?:Schema)?Type$/.test(receiver.name) && /^[A-Z]+$/.test(name)) return name;
    if (BUILDER.test(receiver.name)) return this.byBuilder(name.toLowerCase(), args, /^v/.test(receiver.name));
    if (receiver.name === 'iso') return this.zod.member(this.zod.make('string', []), name, this.argumentsOf(call));
    if (ZOD.test(receiver.name) || receiver.name === 'coerce') {
      if (name === 'preprocess' || name === 'lazy') return this.build(second ?? first);
      return this.zod.make(name, this.argumentsOf(call));
    }
    const base = this.build(receiver);
    if (UNSEEN.test(name) && isZodSchema(base)) return base;
    // What is added to an unknown schema is still sent.
    const owner = base ?? this.zod.make(/^(?:extend|merge)$/.test(name) ? 'object' : 'unknown', [{}]);
    const passed = this.argumentsOf(call);
    const isUnknown = passed.some((arg, index) => arg === undefined && args[index] !== UNDEFINED);
    const result = isUnknown ? undefined : this.zod.member(owner, name, passed);
    return result ?? this.unread(name !== 'shape' && isZodSchema(base) ? base : undefined);
  }

  private argumentsOf({ name, args }: Call): unknown[] {
    const passed = args
      .slice(0, TAKES_NONE.test(name) ? 0 : TAKES_TWO.test(name) ? 2 : 1)
      .map((arg) => this.build(arg));
    if (/^(?:object|strictObject|looseObject|extend|safeExtend)$/.test(name)) return [this.shapeOf(passed[0])];
    if (name === 'enum' && asArray(passed[0]).length === 0 && !isObject(passed[0])) return this.unread([['']]);
    if (!/^(?:array|record|optional|nullable)$/.test(name)) return passed;
    const schemas = passed.map((schema) => this.orAny(schema));
    return name === 'record' && schemas.length === 1 ? [this.zod.make('string', []), ...schemas] : schemas;
  }

  private shapeOf(shape: unknown): JsonObject {
    const fields = Object.entries(isZodSchema(shape) ? this.unread({}) : asObject(shape));
    return Object.fromEntries(fields.map(([key, field]) => [key, this.orAny(field)]));
  }

  private orAny(schema: unknown): unknown {
    return isZodSchema(schema) ? schema : this.unread(this.zod.member(this.zod.make('any', []), 'optional', []));
  }

  /** TypeBox and valibot, which name most things alike. TypeBox takes further keywords as a last argument. */
  private byBuilder(name: string, args: readonly Value[], isValibot: boolean): JsonObject | undefined {
    const at = (index: number): unknown => this.build(args[index]);
    const made = (schema: JsonObject, optionsAt: number): JsonObject =>
      isValibot ? schema : { ...asObject(at(optionsAt)), ...schema };
    const constant = (value: unknown): JsonObject => ({ const: value, ...(!isValibot && { type: typeof value }) });
    if (/^(?:string|number|integer|boolean|null)$/.test(name)) return made({ type: name }, 0);
    if (name === 'any' || name === 'unknown') return made({}, 0);
    if (name === 'unsafe') return asObject(at(0));
    if (name === 'literal') return made(constant(at(0)), 1);
    if (name === 'array') return made({ type: 'array', items: at(0) ?? {} }, 1);
    if (name === 'union') return made({ anyOf: asArray(at(0)) }, 1);
    if (name === 'variant') return { oneOf: asArray(at(1)) };
    switch (name) {
      case 'enum':
      case 'picklist': {
        const values = Object.values(at(0) ?? []) as unknown[];
        return isValibot ? { enum: values, type: typeof values[0] } : made({ anyOf: values.map(constant) }, 1);
      }
      case 'record':
        return isValibot
          ? { type: 'object', propertyNames: at(0), additionalProperties: at(1) }
          : made({ type: 'object', patternProperties: { '^(.*)$': at(1) } }, 2);
      case 'object':
      case 'looseobject':
      case 'strictobject': {
        const fields = Object.entries(asObject(at(0))).map(([key, field]) => [key, asObject(field)] as const);
        const required = fields.filter(([, field]) => !this.optional.has(field)).map(([key]) => key);
        const rest = {
          ...((isValibot || required.length > 0) && { required }),
          ...(name === 'strictobject' && { additionalProperties: false }),
        };
        return made({ type: 'object', properties: Object.fromEntries(fields), ...rest }, 1);
      }
      case 'optional':
      case 'nullable':
      case 'nullish': {
        const inner = name === 'optional' ? asObject(at(0)) : { anyOf: [at(0) ?? {}, { type: 'null' }] };
        const schema = { ...inner, ...(args[1] && { default: at(1) }) };
        if (name !== 'nullable') this.optional.add(schema);
        return schema;
      }
      case 'pipe': {
        const base = asObject(at(0));
        const schema = args.slice(1).reduce((piped, action) => ({ ...piped, ...this.action(action, base) }), base);
        if (this.optional.has(base)) this.optional.add(schema);
        return schema;
      }
      default:
        return undefined;
    }
  }

  private action(value: Value, { type }: JsonObject): JsonObject {
    if (value.kind !== 'call' || !Object.hasOwn(VALIBOT_ACTIONS, value.name)) return this.unread({});
    const effect = VALIBOT_ACTIONS[value.name];
    const given = typeof effect === 'string' ? this.build(value.args[0]) : undefined;
    const keywords = typeof effect === 'string' ? { [effect]: given instanceof RegExp ? given.source : given } : effect;
    const renamed = (key: string): string => (type === 'array' ? key.replace('Length', 'Items') : key);
    return Object.fromEntries(Object.entries(keywords ?? {}).map(([key, limit]) => [renamed(key), limit]));
  }
}
