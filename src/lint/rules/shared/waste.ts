import { groupBy, unique } from '../../../base/collections';
import { memoByObject } from '../../../base/memo';
import { asArray, asObject, asString, isObject, type JsonObject, type KeyPath } from '../../../base/values';
import { listOf, shortened } from '../../../base/wording';
import { DEFINITION_TABLES } from '../../../formats/jsonSchema';
import { changedSchema, typedBranchOf, type SchemaChange } from '../../../formats/schemaChanges';
import { subschemasOf, type Subschema } from './schema';

/** What one kind of waste takes out of one schema. */
export interface Cut {
  readonly changes: readonly SchemaChange[];
  readonly lean: JsonObject;
}

export interface Waste {
  /** One for each of a server's schemas. */
  cutsOf(schemas: readonly JsonObject[]): Cut[];
  /** Words that follow "tokens on". They are given the wasteful schemas. */
  what(schemas: readonly JsonObject[]): string;
  readonly advice: string;
  /** Present where the cut leaves the accepted inputs exactly as they are. */
  readonly fix?: { readonly title: string; isSafe(schema: JsonObject): boolean };
}

const LONGEST_ENUM = 20;
/** In characters. A shorter description is about as short as it can be. */
const SHORTEST_REPEAT = 40;
const NOTES = ['title', 'description', 'default', 'examples', 'deprecated'];
/** Each of these lets null pass, and means the same in every dialect from draft 6 on. */
const CONSTRAINTS = [
  'minLength', 'maxLength', 'pattern', 'minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum', 'multipleOf',
  'items', 'minItems', 'maxItems', 'uniqueItems', 'properties', 'patternProperties', 'additionalProperties',
  'required', 'minProperties', 'maxProperties',
]; // prettier-ignore
const IN_EVERY_DIALECT = new Set([
  ...NOTES, ...CONSTRAINTS, ...DEFINITION_TABLES, 'type', 'enum', 'const', 'anyOf', 'oneOf', 'allOf', 'not', '$ref',
]); // prettier-ignore
const FOLDABLE = new Set([...NOTES, ...CONSTRAINTS, 'type', 'format']);
/** Python's MCP package names the whole schema after the function. */
const PYTHON_TITLE = /^[a-z_]\w*Arguments$/;
const DIALECT = /^https?:\/\/json-schema\.org\/(?:draft-0[67]|draft\/(?:2019-09|2020-12))\/schema#?$/;

function cutOf(schema: JsonObject, changes: readonly SchemaChange[]): Cut {
  return { changes, lean: changes.length > 0 ? changedSchema(schema, changes) : schema };
}

/** Counters remember a schema by its identity, so the lean one is made once. */
function each(changesOf: (schema: JsonObject) => SchemaChange[]): Waste['cutsOf'] {
  const cut = memoByObject((schema: JsonObject) => cutOf(schema, changesOf(schema)));
  return (schemas) => schemas.map(cut);
}

type Test = (subschema: Subschema, schema: JsonObject) => boolean;

function keyword(key: string, test: Test, type?: SchemaChange['type']): Waste['cutsOf'] {
  return each((schema) => changesTo(schema, key, test, type));
}

/** The keyword wherever it passes the test, unless a reference leads into it. */
function changesTo(schema: JsonObject, key: string, test: Test, type: SchemaChange['type'] = 'remove'): SchemaChange[] {
  const { inUse, targets } = subschemasOf(schema);
  const isFree = ({ keys }: Subschema): boolean =>
    targets?.every((target) => [...keys, key].some((step, index) => target[index] !== String(step))) ?? false;
  return inUse
    .filter((it) => key in it.node && test(it, schema) && isFree(it))
    .map(({ keys }) => ({ type, keys, key }));
}

const unusedDefinitions: Waste = {
  cutsOf: each((schema) =>
    [...groupBy(subschemasOf(schema).unused, ([table]) => table)].flatMap(([table, unused]): SchemaChange[] =>
      unused.length === Object.keys(asObject(schema[table])).length
        ? [{ type: 'remove', keys: [], key: table }]
        : unused.map(([, key]) => ({ type: 'remove', keys: [table], key })),
    ),
  ),
  what(schemas): string {
    const unused = schemas.flatMap((schema) => subschemasOf(schema).unused);
    const tables = listOf(unique(unused.map(([table]) => `"${table}"`)));
    return `${tables} that nothing refers to (${examples(unused.map(([, name]) => name))})`;
  },
  advice: 'Give each tool only the definitions that it uses.',
  fix: { title: 'Remove the unused definitions', isSafe: () => true },
};

export const repeatedText: Waste = {
  cutsOf(schemas): Cut[] {
    const seen = new Set<string>();
    return schemas.map((schema) => {
      const changes = changesTo(schema, 'description', ({ node }) => seen.has(asString(node.description) ?? ''));
      for (const text of longTextsOf(schema)) seen.add(text);
      return cutOf(schema, changes);
    });
  },
  what(schemas): string {
    const repeats = [...groupBy(schemas.flatMap(longTextsOf), (text) => text)];
    const [heaviest = ''] =
      repeats.sort(([a, as], [b, bs]) => b.length * (bs.length - 1) - a.length * (as.length - 1))[0] ?? [];
    return `parameter descriptions that another tool already has, such as "${shortened(heaviest, 60)}"`;
  },
  advice: 'Shorten them, or explain a shared parameter once, in the instructions.',
};

/** Each parameter whose description is in two or more of the schemas, the first use included. */
export function repeatsIn(schemas: readonly JsonObject[]): { name: string; keys: KeyPath }[][] {
  const uses = groupBy(schemas.flatMap(longTextsOf), (text) => text);
  return schemas.map((schema) =>
    subschemasOf(schema)
      .inUse.filter(({ node }) => (uses.get(asString(node.description) ?? '')?.length ?? 0) > 1)
      .map((it) => ({ name: nameOf(it), keys: [...it.keys, 'description'] })),
  );
}

const longTextsOf = memoByObject((schema: JsonObject): string[] => {
  const texts = subschemasOf(schema).inUse.map(({ node }) => asString(node.description) ?? '');
  return unique(texts.filter(({ length }) => length >= SHORTEST_REPEAT));
});

function allowsAnything({ node: { additionalProperties: value } }: Subschema, schema: JsonObject): boolean {
  const isOpen = value === true || (isObject(value) && Object.keys(value).length === 0);
  // Beside that keyword, it marks the other properties as seen.
  return isOpen && !JSON.stringify(schema).includes('"unevaluatedProperties"');
}

function isNeedlessDialect({ keys }: Subschema, schema: JsonObject): boolean {
  const name = asString(schema.$schema) ?? '';
  // MCP reads a schema without it as 2020-12.
  return keys.length === 0 && DIALECT.test(name) && (name.includes('2020-12') || meansTheSameInEveryDialect(schema));
}

function meansTheSameInEveryDialect(schema: JsonObject): boolean {
  const { inUse, unused } = subschemasOf(schema);
  const hasTuple = unused.length > 0 && JSON.stringify(schema).includes('"items":[');
  return (
    !hasTuple &&
    inUse.every(({ node }) => {
      const keywords = Object.keys(node).filter((key) => node !== schema || key !== '$schema');
      // Early dialects ignore what stands beside a reference, and write a tuple as a list of items.
      if ('$ref' in node) return keywords.every((key) => key === '$ref' || NOTES.includes(key));
      return !Array.isArray(node.items) && keywords.every((key) => IN_EVERY_DIALECT.has(key));
    })
  );
}

const isLongEnum = ({ node }: Subschema): boolean => asArray(node.enum).length > LONGEST_ENUM;

const longEnums: Waste = {
  cutsOf: keyword('enum', isLongEnum),
  what(schemas): string {
    const long = schemas.flatMap((schema) => subschemasOf(schema).inUse.filter(isLongEnum));
    return `enums of over ${LONGEST_ENUM} values (${examples(long.map(nameOf))})`;
  },
  advice: 'Where the values follow a standard that models know, name it and check the value in the handler.',
};

export const nullUnions: Waste = {
  cutsOf: keyword('anyOf', isFoldable, 'fold-null'),
  what: () => '"anyOf" that only adds null to a type',
  advice: 'Write a list of types, such as "type": ["string", "null"].',
  // Not every reader of schemas takes a list of types.
  fix: { title: 'Write "anyOf" with null as a list of types', isSafe: () => false },
};

/** A branch with `enum`, `const` or `$ref` stays, since those would go on to reject null. */
function isFoldable({ node }: Subschema): boolean {
  const branches = asArray(node.anyOf);
  const index = typedBranchOf(branches);
  const typed = asObject(branches[index]);
  return (
    branches.length === 2 &&
    JSON.stringify(branches[1 - index]) === '{"type":"null"}' &&
    typeof typed.type === 'string' &&
    typed.type !== 'null' &&
    Object.keys(node).every((key) => key === 'anyOf' || NOTES.includes(key)) &&
    Object.keys(typed).every((key) => FOLDABLE.has(key) && !(key in node))
  );
}

const generatedTitles: Waste = {
  cutsOf: keyword('title', repeatsName),
  what: () => 'titles that only repeat a name',
  advice: 'Leave them out.',
  fix: { title: 'Remove the titles that repeat a name', isSafe: () => true },
};

function repeatsName({ keys, node }: Subschema): boolean {
  const letters = (text: string): string => text.toLowerCase().replace(/[\s_-]/g, '');
  const title = asString(node.title) ?? '';
  if (keys.length === 0) return PYTHON_TITLE.test(title);
  return keys.at(-2) === 'properties' && letters(title) === letters(String(keys.at(-1)));
}

/** The parameter or definition that it belongs to. */
function nameOf({ keys }: Subschema): string {
  const tables = ['properties', ...DEFINITION_TABLES];
  return String(keys.findLast((_, index) => tables.includes(String(keys[index - 1]))) ?? 'the input');
}

function examples(names: readonly string[]): string {
  return listOf(unique(names).map((name) => shortened(name, 40)));
}

/** "Leave it out" is no help where a library wrote that part, unless we know how that library is told. */
export function adviceOn(waste: Waste, schemas: readonly JsonObject[], isWritten: boolean): string {
  if (isWritten || [repeatedText, longEnums, unusedDefinitions].includes(waste)) return ` ${waste.advice}`;
  return waste === generatedTitles && schemas.some(({ title }) => PYTHON_TITLE.test(asString(title) ?? ''))
    ? " Python's mcp package has no setting for this: override list_tools() in a subclass of its server, and remove them from each schema there."
    : '';
}

export const WASTES: readonly Waste[] = [
  unusedDefinitions,
  repeatedText,
  longEnums,
  nullUnions,
  generatedTitles,
  {
    cutsOf: keyword('$schema', isNeedlessDialect),
    what: () => '"$schema" lines that change nothing',
    advice: 'Leave them out.',
    fix: { title: 'Remove "$schema"', isSafe: meansTheSameInEveryDialect },
  },
  {
    cutsOf: keyword('additionalProperties', allowsAnything),
    what: () => '"additionalProperties" that allows anything, as is the default',
    advice: 'Leave it out unless it restricts something.',
    // Converters to a strict mode take its absence for `false`.
    fix: { title: 'Remove "additionalProperties" where it allows anything', isSafe: () => false },
  },
  {
    cutsOf: keyword('additionalProperties', ({ node }) => node.additionalProperties === false),
    what: () => '"additionalProperties": false',
    advice: 'It can go only if the handlers refuse unknown keys themselves and no strict mode needs it.',
  },
];
