import { asArray, asObject, asString, type JsonObject } from '../../base/values';
import type { Modules } from '../frame';
import { dedented } from '../texts';
import { isNone, named, type Dictionary, type Value } from '../values';
import { decoratorsOf, lineageOf } from './classes';
import { docstringOf, itemsOf, parametersOf, type Parameter } from './definitions';
import { globalOf } from './names';
import { isClass, thingOf, type Defined, type Thing } from './things';

/** Shared constants can double a schema at every level, so reading stops at these limits. */
const DEEPEST = 24;
const MOST_STEPS = 20_000;

const text = (format: string): JsonObject => ({ format, type: 'string' });
const SIMPLE_TYPES = new Map<string, JsonObject>(Object.entries({
  str: { type: 'string' }, int: { type: 'integer' }, float: { type: 'number' }, bool: { type: 'boolean' },
  Any: {}, object: {}, bytes: text('binary'), datetime: text('date-time'), date: text('date'), time: text('time'),
  timedelta: text('duration'), UUID: text('uuid'), Path: text('path'), EmailStr: text('email'),
  AnyUrl: { ...text('uri'), minLength: 1 }, HttpUrl: { ...text('uri'), maxLength: 2083, minLength: 1 },
  PositiveInt: { exclusiveMinimum: 0, type: 'integer' }, NonNegativeInt: { minimum: 0, type: 'integer' },
  Decimal: { anyOf: [{ type: 'number' }, { type: 'string' }] },
})); // prettier-ignore
const CONSTRAINTS = Object.entries({
  ge: 'minimum', le: 'maximum', gt: 'exclusiveMinimum', lt: 'exclusiveMaximum', multiple_of: 'multipleOf',
  min_length: 'minLength', max_length: 'maxLength', min_items: 'minItems', max_items: 'maxItems', pattern: 'pattern',
}); // prettier-ignore
/** Pydantic copies keywords that it does not know into the schema. These it knows, and leaves out or renames. */
const FIELD_SETTINGS =
  /^(?:default_factory|\w*alias|json_schema_extra|exclude|repr|frozen|strict|init|kw_only|discriminator|validate_default|[gl][et]|multiple_of|m(?:in|ax)_(?:length|items)|pattern)$/;
const MODEL_BASE = /^(?:BaseModel|TypedDict|Generic|ABC|object)$/;

const isField = (value: Value | undefined): value is Thing => /^(?:[Ff]ield|Doc)$/.test(thingOf(value)?.name ?? '');

const isTypedDict = (type: Defined): boolean => lineageOf(type).some(({ name }) => name === 'TypedDict');

function defined(object: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(object).filter(([, value]) => value !== undefined));
}

function titleOf(name: string): string {
  return name
    .toLowerCase()
    .replace(/\p{L}+/gu, (word) => word.charAt(0).toUpperCase() + word.slice(1))
    .replaceAll('_', ' ')
    .trim();
}

function enumOf(values: readonly unknown[]): JsonObject {
  const types = new Set(values.map((value) => (Number.isInteger(value) ? 'integer' : typeof value)));
  return { enum: values, ...(types.size === 1 && values[0] !== null && { type: [...types][0] }) };
}

/** A union within a union is merged into it. */
function flattened(options: readonly JsonObject[]): JsonObject[] {
  return options.flatMap<JsonObject>((one) =>
    Object.keys(one).join() === 'anyOf' ? asArray(one.anyOf).map(asObject) : one,
  );
}

const unionOf = (anyOf: readonly JsonObject[]): JsonObject => (anyOf.length === 1 ? asObject(anyOf[0]) : { anyOf });

function declaredIn(type: Defined): Map<string, Parameter> {
  const declared = new Map<string, Parameter>();
  for (const base of lineageOf(type).filter(isClass).reverse()) {
    const isTotal = !/\btotal\s*=\s*False/.test(base.frame.written(base.node.getChild('ArgList')));
    for (const field of parametersOf(base)) {
      const isLeft = !isTotal && field.type && thingOf(field.type)?.name !== 'Required';
      declared.set(field.name, isLeft ? { ...field, type: named('NotRequired', undefined, [field.type]) } : field);
    }
  }
  return declared;
}

/** Writes one JSON Schema as Pydantic would, and notes whether anything in it could not be read. */
export class SchemaWriter {
  isPartial = false;
  private readonly definitions = new Map<string, JsonObject>();
  private steps = 0;

  constructor(
    private readonly modules: Modules,
    /** Whether the text in `Annotated[str, "text"]` describes a parameter. */
    private readonly readsNotes = false,
  ) {}

  private unread(): undefined {
    this.isPartial = true;
    return undefined;
  }

  private isSpent(depth: number): boolean {
    return depth > DEEPEST || ++this.steps > MOST_STEPS;
  }

  /** Adds the models and enums that the schema refers to. */
  finished(schema: JsonObject): JsonObject {
    const sorted = [...this.definitions].sort(([a], [b]) => (a < b ? -1 : 1));
    return sorted.length > 0 ? { $defs: Object.fromEntries(sorted), ...schema } : schema;
  }

  json(value: Value | undefined, depth = 0): unknown {
    if (!value) return undefined;
    if (this.isSpent(depth)) return this.unread();
    if ((value.kind === 'text' || value.kind === 'dictionary') && value.partial) this.unread();
    if (value.kind === 'text' || value.kind === 'scalar') return value.value;
    if (value.kind === 'list') {
      return value.items.map((item) => this.json(item, depth + 1)).filter((item) => item !== undefined);
    }
    if (value.kind === 'dictionary') {
      const fields = [...value.fields].map(([key, field]) => [key, this.json(field, depth + 1)] as const);
      return defined(Object.fromEntries(fields));
    }
    if (value.kind !== 'call') return this.unread();
    // Google's SDKs spell a schema with classes: Schema(type=Type.OBJECT).
    if (value.name === 'Schema') return this.json({ kind: 'dictionary', fields: value.fields }, depth + 1);
    if (thingOf(value.receiver)?.name === 'Type') return value.name;
    const model = value.name === 'json_schema' ? thingOf(value.receiver)?.args[0] : value.receiver;
    if (!/^(?:(?:model_)?json_)?schema$/.test(value.name) || !isClass(model)) return this.unread();
    const writer = new SchemaWriter(this.modules);
    writer.steps = this.steps;
    const schema = writer.finished(writer.model(model, depth + 1));
    this.steps = writer.steps;
    this.isPartial ||= writer.isPartial;
    return schema;
  }

  /** An enum, a Pydantic model, a typed dictionary or a data class. */
  model(type: Defined, depth = 0): JsonObject {
    const lineage = lineageOf(type);
    const docstring = docstringOf(type);
    const about = defined({ description: docstring && dedented(docstring.value), title: type.name });
    if (lineage.some(({ name }) => /^(?:Str|Int)?Enum$/.test(name))) {
      return { ...about, ...enumOf(asArray(this.json({ kind: 'list', items: itemsOf(type) ?? [] }, depth))) };
    }
    const bases = lineage.filter((base) => !isClass(base));
    const isModel = bases.length > 0 || decoratorsOf(type).some(({ name }) => name === 'dataclass');
    if (!isModel || bases.some(({ name }) => !MODEL_BASE.test(name))) this.unread();
    const declared = declaredIn(type);
    const fields = [...declared.values()].filter(
      ({ name, type }) => type && !/^(?:_|model_config$)/.test(name) && thingOf(type)?.name !== 'ClassVar',
    );
    const config = declared.get('model_config')?.initial;
    const settings = config && 'fields' in config ? config.fields : undefined;
    const extra = this.json(settings?.get('extra'));
    return {
      ...((extra === 'forbid' || extra === 'allow') && { additionalProperties: extra === 'allow' }),
      ...about,
      ...this.object(fields, depth + 1),
      ...asObject(this.json(settings?.get('json_schema_extra'), depth)),
    };
  }

  object(parameters: readonly Parameter[], depth = 0): JsonObject {
    const fields = parameters.map((parameter) => this.field(parameter, depth));
    const required = fields.filter(([, , isRequired]) => isRequired).map(([key]) => key);
    const properties = Object.fromEntries(fields.map(([key, schema]) => [key, schema]));
    return { properties, ...(required.length > 0 && { required }), type: 'object' };
  }

  /** As the Claude Agent SDK writes it, without Pydantic. Of a class, it only knows a typed dictionary. */
  plainObject(value: Dictionary | Defined, depth = 0): JsonObject {
    const isListed = value.kind === 'dictionary';
    if (isListed ? value.partial : lineageOf(value).some((base) => !isClass(base) && !MODEL_BASE.test(base.name)))
      this.unread();
    if (!isListed && !isTypedDict(value)) return { type: 'object', properties: {} };
    const fields = isListed
      ? [...value.fields]
      : [...declaredIn(value)].map(([name, { type }]) => [name, type] as const);
    const properties = Object.fromEntries(fields.map(([name, type]) => [name, this.plainType(type, depth + 1)]));
    const required = fields
      .filter(([, type]) => isListed || thingOf(type)?.name !== 'NotRequired')
      .map(([name]) => name);
    return {
      type: 'object',
      properties,
      ...(isListed ? { required } : required.length > 0 && { required: required.sort() }),
    };
  }

  /** Whatever that SDK does not know is a string. */
  private plainType(value: Value | undefined, depth: number): JsonObject {
    if (this.isSpent(depth) || value?.kind === 'unknown' || value?.kind === 'text') this.unread();
    if (value?.kind !== 'call' || depth > DEEPEST || this.steps > MOST_STEPS) return { type: 'string' };
    if (isClass(value)) return isTypedDict(value) ? this.plainObject(value, depth) : { type: 'string' };
    const { name, args } = value as Thing;
    const inner = (type: Value | undefined): JsonObject => this.plainType(type, depth + 1);
    if (/^(?:Annotated|(?:Not)?Required|ReadOnly)$/.test(name)) {
      const note = args.slice(1).find(({ kind }) => kind === 'text');
      return { ...inner(args[0]), ...(note && { description: this.json(note) }) };
    }
    if (/^(?:Union|Optional)$/.test(name)) return unionOf(flattened(args.filter((arg) => !isNone(arg)).map(inner)));
    if (/^list$/i.test(name)) return { type: 'array', ...(args[0] && { items: inner(args[0]) }) };
    if (/^dict$/i.test(name)) return { type: 'object' };
    // A type of another package may be a typed dictionary.
    if (!SIMPLE_TYPES.has(name) && !/^(?:literal|tuple|sequence|mapping|set)$/i.test(name)) this.unread();
    return (/^(?:int|float|bool)$/.test(name) ? SIMPLE_TYPES.get(name) : undefined) ?? { type: 'string' };
  }

  private field({ name, type, initial }: Parameter, depth: number): [key: string, JsonObject, isRequired: boolean] {
    const notes = thingOf(type)?.name === 'Annotated' ? (thingOf(type)?.args.slice(1) ?? []) : [];
    const settings = new Map([...notes, initial].filter(isField).flatMap(({ fields }) => [...fields]));
    const written = isField(initial)
      ? (initial.args[0] ?? settings.get('default'))
      : (initial ?? settings.get('default'));
    const fallback = thingOf(written)?.name === '...' ? undefined : written;
    const key = asString(this.json(settings.get('alias'))) ?? name;
    const base = this.annotated(type ? this.type(type, depth) : {}, isField(initial) ? [initial] : [], depth);
    const options = asArray(base.anyOf).filter((option) => asObject(option).type !== 'null');
    const isReference = '$ref' in base || (options.length === 1 && '$ref' in asObject(options[0]));
    const note = this.readsNotes && depth === 0 ? notes.find(({ kind }) => kind === 'text') : undefined;
    const added = { default: this.json(fallback, depth), description: this.json(note) };
    const isRequired = !fallback && !settings.has('default_factory') && thingOf(type)?.name !== 'NotRequired';
    return [key, defined({ ...added, title: isReference ? undefined : titleOf(key), ...base }), isRequired];
  }

  private annotated(base: JsonObject, notes: readonly Value[], depth: number): JsonObject {
    return notes.filter(isField).reduce((schema, { name, fields, partial }) => {
      if (name !== 'Field') return schema;
      if (partial) this.unread();
      const constrained = (option: JsonObject): JsonObject => {
        if (option.type === 'null') return option;
        const limits = CONSTRAINTS.map(([key, keyword]) => {
          const suited = option.type === 'array' ? keyword.replace('Length', 'Items') : keyword;
          return fields.has(key) ? { [suited]: this.json(fields.get(key)) } : {};
        });
        return Object.assign({}, option, ...limits) as JsonObject;
      };
      const copied = [...fields].filter(([key]) => key !== 'default' && !FIELD_SETTINGS.test(key));
      const isNullable = asArray(schema.anyOf).length === 2;
      return defined({
        ...(isNullable
          ? { ...schema, anyOf: asArray(schema.anyOf).map(asObject).map(constrained) }
          : constrained(schema)),
        ...Object.fromEntries(copied.map(([key, value]) => [key, this.json(value, depth + 1)])),
        ...asObject(this.json(fields.get('json_schema_extra'), depth + 1)),
      });
    }, base);
  }

  type(value: Value | undefined, depth = 0): JsonObject {
    if (isNone(value)) return { type: 'null' };
    if (this.isSpent(depth)) return this.unread() ?? {};
    if (value?.kind === 'text') {
      return this.type(globalOf(value.value, this.modules.open(value.span.file)) ?? named(value.value), depth + 1);
    }
    if (value?.kind !== 'call') return this.unread() ?? {};
    if (isClass(value)) {
      if (!this.definitions.has(value.name)) {
        this.definitions.set(value.name, {}).set(value.name, this.model(value, depth + 1));
      }
      return { $ref: `#/$defs/${value.name}` };
    }
    const { name, args } = value as Thing;
    const inner = (type: Value | undefined): JsonObject => (type ? this.type(type, depth + 1) : {});
    if (name === 'Annotated') return this.annotated(inner(args[0]), args.slice(1), depth);
    if (/^(?:(?:Not)?Required|ReadOnly|Final|SkipValidation)$/.test(name)) return inner(args[0]);
    if (name === 'NewType') return inner(args[1]);
    if (name === 'Literal') {
      const items = args.flatMap((arg) => itemsOf(arg) ?? thingOf(arg)?.args ?? arg);
      const { enum: values, ...type } = enumOf(asArray(this.json({ kind: 'list', items }, depth)));
      return { ...(items.length === 1 ? { const: asArray(values)[0] } : { enum: values }), ...type };
    }
    if (name === 'Union' || name === 'Optional') {
      const all = flattened(args.map(inner));
      const others = all.filter((option) => option.type !== 'null');
      return unionOf(name === 'Optional' || others.length < all.length ? [...others, { type: 'null' }] : others);
    }
    if (/^tuple$/i.test(name) && args.length > 0 && thingOf(args[1])?.name !== '...') {
      return { maxItems: args.length, minItems: args.length, prefixItems: args.map(inner), type: 'array' };
    }
    if (/^(?:list|tuple|sequence|iterable|(?:frozen)?set)$/i.test(name)) {
      return { items: inner(args[0]), type: 'array', ...(/set$/i.test(name) && { uniqueItems: true }) };
    }
    if (/^(?:dict|mapping)$/i.test(name)) {
      const values = inner(args[1]);
      return { additionalProperties: Object.keys(values).length === 0 || values, type: 'object' };
    }
    return SIMPLE_TYPES.get(name) ?? this.unread() ?? {};
  }
}
