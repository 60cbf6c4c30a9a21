import * as vscode from 'vscode';
import { applyChanges } from '../edits/applyChanges';
import { askRevision, copy, flash, requireTrust, t } from '../messages';
import type { Parts } from '../commands';

export async function copyChanges({ budget, core }: Parts): Promise<void> {
  const base = await pickBase();
  if (!base) return;
  await budget.current();
  await copy(await core.changes.markdown(base), t('Copied the changes as Markdown.'));
}

export async function pinBaseline({ budget, core }: Parts): Promise<void> {
  await budget.current();
  await applyChanges(budget, [await core.changes.pin()], { alwaysSave: true });
  flash(t('Pinned in .context-rent/baseline.json.'));
}

/** A revision, or `baseline`. */
export async function pickBase(): Promise<string | undefined> {
  const items = [
    { label: 'HEAD', description: t('the last commit'), base: 'HEAD' },
    { label: t('The pinned baseline'), base: 'baseline' },
    { label: t('Another revision…') },
  ];
  const picked = await vscode.window.showQuickPick(items, { title: t('Compare with') });
  if (!picked || picked.base === 'baseline') return picked?.base;
  // A repository's own configuration can make git start a program.
  requireTrust();
  return picked.base ?? askRevision();
}
