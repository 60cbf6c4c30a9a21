import { asArray, asObject, asString, asStrings, isObject, type JsonObject } from '../base/values';
import { propertiesOf } from '../formats/jsonSchema';
import type { SentTool, Tokenizer } from './counter';

/** Each tokenizer names the format of its current models. The others are those of earlier models. */
export type ToolFormat = Tokenizer | 'claude-ascii' | 'gemini-2';

/** The text that a model reads for one tool. No vendor publishes it: each format is inferred from recorded counts. */
export function renderTool(tool: SentTool, format: ToolFormat): string {
  if (format === 'o200k') return typeScriptDeclaration(tool);
  if (format === 'gemini') return geminiDeclaration(tool);
  const fields = { name: tool.name, description: tool.description || undefined, parameters: tool.inputSchema };
  if (format === 'gemini-2') return JSON.stringify(fields);
  const line = `<function>${sortedJson(fields)}</function>\n`;
  return format === 'claude-ascii' ? line.replace(/[\u0080-\uffff]/g, escapeUnit) : line;
}

function escapeUnit(unit: string): string {
  return `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

function sortedJson(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(sortedJson).join(', ')}]`;
  if (!isObject(value)) return JSON.stringify(value ?? null);
  let fields = '';
  for (const key of Object.keys(value).sort())
    if (value[key] !== undefined) fields += `${fields && ', '}${JSON.stringify(key)}: ${sortedJson(value[key])}`;
  return `{${fields}}`;
}

/** Stands for Gemini's delimiters, since it too is one token and never merges with its neighbours. */
const DELIMITER = '\t';
const UNSENT_KEYWORDS: ReadonlySet<string> = new Set(['additionalProperties', '$schema']);

function geminiDeclaration({ name, description, inputSchema }: SentTool): string {
  const fields = { description: description || undefined, parameters: inputSchema };
  return `${DELIMITER}declaration:${name}${geminiValue(fields)}${DELIMITER}`;
}

function geminiValue(value: unknown): string {
  if (typeof value === 'string') return DELIMITER + value + DELIMITER;
  if (Array.isArray(value)) return `[${value.map(geminiValue).join(',')}]`;
  if (!isObject(value)) return JSON.stringify(value ?? null);
  const isEmpty = (key: string): boolean =>
    value[key] === undefined || (/^(properties|required)$/.test(key) && Object.keys(value[key] ?? {}).length === 0);
  const keys = Object.keys(value).filter((key) => !UNSENT_KEYWORDS.has(key) && !isEmpty(key));
  return `{${keys
    .sort()
    .map((key) => `${key}:${geminiValue(value[key])}`)
    .join(',')}}`;
}

function comment(description: unknown): string {
  const text = asString(description)?.trim();
  return text ? `// ${text}\n` : '';
}

/** Like a TypeScript type. Without the word `type`, the count agrees with the recorded ones. */
function typeScriptDeclaration({ name, description, inputSchema }: SentTool): string {
  const parameter =
    propertiesOf(inputSchema).length > 0
      ? `_: ${comment(inputSchema.description)}${typeOf(inputSchema, inputSchema, [])}`
      : '';
  return `${comment(description)}${name} = (${parameter}) => any;\n\n`;
}

const MOST_EXPANDED_REFERENCES = 3;

function typeOf(schema: JsonObject, root: JsonObject, references: readonly string[]): string {
  const child = (node: unknown): string => typeOf(asObject(node), root, references);
  const reference = asString(schema.$ref)?.split('/').at(-1);
  if (reference !== undefined) {
    if (references.includes(reference) || references.length >= MOST_EXPANDED_REFERENCES) return reference;
    return typeOf(asObject(asObject(root.$defs ?? root.definitions)[reference]), root, [...references, reference]);
  }
  const values = 'const' in schema ? [schema.const] : asArray(schema.enum);
  if (values.length > 0) return values.map((value) => JSON.stringify(value)).join(' | ');
  const variants = asArray(schema.anyOf ?? schema.oneOf ?? schema.allOf);
  if (variants.length > 0 && !schema.properties) return variants.map(child).join(' | ');
  const required = asStrings(schema.required);
  const fields = propertiesOf(schema).map(([name, property]) => {
    const fallback =
      property.default === undefined || property.default === null
        ? ''
        : ` // default: ${asString(property.default) ?? JSON.stringify(property.default)}`;
    return `${comment(property.description)}${name}${required.includes(name) ? '' : '?'}: ${child(property)},${fallback}\n`;
  });
  const body = fields.join('');
  if (body !== '') return body.includes('// ') ? `{\n${body}}` : `{ ${body.slice(0, -2).replaceAll('\n', ' ')} }`;
  const types = asStrings(schema.type).map((type) =>
    type === 'array' ? `${child(schema.items)}[]` : type === 'integer' ? 'number' : type,
  );
  return types.join(' | ') || 'any';
}
