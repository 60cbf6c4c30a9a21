import * as vscode from 'vscode';
import { registerCommands, requireTrust, type Parts } from '../commands';
import { hasConsent, withCancel } from './servers';

export function registerWeighing(parts: Parts): vscode.Disposable {
  return registerCommands(parts, {
    async weighServer() {
      await parts.budget.current();
      const { t } = vscode.l10n;
      const [typed, saved] = [t('A command or an address'), t('A saved tools/list result')];
      const kind = await vscode.window.showQuickPick([typed, saved], { title: t('Weigh which server?') });
      const markdown = kind === typed ? await weighTyped(parts) : kind === saved ? await weighSaved(parts) : undefined;
      if (markdown) await parts.previews.showMarkdown(t('Weight of a server'), markdown);
    },
  });
}

async function weighTyped(parts: Parts): Promise<string | undefined> {
  requireTrust();
  const { core, settings } = parts;
  const line = await vscode.window.showInputBox({
    title: vscode.l10n.t('Command or address'),
    placeHolder: 'npx -y some-mcp-server',
    ignoreFocusOut: true,
  });
  // No shell is involved: quotes only keep spaces together.
  const words = [...(line ?? '').matchAll(/"([^"]*)"|'([^']*)'|\S+/g)].map(
    ([word, double, single]) => double ?? single ?? word,
  );
  if (words.length === 0 || !(await hasConsent(parts, await core.servers.candidateOffer(words)))) return undefined;
  return withCancel(parts, vscode.l10n.t('Measuring the server'), (run) =>
    core.plan.weighServer(run, words, settings.serverTimeoutMs),
  );
}

async function weighSaved({ core }: Parts): Promise<string | undefined> {
  const [file] = (await vscode.window.showOpenDialog({ filters: { Catalog: ['json', 'yaml', 'yml'] } })) ?? [];
  return file && core.plan.weighFile(file.fsPath);
}
