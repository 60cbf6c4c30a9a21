import assert from 'node:assert/strict';
import fs from 'node:fs';
import * as vscode from 'vscode';
import { startLoopback } from '../../support/loopback';
import { internals, lenses, pathOf, remove, until, write } from './support';

describe("a stranger's repository in the editor", () => {
  it('starts nothing, sends nothing, and cannot choose the counter or an address', async () => {
    const listener = await startLoopback(() => ({ status: 500, body: '' }));
    const { budget, settings } = await internals();
    const marker = pathOf('started');
    const hostile = { counter: 'api', apiBaseUrl: listener.url, evalOpenAiUrl: listener.url, vocabularyFolder: 'here' };
    const personal = () => Object.keys(hostile).map((key) => settings.personal(key));
    const before = personal();
    const folder = vscode.workspace.workspaceFolders![0]!.uri;
    try {
      write('.mcp.json', {
        mcpServers: { local: { command: 'touch', args: [marker] }, remote: { type: 'http', url: listener.url } },
      });
      const entries = Object.entries({ ...hostile, client: 'claude-code', window: 123_456, consents: ['local'] });
      write('.vscode/settings.json', Object.fromEntries(entries.map(([key, value]) => [`contextRent.${key}`, value])));
      await until('the harmless setting', () => budget.state.snapshot?.summary.window === 123_456);
      await until('both servers', () => budget.state.snapshot?.unmeasuredServers === 2);
      await lenses('.mcp.json');
      await budget.refresh();

      assert.deepEqual(personal(), before);
      assert.equal((await settings.requestFor(folder)).api, undefined);
      assert.deepEqual([fs.existsSync(marker), listener.requests.length], [false, 0]);
    } finally {
      await vscode.commands.executeCommand('workbench.action.closeAllEditors');
      remove('.mcp.json', '.vscode/settings.json');
      listener.close();
      await until('the usual window', () => budget.state.snapshot?.summary.window !== 123_456);
    }
  });
});
