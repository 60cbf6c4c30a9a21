import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { configure, internals, pathOf, remove, rowsUnder, total, write } from './support';

describe('other clients in the editor', () => {
  afterEach(async () => {
    remove('packages');
    await configure('model', undefined);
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
    const { statusBar } = await internals();
    await vscode.commands.executeCommand('contextRent.switchClient', 'vscode-chat');
    assert.match(statusBar.text, /Copilot in VS Code/);
    const rows = await rowsUnder('Tools', 'VS Code and extensions');
    assert.ok(rows.length > 0 && rows.every(({ label }) => vscode.lm.tools.some(({ name }) => name === label)));
  });

  it('keeps the model setting from an agent that cannot run it, and lists each as it is after a switch', async () => {
    const { budget, clients } = await internals();
    await configure('model', 'claude-haiku-4-5');
    assert.equal((await budget.current()).snapshot.summary.model, 'claude-haiku-4-5');
    const listed = (await clients.getChildren()).flatMap((node) => ('summary' in node ? [node.summary] : []));
    for (const { client, model, share } of listed) {
      await vscode.commands.executeCommand('contextRent.switchClient', client);
      const { summary } = budget.state.snapshot!;
      assert.deepEqual([summary.model, summary.share], [model, share], client);
    }
    const gemini = listed.find(({ client }) => client === 'gemini')!;
    assert.match(gemini.model, /^gemini/);
    assert.match(gemini.notes.join(), /cannot run claude-haiku-4-5/);
  });

  it('says that a picked window overrides the setting', async () => {
    const { budget, settings } = await internals();
    await configure('window', 300_000);
    try {
      await settings.pick(budget.state.folder!.uri, { window: 128_000 });
      const { summary } = (await budget.current()).snapshot;
      assert.equal(summary.window, 128_000);
      assert.match(summary.notes.join(), /128,000 tokens, overrides 300,000/);
    } finally {
      await configure('window', undefined);
    }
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
