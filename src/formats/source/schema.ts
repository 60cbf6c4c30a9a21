import { asObject, type JsonObject } from '../../base/values';
import { firstOf, type Call, type Definition, type Fields, type Value } from './values';

/** Shared constants can double a schema at every level, so reading stops here. */
const DEEPEST = 12;
const TYPES = new Map(
  Object.entries({
    string: 'string', str: 'string', number: 'number', float: 'number', int: 'integer', boolean: 'boolean',
    bool: 'boolean', array: 'array', list: 'array', List: 'array', record: 'object', dict: 'object', Dict: 'object',
  }),
); // prettier-ignore
const FIELD_KEYWORDS = Object.entries({
  description: 'description', default: 'default', ge: 'minimum', le: 'maximum', gt: 'exclusiveMinimum',
  lt: 'exclusiveMaximum', min_length: 'minLength', max_length: 'maxLength',
}); // prettier-ignore

/** As much of a schema as can be read: JSON, zod, a Python signature or a Pydantic model. */
export function inputSchemaOf(value: Value | undefined): JsonObject {
  if (value?.kind !== 'dictionary') return { type: 'object', ...schemaOf(value, 0) };
  return value.fields.get('type')?.kind === 'text' ? asObject(jsonOf(value)) : shapeSchema(value.fields, 0);
}

function jsonOf(value: Value | undefined, depth = 0): unknown {
  if (value?.kind === 'text' || value?.kind === 'scalar') return value.value;
  if (depth > DEEPEST) return undefined;
  if (value?.kind === 'list') {
    const items = value.items.map((item) => jsonOf(item, depth + 1));
    return items.includes(undefined) ? undefined : items;
  }
  if (value?.kind !== 'dictionary') return undefined;
  return known(Object.fromEntries([...value.fields].map(([key, field]) => [key, jsonOf(field, depth + 1)])));
}

function known(object: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(object).filter(([, value]) => value !== undefined));
}

function objectSchema(entries: readonly (readonly [string, JsonObject, boolean])[]): JsonObject {
  const required = entries.filter(([, schema, optional]) => !optional && !('default' in schema)).map(([name]) => name);
  const properties = Object.fromEntries(entries.map(([name, schema]) => [name, schema]));
  return { type: 'object', properties, ...(required.length > 0 && { required }) };
}

function shapeSchema(fields: Fields, depth: number): JsonObject {
  return objectSchema([...fields].map(([name, field]) => [name, schemaOf(field, depth + 1), isOptional(field)]));
}

function isOptional(value: Value | undefined): boolean {
  return value?.kind === 'call' && (/^(?:optional|nullish|default)$/.test(value.name) || isOptional(value.receiver));
}

function signatureSchema({ parameters }: Definition, depth: number): JsonObject {
  const sent = parameters.filter(({ name, type }) => {
    const isContext = type?.kind === 'call' && /^(?:(?:Run|Tool)?Context(?:Wrapper)?|RunnableConfig)$/.test(type.name);
    return !isContext && !/^(?:self|cls|model_config)$/.test(name);
  });
  return objectSchema(
    sent.map(({ name, type, initial }) => {
      const isField = initial?.kind === 'call' && initial.name === 'Field';
      const extras = isField ? fieldSchema(initial) : known({ default: jsonOf(initial) });
      return [
        name,
        { ...schemaOf(type, depth + 1), ...extras },
        isField ? initial.fields.has('default_factory') : !!initial,
      ];
    }),
  );
}

function fieldSchema({ args, fields }: Call): JsonObject {
  const keywords = FIELD_KEYWORDS.map(([key, keyword]) => [keyword, jsonOf(firstOf(fields, [key]))] as const);
  return { ...known({ default: jsonOf(args[0]) }), ...known(Object.fromEntries(keywords)) };
}

function schemaOf(value: Value | undefined, depth: number): JsonObject {
  if (depth > DEEPEST) return {};
  if (value?.kind === 'definition') {
    const isEnum = value.fields.size > 0 && value.parameters.every(({ type }) => !type);
    return isEnum
      ? known({ enum: jsonOf({ kind: 'list', items: [...value.fields.values()] }) })
      : signatureSchema(value, depth);
  }
  if (value?.kind !== 'call') return {};
  const { name, args } = value;
  const [first] = args;
  const base = schemaOf(value.receiver, depth);
  const bounded = base.type === 'string' ? 'Length' : base.type === 'array' ? 'Items' : 'imum';
  switch (name) {
    case 'object':
    case 'strictObject':
    case 'looseObject':
    case 'extend': {
      if (first?.kind !== 'dictionary') return base;
      const added = shapeSchema(first.fields, depth);
      const required = [base.required ?? [], added.required ?? []].flat();
      const properties = { ...asObject(base.properties), ...asObject(added.properties) };
      return { ...added, properties, ...(required.length > 0 && { required }) };
    }
    case 'describe':
      return known({ ...base, description: jsonOf(first) });
    case 'default':
      return known({ ...base, default: jsonOf(first) });
    case 'min':
    case 'max':
      return known({ ...base, [name + bounded]: jsonOf(first) });
    case 'enum':
      return known({ type: 'string', enum: first?.kind === 'list' ? jsonOf(first) : undefined });
    case 'Literal':
    case 'literal':
      return known({ enum: jsonOf({ kind: 'list', items: args }) });
    case 'Field':
      return fieldSchema(value);
    case 'Annotated':
      return args.reduce<JsonObject>(
        (schema, arg) => ({
          ...schema,
          ...(arg.kind === 'text' ? { description: arg.value } : schemaOf(arg, depth + 1)),
        }),
        {},
      );
    case 'Optional':
    case 'Union': {
      const options = args.filter((arg) => arg.kind !== 'scalar').map((arg) => schemaOf(arg, depth + 1));
      return options.length > 1 ? { anyOf: options } : (options[0] ?? {});
    }
    case 'jsonSchema':
      return asObject(jsonOf(first));
    case 'optional':
    case 'zodToJsonSchema':
    case 'toJSONSchema':
    case 'zodSchema':
      return first ? schemaOf(first, depth + 1) : base;
  }
  const type = TYPES.get(name);
  if (type === 'array') return { type, items: first ? schemaOf(first, depth + 1) : base };
  return type ? { ...base, type } : base;
}
