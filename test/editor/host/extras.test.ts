import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { diagnostics, EXTENSION_ID, internals, open, remove, until, write } from './support';

describe('context-rent.yaml in the editor', () => {
  after(async () => {
    await vscode.commands.executeCommand('workbench.action.closeAllEditors');
    remove('context-rent.yaml');
  });

  it('completes keys and values, and marks an unknown key', async () => {
    write('context-rent.yaml', 'agents:\n  mine:\n    \n    colour: red\nclient: \nrules:\n  overlap: \n');
    const { document } = await open('context-rent.yaml');
    const offered = async (line: number, character: number) => {
      const list = await vscode.commands.executeCommand<vscode.CompletionList>(
        'vscode.executeCompletionItemProvider',
        document.uri,
        new vscode.Position(line, character),
      );
      return list.items.map(({ label }) => label);
    };
    await until('the diagnostic', () =>
      diagnostics('context-rent.yaml').some(({ message, range }) => /colour/.test(message) && range.start.line === 3),
    );
    assert.deepEqual((await offered(2, 4)).sort(), ['model', 'system', 'tools', 'window']);
    assert.ok((await offered(4, 8)).includes('opencode'));
    assert.ok((await offered(6, 11)).includes('off'));
  });
});

describe('the language-model tool', () => {
  it('gives an agent the report', async () => {
    await internals();
    const { content } = await vscode.lm.invokeTool('context_rent_report', {
      input: {},
      toolInvocationToken: undefined,
    });
    assert.match((content[0] as vscode.LanguageModelTextPart).value, /^Claude Code sends ≈[\d,]+ tokens[^]*CLAUDE\.md/);
  });
});

describe('the manifest', () => {
  it('declares only commands that exist, and describes every setting', async () => {
    await internals();
    const { contributes } = vscode.extensions.getExtension(EXTENSION_ID)!.packageJSON;
    const registered = await vscode.commands.getCommands();
    const linked = JSON.stringify(contributes).match(/(?<=command(:|":"))contextRent\.[\w.]+/g)!;
    assert.deepEqual(
      linked.filter((command) => !registered.includes(command)),
      [],
    );
    assert.ok(
      Object.values<any>(contributes.configuration.properties).every(
        (setting) => setting.description ?? setting.markdownDescription,
      ),
    );
  });
});
