import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import * as vscode from 'vscode';
import { name, publisher } from '../../../package.json';
import type { Internals } from '../../../src/editor/extension';
import type { ShownRow } from '../../../src/editor/worker/viewService';

export { until } from '../harness/until';

export const EXTENSION_ID = `${publisher}.${name}`;
export const folder = vscode.workspace.workspaceFolders![0]!.uri.fsPath;

export function internals(): Thenable<Internals> {
  return vscode.extensions.getExtension<Internals>(EXTENSION_ID)!.activate();
}

export function pathOf(name: string): string {
  return name.startsWith('~/') ? path.join(os.homedir(), name.slice(2)) : path.join(folder, name);
}

export function write(name: string, content: string | object): void {
  fs.mkdirSync(path.dirname(pathOf(name)), { recursive: true });
  fs.writeFileSync(pathOf(name), typeof content === 'string' ? content : JSON.stringify(content, null, 2));
}

export function remove(...names: string[]): void {
  for (const name of names) fs.rmSync(pathOf(name), { recursive: true, force: true });
}

export async function total(): Promise<number> {
  return (await internals()).budget.state.snapshot?.summary.total ?? 0;
}

export async function open(name: string): Promise<vscode.TextEditor> {
  return vscode.window.showTextDocument(vscode.Uri.file(pathOf(name)));
}

export async function lenses(name: string): Promise<string[]> {
  const { document } = await open(name);
  const found = await vscode.commands.executeCommand<vscode.CodeLens[]>('vscode.executeCodeLensProvider', document.uri);
  return found.map((lens) => `${lens.range.start.line + 1}: ${lens.command?.title}`);
}

export function diagnostics(name: string): vscode.Diagnostic[] {
  return vscode.languages
    .getDiagnostics(vscode.Uri.file(pathOf(name)))
    .filter(({ source }) => source === 'Context Rent');
}

export function configure(key: string, value: unknown, target = vscode.ConfigurationTarget.Global): Thenable<void> {
  return vscode.workspace.getConfiguration('contextRent').update(key, value, target);
}

/** The rows below a path of labels, without those that are only a button or the total. */
export async function rowsUnder(...labels: string[]): Promise<ShownRow[]> {
  const { tree } = await internals();
  const childrenOf = async (parent?: ShownRow) =>
    (await tree.getChildren(parent)).filter((node): node is ShownRow => !(node instanceof vscode.TreeItem));
  let rows = await childrenOf();
  for (const label of labels) rows = await childrenOf(rows.find((row) => row.label === label));
  return rows;
}
