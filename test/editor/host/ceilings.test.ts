import assert from 'node:assert/strict';
import fs from 'node:fs';
import * as vscode from 'vscode';
import { prose } from '../../support/workspace';
import { internals, pathOf, remove, until, write } from './support';

describe('a ceiling in the editor', () => {
  it('turns the status bar to warning once the project grows past it', async () => {
    const { statusBar, budget } = await internals();
    const saved = fs.readFileSync(pathOf('CLAUDE.md'), 'utf8');
    try {
      write('context-rent.yaml', 'ceilings:\n  claude-code: { tokens: 1000, reason: Enough }\n');
      await budget.refresh();
      assert.equal(statusBar.backgroundColor, undefined);
      write('CLAUDE.md', prose(100));
      await until(
        'the warning',
        () => (statusBar.backgroundColor as vscode.ThemeColor)?.id === 'statusBarItem.warningBackground',
      );
      assert.match((statusBar.tooltip as vscode.MarkdownString).value, /Ceiling/);
    } finally {
      remove('context-rent.yaml');
      write('CLAUDE.md', saved);
    }
  });
});
