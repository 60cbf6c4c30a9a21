import * as vscode from 'vscode';
import { applyChanges } from '../edits/applyChanges';
import { registerCommands, requireTrust, type Parts } from '../commands';
import type { Page } from './page';

const MESSAGE_MS = 5_000;

export function registerChanges(parts: Parts, page: Page): vscode.Disposable {
  const { budget, core } = parts;
  return registerCommands(parts, {
    showChanges: async () => {
      const base = await pickBase();
      if (base) await page.open(base);
    },
    copyChanges: async () => {
      const base = await pickBase();
      if (!base) return;
      await budget.current();
      await vscode.env.clipboard.writeText(await core.changes.markdown(base));
      vscode.window.setStatusBarMessage(vscode.l10n.t('Copied the changes as Markdown.'), MESSAGE_MS);
    },
    pinBaseline: async () => {
      await budget.current();
      await applyChanges(budget, [await core.changes.pin()], { alwaysSave: true });
      vscode.window.setStatusBarMessage(vscode.l10n.t('Pinned in .context-rent/baseline.json.'), MESSAGE_MS);
    },
  });
}

async function pickBase(): Promise<string | undefined> {
  const title = vscode.l10n.t('Compare with');
  const picked = await vscode.window.showQuickPick(
    [
      { label: 'HEAD', description: vscode.l10n.t('the last commit'), base: 'HEAD' },
      { label: vscode.l10n.t('The pinned baseline'), base: 'baseline' },
      { label: vscode.l10n.t('Another revision…') },
    ],
    { title },
  );
  if (!picked || picked.base === 'baseline') return picked?.base;
  // A repository's own configuration can make git start a program.
  requireTrust();
  if (picked.base) return picked.base;
  return (await vscode.window.showInputBox({ title, prompt: vscode.l10n.t('A branch, tag or commit') }))?.trim();
}
