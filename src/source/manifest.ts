import { dirname, join } from 'node:path';
import { lazy } from '../base/memo';
import { asArray, asObject, isObject, valueAt, type KeyPath } from '../base/values';
import { readIfPossible, type FileTree, type TextFile } from '../files/tree';
import type { DataDocument } from '../formats/document';
import { parseJson } from '../formats/json';
import { literal } from './texts';
import type { Found } from './tools';
import type { Text } from './values';

const LIST = ['contributes', 'languageModelTools'];

/** The tools that a VS Code extension declares in its package.json. */
export function manifestTools(file: TextFile, tree: FileTree): Found[] {
  const document = parseJson(file, 'json');
  const translations = lazy(() => {
    const english = readIfPossible(tree, join(dirname(file.path), 'package.nls.json'));
    return english && parseJson(english, 'jsonc');
  });
  const textOf = (keys: KeyPath): Text | undefined => {
    const text = textAt(document, keys);
    // A text between per cent signs is the key of a translation, which may come with a comment.
    const [, key] = /^%(.*)%$/.exec(text?.value ?? '') ?? [];
    if (!text || key === undefined) return text;
    const translated = textAt(translations(), [key]) ?? textAt(translations(), [key, 'message']);
    return translated ?? { ...text, partial: true, extensible: false };
  };
  return asArray(valueAt(document.value, LIST)).flatMap((entry, index) => {
    const tool = asObject(entry);
    const [name, description] = ['name', 'modelDescription'].map((key) => textOf([...LIST, index, key]));
    const inputSchema = isObject(tool.inputSchema) ? tool.inputSchema : { type: 'object', properties: {} };
    const span = document.valueSpan([...LIST, index, 'inputSchema']);
    return name ? [{ name, description, inputSchema, schemaSpan: span && { ...span, file } }] : [];
  });
}

function textAt(document: DataDocument | undefined, keys: KeyPath): Text | undefined {
  const [value, span] = [valueAt(document?.value, keys), document?.valueSpan(keys)];
  return document && span && typeof value === 'string'
    ? literal(value, { ...span, file: document.file }, true)
    : undefined;
}
