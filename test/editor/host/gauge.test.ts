import assert from 'node:assert/strict';
import fs from 'node:fs';
import * as vscode from 'vscode';
import { projectSlug } from '../../../src/clients/claude-code/settings';
import { configure, folder, internals, pathOf, remove, until, write } from './support';

const LOG = `~/.claude/projects/${projectSlug(fs.realpathSync(folder))}/one.jsonl`;

function turn(id: string, tokens: number): string {
  const usage = {
    input_tokens: 10,
    cache_creation_input_tokens: 0,
    cache_read_input_tokens: tokens - 10,
    output_tokens: 1,
  };
  const message = { id, role: 'assistant', model: 'claude-sonnet-4-5', content: [], usage };
  return `${JSON.stringify({ type: 'assistant', cwd: folder, sessionId: 'one', version: '2.1.358', timestamp: new Date().toISOString(), message })}\n`;
}

describe('the conversation gauge', () => {
  it('follows the log, learns the model from it, and stops when logs are turned off', async () => {
    const { gauge, budget, clients } = await internals();
    const model = () => budget.state.snapshot?.summary.model;
    await budget.refresh();
    try {
      write(LOG, turn('a', 30_000));
      await until('the gauge', () => /15% · 30k/.test(gauge.item.text));
      await until('the logged model', () => model() === 'claude-sonnet-4-5');
      const listed = (await clients.getChildren()).flatMap((node) => ('summary' in node ? [node.summary] : []));
      assert.match(listed.find(({ client }) => client === 'gemini')!.model, /^gemini/);
      fs.appendFileSync(pathOf(LOG), turn('b', 72_000));
      await until(
        'the warning',
        () => (gauge.item.backgroundColor as vscode.ThemeColor)?.id === 'statusBarItem.warningBackground',
      );
      assert.match(
        (gauge.item.tooltip as vscode.MarkdownString).value,
        /Fixed: [\d,]+\. Conversation: [^]*not explained by files[^]*start afresh/,
      );
      await configure('readLogs', false);
      await until('the default model', () => model() === 'claude-opus-5-6');
    } finally {
      remove('~/.claude');
      await configure('readLogs', undefined);
    }
  });
});
