import { memoByObject } from '../../base/memo';
import { asArray, asObject, asString, withoutKeys, type JsonObject } from '../../base/values';
import type { TextFile } from '../../files/tree';
import { mapSchema, withoutKeywords } from '../../formats/jsonSchema';
import type { Frame } from '../frame';
import type { Value } from '../values';
import { lineageOf } from './classes';
import type { DocstringParser } from './docstring';
import { projectFile } from './scopes';
import { isClass, thingOf } from './things';

/** How an SDK turns a function into a tool. */
export interface Sdk {
  /** What its decorator's positional arguments mean. */
  readonly positional: readonly string[];
  /** With a parser it sends the summary and moves the argument list into the schema. Without, the whole docstring. */
  readonly parser?: DocstringParser;
  /** It sends `__doc__`, which keeps its indentation before Python 3.13. */
  readonly keepsMargin?: boolean;
  readonly readsNotes?: boolean;
  /** Its rules are not known in full, so the schema is a lower bound. */
  readonly isGuess?: boolean;
  /** Turns Pydantic's schema into the one that it sends. */
  input(schema: JsonObject, name: string): JsonObject;
}

const untitled = (schema: JsonObject): JsonObject => withoutKeywords(schema, ['title']);
const closed = (schema: JsonObject): JsonObject => ({ additionalProperties: false, ...schema });

/** Puts definitions where they are used. A schema that contains itself stays as it is. */
function inlined(schema: JsonObject, isWanted = (_: JsonObject): boolean => true): JsonObject {
  let left = 200;
  const expanded = (one: JsonObject): JsonObject => {
    const target = asObject(schema.$defs)[asString(one.$ref)?.slice('#/$defs/'.length) ?? ''];
    if (!target || !isWanted(one) || left-- <= 0) return one;
    return { ...mapSchema(asObject(target), expanded), ...withoutKeys(one, ['$ref']) };
  };
  const result = mapSchema(schema, expanded);
  return left < 0 ? schema : result;
}

export function flat(schema: JsonObject): JsonObject {
  const whole = inlined(schema);
  return untitled(whole === schema ? schema : withoutKeys(whole, ['$defs']));
}

function strict(schema: JsonObject): JsonObject {
  const tightened = mapSchema(schema, (one) => ({
    ...(one.default === null ? withoutKeys(one, ['default']) : one),
    ...('properties' in one && { additionalProperties: false, required: Object.keys(asObject(one.properties)) }),
  }));
  return inlined(tightened, (reference) => Object.keys(reference).length > 1);
}

/** Says `nullable` in place of a union with null. */
export function nullable(schema: JsonObject): JsonObject {
  return mapSchema(flat(schema), (one) => {
    const options = asArray(one.anyOf).filter((option) => asObject(option).type !== 'null');
    const plain = options.length === 1 ? { ...asObject(options[0]), ...withoutKeys(one, ['anyOf']) } : one;
    return options.length === 1 || 'default' in one ? { ...withoutKeys(plain, ['default']), nullable: true } : one;
  });
}

export const SDKS = {
  fastmcp: {
    positional: ['name'],
    parser: 'griffe',
    readsNotes: true,
    input: (schema): JsonObject => closed(flat(schema)),
  },
  mcp: {
    positional: ['name', 'title', 'description'],
    keepsMargin: true,
    input: (schema, name): JsonObject => ({ ...schema, title: `${name}Arguments` }),
  },
  claude: { positional: ['name', 'description', 'input_schema'], input: flat },
  pydantic: {
    positional: [],
    parser: 'griffe',
    input: ({ $defs, ...schema }): JsonObject => closed({ ...($defs !== undefined && { $defs }), ...untitled(schema) }),
  },
  smolagents: { positional: [], parser: 'headings', input: nullable },
  adk: { positional: [], input: (schema, name): JsonObject => ({ ...schema, title: `${name}Params` }) },
  crewai: { positional: ['name'], keepsMargin: true, isGuess: true, input: flat },
  langchain: { positional: ['name'], keepsMargin: true, readsNotes: true, input: flat },
  agents: {
    positional: [],
    parser: 'griffe',
    readsNotes: true,
    input: (schema, name): JsonObject => strict({ ...schema, title: `${name}_args` }),
  },
  anthropic: { positional: [], parser: 'headings', input: closed },
  other: { positional: ['name', 'description'], parser: 'headings', readsNotes: true, isGuess: true, input: flat },
} satisfies Record<string, Sdk>;

export type SdkName = keyof typeof SDKS;

/** Where a file imports several, the earlier one is the likelier to make its tools. */
const PACKAGES = Object.entries({
  fastmcp: 'fastmcp', mcp: 'mcp', claude: 'claude_(?:agent|code)_sdk', pydantic: 'pydantic_ai',
  smolagents: 'smolagents', adk: 'google\\.(?:adk|genai|generativeai)', crewai: 'crewai\\w*',
  langchain: 'lang(?:chain|graph)\\w*|deepagents', agents: 'agents', anthropic: 'anthropic',
  other: 'strands|llama_index|autogen\\w*|agno|semantic_kernel|agent_framework|livekit|haystack|dspy|swarm|ollama|browser_use',
} satisfies Record<SdkName, string>) as [SdkName, string][]; // prettier-ignore

/** The SDK that a value comes from, through instances, subclasses and the types of parameters. */
export function sdkOf(value: Value | undefined, depth = 0): SdkName | undefined {
  const thing = thingOf(value);
  if (!thing || depth > 8) return undefined;
  const { path } = thing;
  if (path) return PACKAGES.find(([, name]) => new RegExp(`^(?:${name})(?:\\.|$)`).test(path))?.[0];
  const sources = isClass(value)
    ? lineageOf(value).filter((base) => !isClass(base))
    : [thing.callee ?? thing.receiver, ...(/^(?:Optional|Union)$/.test(thing.name) ? thing.args : [])];
  return sources.map((source) => sdkOf(source, depth + 1)).find(Boolean);
}

export const importedSdk = memoByObject(({ text }: TextFile): SdkName | undefined => {
  // Servers of both kinds import types from the official package.
  const imports = (text.match(/^[ \t]*(?:from|import) .*/gm) ?? []).filter(
    (line) => !/mcp(?:\.| import )types/.test(line),
  );
  return PACKAGES.find(([, name]) => imports.some((line) => new RegExp(`^\\s*\\w+ (?:${name})\\b`).test(line)))?.[0];
});

const requirementsOf = memoByObject((frame: Frame): string =>
  ['pyproject.toml', 'requirements.txt'].map((name) => projectFile(name, frame)).join('\n'),
);

/** The kind of MCP server that a project has, for a file that does not say. */
export function serverSdk(frame: Frame): SdkName {
  return /(?:^|["'])fastmcp\s*(?:[<>=~[]|["']?$)/m.test(requirementsOf(frame)) ? 'fastmcp' : 'mcp';
}

/** Whether the project holds a package below a version, which is written without trailing zeros. */
export function isOlder(name: string, version: string, frame: Frame): boolean {
  const locked = new RegExp(`^name = "${name}"\\s+version = "([\\d.]+)`, 'm').exec(projectFile('uv.lock', frame))?.[1];
  const pin = new RegExp(`\\b${name}\\b[^\\n"']*?(==|~=|<)=?\\s*([\\d.]+)`);
  const [, sign, limit] = pin.exec(requirementsOf(frame)) ?? [];
  const order = (locked ?? limit)?.replace(/(?:\.0)+$/, '').localeCompare(version, 'en', { numeric: true }) ?? 1;
  return order < 0 || (order === 0 && !locked && sign === '<');
}

export const hasOldPython = memoByObject((frame: Frame): boolean =>
  /^3\.(?:\d|1[0-2])\b/.test(projectFile('.python-version', frame)),
);
