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
      await settings.storeSecret('anthropicApiKey', 'dummy-key');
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
});
