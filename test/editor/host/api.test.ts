import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { startCountingApi } from '../../support/countingApi';
import { configure, internals, open, until } from './support';

describe('the API counter in the editor', () => {
  it('refines the offline figure, and sends nothing on typing or on an unchanged save', async () => {
    const api = await startCountingApi();
    const { budget, settings } = await internals();
    const counter = () => budget.state.snapshot?.summary.counter;
    try {
      await settings.keys.set({ kind: 'anthropic', baseUrl: api.url }, 'dummy-key');
      await configure('apiBaseUrl', api.url);
      await configure('counter', 'api');
      await until('the refined figure', () => counter() === 'api');

      const requests = api.requests.length;
      const editor = await open('CLAUDE.md');
      const start = new vscode.Position(0, 0);
      await editor.edit((edit) => edit.insert(start, 'Unsaved. '));
      await until('the offline figure', () => counter() === 'estimate');
      await editor.edit((edit) => edit.delete(new vscode.Range(start, start.translate(0, 9))));
      await editor.document.save();
      await budget.refresh();
      assert.equal(counter(), 'api');
      assert.equal(api.requests.length, requests);
    } finally {
      await vscode.commands.executeCommand('contextRent.forgetApiKey');
      await configure('apiBaseUrl', undefined);
      api.close();
    }
  });

  it('keeps the keys of an earlier release, and sends one only where the user says that it belongs', async () => {
    const [api, other] = [await startCountingApi(), await startCountingApi()];
    const { budget, settings } = await internals();
    const { secrets } = settings['context'];
    const { showQuickPick } = vscode.window;
    const run = vscode.commands.executeCommand;
    try {
      await configure('apiBaseUrl', api.url);
      await secrets.store('anthropicApiKey', 'earlier-key');
      await secrets.store('openAiKey', 'earlier-other-key');
      await configure('counter', 'api');
      await budget.refresh();
      assert.match(budget.state.snapshot?.summary.counterNote ?? '', /has no key/);
      assert.equal(await settings.keys.get({ kind: 'openai', baseUrl: api.url }), undefined);
      assert.equal(api.requests.length, 0);

      // The real list is shown. This only watches which row has the focus.
      let focused = '';
      vscode.window.showQuickPick = ((items: string[], options: object) =>
        showQuickPick(items, { ...options, onDidSelectItem: (item) => (focused = String(item)) })) as never;
      const asking = run('contextRent.countWithApi');
      await until('the offer of the earlier key', async () => {
        if (focused) await run('quickInput.last');
        return focused.includes('stored earlier');
      });
      await run('workbench.action.acceptSelectedQuickOpenItem');
      await asking;
      await until('a request', () => api.requests.length > 0);
      assert.equal(api.requests[0]?.headers.authorization, 'Bearer earlier-key');
      assert.match((await secrets.get('apiKeys.v1')) ?? '', /"openai":"earlier-other-key"/);

      await configure('apiBaseUrl', other.url);
      await budget.refresh();
      assert.match(budget.state.snapshot?.summary.counterNote ?? '', /has no key/);
      assert.equal(other.requests.length, 0);
    } finally {
      vscode.window.showQuickPick = showQuickPick;
      await run('contextRent.forgetApiKey');
      await configure('apiBaseUrl', undefined);
      [api, other].forEach((each) => each.close());
    }
  });
});
