import { relative } from 'node:path';
import * as vscode from 'vscode';
import { InputError } from '../base/errors';
import type { ClientColumn } from '../views/comparison';
import { labelText, registerCommands, type Parts } from './commands';
import type { Picks } from './settings';

interface Option extends vscode.QuickPickItem {
  readonly picks?: Picks;
}

const AUTOMATIC: Picks = { client: undefined, clientVersion: undefined, model: undefined, window: undefined };

/** The commands that choose what the figure holds for. */
export function registerPickers(parts: Parts): vscode.Disposable {
  return registerCommands(parts, {
    switchClient: (client?: unknown) =>
      typeof client === 'string' ? apply(parts, { ...AUTOMATIC, client }) : switchClient(parts),
    useClient: ({ summary }: ClientColumn) => apply(parts, { ...AUTOMATIC, client: summary.client }),
    chooseStart: (folder?: unknown) => chooseStart(parts, folder instanceof vscode.Uri ? folder : undefined),
    switchModel: (model?: unknown) =>
      typeof model === 'string' ? apply(parts, { model, window: undefined }) : switchModel(parts),
    setWindow: () => setWindow(parts),
    refresh: () => parts.budget.refresh(),
    showLog: () => parts.log.show(),
  });
}

async function apply({ budget, settings }: Parts, picks: Picks | undefined): Promise<void> {
  if (!picks || !budget.state.folder) return;
  await settings.pick(budget.state.folder.uri, picks);
  await budget.refresh();
}

async function switchClient(parts: Parts): Promise<void> {
  const { t } = vscode.l10n;
  // A pick that no longer exists leaves no analysis to list clients from; taking it back must still work.
  const { clients } = await parts.core.views.choices().catch(() => ({ clients: [] }));
  const options = clients
    .toSorted((a, b) => Number(b.inUse) - Number(a.inUse))
    .flatMap(({ id, label, versions, inUse, documented }) =>
      (versions.length > 0 ? versions : [undefined]).map((version, index): Option => ({
        label: labelText(label),
        description: [version, inUse && t('used here'), documented && t('from documentation')]
          .filter(Boolean)
          .join(' · '),
        picks: { ...AUTOMATIC, client: id, clientVersion: index === 0 ? undefined : version },
      })),
    );
  const automatic = {
    label: t('Automatic'),
    description: t('from the files in this folder'),
    picks: { ...AUTOMATIC, start: undefined },
  };
  await apply(
    parts,
    (await vscode.window.showQuickPick<Option>([...options, automatic], { title: t('Count for which agent?') }))?.picks,
  );
}

async function switchModel(parts: Parts): Promise<void> {
  const { t } = vscode.l10n;
  const { models } = await parts.core.views.choices();
  const options: Option[] = [
    {
      label: t('Automatic'),
      description: t("from the agent's own settings"),
      picks: { model: undefined, window: undefined },
    },
    { label: t('Another model…') },
    ...models.map((model) => ({ label: model, picks: { model, window: undefined } })),
  ];
  const chosen = await vscode.window.showQuickPick(options, { title: t('Count for which model?') });
  if (!chosen || chosen.picks) return apply(parts, chosen?.picks);
  const model = await vscode.window.showInputBox({
    title: t('Model id'),
    prompt: t('As the agent or the API spells it.'),
  });
  if (model) await apply(parts, { model, window: undefined });
}

async function chooseStart(parts: Parts, given: vscode.Uri | undefined): Promise<void> {
  const defaultUri = parts.budget.state.folder?.uri;
  const title = vscode.l10n.t('Where does the agent start?');
  const chosen =
    given ??
    (await vscode.window.showOpenDialog({ title, defaultUri, canSelectFolders: true, canSelectFiles: false }))?.[0];
  if (!chosen) return;
  const folder = vscode.workspace.getWorkspaceFolder(chosen);
  if (!folder) throw new InputError(vscode.l10n.t('{0} is not in this workspace.', chosen.fsPath));
  await parts.settings.pick(folder.uri, { start: relative(folder.uri.fsPath, chosen.fsPath) || undefined });
  await parts.budget.refresh();
}

async function setWindow(parts: Parts): Promise<void> {
  const { t } = vscode.l10n;
  const digitsOf = (text: string): string => text.replace(/[,_\s]/g, '');
  const written = await vscode.window.showInputBox({
    title: t('Context window'),
    prompt: t("In tokens. Leave it empty to use the model's."),
    value: String(parts.budget.state.snapshot?.summary.window ?? ''),
    validateInput: (text) => (/^([1-9]\d*)?$/.test(digitsOf(text)) ? undefined : t('Enter a whole number.')),
  });
  if (written !== undefined) await apply(parts, { window: Number(digitsOf(written)) || undefined });
}
