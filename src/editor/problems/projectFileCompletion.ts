import * as vscode from 'vscode';
import { asArray, asObject, asString, asStrings, type JsonObject } from '../../base/values';
import type { Parts } from '../commands';

const LINE = /^(\s*(?:-\s+)?)(?:([^\s#:][^#:]*):)?/;

/** Completes keys and values of `context-rent.yaml` from its JSON Schema, without needing a YAML extension. */
export function registerProjectFileCompletion({ context, core, own }: Parts): void {
  const provider: vscode.CompletionItemProvider = {
    async provideCompletionItems(document, position) {
      const schemaFile = await vscode.workspace.fs.readFile(
        vscode.Uri.joinPath(context.extensionUri, 'dist', 'context-rent.schema.json'),
      );
      const [, indent = '', key] = LINE.exec(document.lineAt(position).text.slice(0, position.character)) ?? [];
      const parent = parentKeys(document, position.line, indent.length).reduce(
        childOf,
        variantsOf(JSON.parse(Buffer.from(schemaFile).toString())),
      );
      if (key === undefined)
        return parent
          .flatMap(({ properties }) => Object.entries(asObject(properties)))
          .map(([name, schema]) => keyItem(name, schema));
      const choices = key === 'client' || key === 'model' ? await core.views.choices() : undefined;
      const values = key === 'client' ? choices?.clients.map(({ id }) => id) : choices?.models;
      return (values ?? childOf(parent, key).flatMap((schema) => asStrings(schema.enum ?? schema.examples))).map(
        (value) => new vscode.CompletionItem(value, vscode.CompletionItemKind.Value),
      );
    },
  };
  own(vscode.languages.registerCompletionItemProvider({ pattern: '**/context-rent.{yaml,yml}' }, provider));
}

/** By indentation, since half-typed YAML does not parse. */
function parentKeys(document: vscode.TextDocument, line: number, depth: number): string[] {
  for (let above = line - 1; above >= 0 && depth > 0; above--) {
    const [, indent = '', key] = LINE.exec(document.lineAt(above).text) ?? [];
    if (key !== undefined && indent.length < depth) return [...parentKeys(document, above, indent.length), key];
  }
  return [];
}

/** A schema with its alternatives, and for a list the schema of its entries. */
function variantsOf(value: unknown): JsonObject[] {
  const schema = asObject(value);
  return [schema, ...[...asArray(schema.anyOf), ...(schema.items ? [schema.items] : [])].flatMap(variantsOf)];
}

function childOf(variants: readonly JsonObject[], key: string): JsonObject[] {
  return variants.flatMap(({ properties, additionalProperties }) =>
    variantsOf(asObject(properties)[key] ?? additionalProperties),
  );
}

function keyItem(name: string, schema: unknown): vscode.CompletionItem {
  const item = new vscode.CompletionItem(name, vscode.CompletionItemKind.Property);
  item.insertText = `${name}: `;
  item.documentation = variantsOf(schema)
    .map(({ description }) => asString(description))
    .find(Boolean);
  return item;
}
