import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { internals, pathOf, remove, total, write } from './support';

describe('other clients in the editor', () => {
  afterEach(async () => {
    remove('packages');
    await vscode.commands.executeCommand('contextRent.chooseStart', vscode.Uri.file(pathOf('.')));
    await vscode.commands.executeCommand('contextRent.switchClient', 'claude-code');
  });

  it('lists the clients side by side', async () => {
    const { clients, budget } = await internals();
    await budget.refresh();
    const items = (await clients.getChildren()).map((node) => clients.getTreeItem(node));
    assert.equal(items.length, 7);
    assert.match(String(items.find(({ label }) => label === 'Cursor')!.description), /from documentation/);
  });

  it("counts the editor's own language-model tools for Copilot in VS Code", async () => {
    const { tree, statusBar } = await internals();
    await vscode.commands.executeCommand('contextRent.switchClient', 'vscode-chat');
    assert.match(statusBar.text, /Copilot in VS Code \(from documentation\)/);
    let rows = await tree.getChildren();
    for (const label of ['Tools', 'VS Code and extensions'])
      rows = await tree.getChildren(rows.find((row) => row.label === label));
    assert.ok(rows.length > 0 && rows.every(({ label }) => vscode.lm.tools.some(({ name }) => name === label)));
  });

  it('counts from a subfolder', async () => {
    const { budget, statusBar } = await internals();
    write('packages/shop/CLAUDE.md', 'Prices are in cents.');
    await budget.refresh();
    const before = await total();
    await vscode.commands.executeCommand('contextRent.chooseStart', vscode.Uri.file(pathOf('packages/shop')));
    assert.match((statusBar.tooltip as vscode.MarkdownString).value, /Starts in: packages\/shop/);
    assert.notEqual(await total(), before);
  });
});
