import { asArray, asObject, asString, asStrings, isObject, type JsonObject } from '../base/values';
import { propertiesOf } from '../formats/jsonSchema';
import type { SentTool, Tokenizer } from './counter';

/** The text that a model reads for one tool. No vendor publishes it: each format is inferred from recorded counts. */
export function renderTool(tool: SentTool, tokenizer: Tokenizer): string {
  if (tokenizer === 'o200k') return typeScriptDeclaration(tool);
  const fields = { name: tool.name, description: tool.description || undefined, parameters: tool.inputSchema };
  return tokenizer === 'gemini' ? bareJson(fields) : `<function>${sortedJson(fields)}</function>\n`;
}

function sortedJson(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(sortedJson).join(', ')}]`;
  if (!isObject(value)) return JSON.stringify(value ?? null);
  const keys = Object.keys(value)
    .filter((key) => value[key] !== undefined)
    .sort();
  return `{${keys.map((key) => `${JSON.stringify(key)}: ${sortedJson(value[key])}`).join(', ')}}`;
}

function bareJson(value: unknown): string {
  return JSON.stringify(value);
}

function comment(description: unknown): string {
  const text = asString(description)?.trim();
  return text ? `// ${text.replaceAll('\n', '\n// ')}\n` : '';
}

function typeScriptDeclaration({ name, description, inputSchema }: SentTool): string {
  const parameter = propertiesOf(inputSchema).length > 0 ? `_: ${typeOf(inputSchema, inputSchema, [])}` : '';
  return `${comment(description)}type ${name} = (${parameter}) => any;\n\n`;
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
  if (fields.length > 0) return `{\n${fields.join('')}}`;
  const types = asStrings(schema.type).map((type) =>
    type === 'array' ? `${child(schema.items)}[]` : type === 'integer' ? 'number' : type,
  );
  return types.join(' | ') || 'any';
}
