import { groupBy, uniqueBy } from '../../base/collections';
import type { TextFile } from '../../files/tree';
import type { StringSite } from '../stringSite';
import type { Span } from '../text';
import type { ToolDefinition } from '../toolDefinitions';
import { inputSchemaOf } from './schema';
import { firstOf, type Dictionary, type Text, type Value } from './values';

export interface SourceTool {
  readonly definition: ToolDefinition;
  readonly nameSpan: Span;
  /** Absent where text cannot be added safely. */
  readonly site?: StringSite;
}

export interface Found {
  readonly name: Value;
  readonly description?: Value;
  readonly schema?: Value;
  readonly insertAt?: number;
}

const SCHEMA_KEYS = [
  'inputSchema',
  'input_schema',
  'parameters',
  'parameters_json_schema',
  'params_json_schema',
  'args_schema',
  'schema',
];

export function toolOfFields({ fields, partial }: Omit<Dictionary, 'kind'>, givenName?: Value): Found | undefined {
  const name = firstOf(fields, ['name', 'id']) ?? givenName;
  const description = fields.get('description');
  return name && (description || !partial) ? { name, description, schema: firstOf(fields, SCHEMA_KEYS) } : undefined;
}

/** An object that nothing registers is a tool only if it has a tool's schema. */
export function toolOfLiteral(object: Dictionary): Found | undefined {
  const { fields } = object;
  if (!fields.has('name')) return undefined;
  const isTool =
    fields.has('inputSchema') ||
    fields.has('input_schema') ||
    (fields.has('description') && isObjectSchema(fields.get('parameters')));
  return isTool ? toolOfFields(object) : undefined;
}

function isObjectSchema(value: Value | undefined): boolean {
  if (value?.kind === 'call') return /object$|json_?schema$/i.test(value.name) || isObjectSchema(value.receiver);
  if (value?.kind !== 'dictionary') return false;
  const type = value.fields.get('type');
  return value.fields.has('properties') || (type?.kind === 'text' && type.value === 'object');
}

export function sourceTools(file: TextFile, found: readonly Found[]): SourceTool[] {
  const distinct = uniqueBy(found, ({ name }) => (name.kind === 'text' ? name.span.end : name));
  const texts = distinct.flatMap(({ name, description }) => [name, description]);
  const uses = groupBy(
    texts.flatMap((text) => (text?.kind === 'text' ? [...new Set(text.parts)] : [])),
    (end) => end,
  );
  return distinct.flatMap(({ name, description, schema, insertAt }): SourceTool[] => {
    if (name.kind !== 'text' || name.value === '' || (description && description.kind !== 'text')) return [];
    const described = description && { description: description.value };
    const tool = {
      definition: { name: name.value, ...described, inputSchema: inputSchemaOf(schema) },
      nameSpan: name.span,
    };
    if (!description || uses.get(description.span.end)?.length !== 1 || !canGrow(file, description, insertAt))
      return [tool];
    return [{ ...tool, site: { file, span: description.span, syntax: 'code', value: description.value, insertAt } }];
  });
}

/** Text added after a line continuation would become part of the escape. */
function canGrow({ text }: TextFile, { span, extensible }: Text, insertAt: number | undefined): boolean {
  const ending = text.slice(span.start, insertAt ?? span.end).slice(-200);
  return extensible && !/\\(?:\s(?:\s|\\n)*["'`]{0,3})?$/.test(ending);
}
