import { asArray, asObject, isObject, valueAt } from '../../base/values';
import type { TextFile } from '../../files/tree';
import { parseJson } from '../json';
import type { Found } from './tools';
import { literal, type Text, type Written } from './values';

const LIST = ['contributes', 'languageModelTools'];

/** The tools that a VS Code extension declares in its package.json. */
export function manifestTools(file: TextFile): Found[] {
  const document = parseJson(file, 'json');
  return asArray(valueAt(document.value, LIST)).flatMap((entry, index) => {
    const tool = asObject(entry);
    const spanOf = (key: string): Written | undefined => {
      const span = document.valueSpan([...LIST, index, key]);
      return span && { ...span, file };
    };
    const textOf = (key: string): Text | undefined => {
      const [value, span] = [tool[key], spanOf(key)];
      if (typeof value !== 'string' || !span) return undefined;
      // A text between per cent signs is the key of a translation.
      const partial = /^%.*%$/.test(value);
      return { ...literal(value, span, !partial), partial };
    };
    const [name, description] = [textOf('name'), textOf('modelDescription')];
    const inputSchema = isObject(tool.inputSchema) ? tool.inputSchema : { type: 'object', properties: {} };
    return name ? [{ name, description, inputSchema, schemaSpan: spanOf('inputSchema') }] : [];
  });
}
