import { relative } from 'node:path';
import * as vscode from 'vscode';
import { InputError } from '../../base/errors';
import { unique } from '../../base/collections';
import { formatCount } from '../../base/wording';
import { parseWindow } from '../../tokens/window';
import type { ClientColumn } from '../../views/comparison';
import type { Picks } from '../settings';
import { flash, labelText, log, notificationText, showFailure, t } from '../messages';
import { registerCommands, type Parts } from '../commands';

interface Option {
  readonly label: string;
  readonly remarks?: readonly (string | false | undefined)[];
  readonly isCurrent?: boolean;
  readonly picks?: Picks;
}

const AUTOMATIC: Picks = {
  client: undefined,
  clientVersion: undefined,
  profile: undefined,
  model: undefined,
  window: undefined,
};
const LAST_AGENT = 'automaticAgent.v1';

/** The commands that choose what the figure holds for. */
export function registerPickers(parts: Parts): void {
  registerCommands(parts, {
    switchClient: (_, client?: unknown) =>
      typeof client === 'string' ? switchTo(parts, { ...AUTOMATIC, client }) : switchClient(parts),
    useClient: (_, { summary }: ClientColumn) => switchTo(parts, { ...AUTOMATIC, client: summary.client }),
    chooseStart,
    switchModel: (_, model?: unknown) =>
      typeof model === 'string' ? switchTo(parts, { model, window: undefined }) : switchModel(parts),
    setWindow,
    refresh: () => parts.budget.refresh(),
    showLog: () => log().show(),
  });
  parts.budget.onDidChange(() => void (tellOfSwitch(parts) ?? askForAgent(parts)).catch(showFailure));
}

async function apply({ budget, settings }: Parts, picks: Picks, folder = budget.state.folder): Promise<void> {
  if (!folder) return;
  await settings.pick(folder.uri, picks);
  await budget.refresh();
}

function currentPicks({ budget, settings }: Parts, folder = budget.state.folder): Picks {
  return folder ? settings.picks(folder.uri) : {};
}

/** A picked window belongs to the agent and model that it was picked for, so a switch ends it. */
async function switchTo(parts: Parts, picks: Picks | undefined, folder = parts.budget.state.folder): Promise<void> {
  if (!picks) return;
  const { window } = currentPicks(parts, folder);
  await apply(parts, picks, folder);
  if (window) flash(t('The window that you picked, {0} tokens, no longer applies.', formatCount(window)));
}

/** Another agent has another figure, so a switch that nobody asked for is explained. Nothing, if there was none. */
function tellOfSwitch(parts: Parts): Promise<void> | undefined {
  const { folder, snapshot } = parts.budget.state;
  if (!folder || !snapshot) return undefined;
  const { summary, hasConfig, clientBecause: why } = snapshot;
  const key = `${LAST_AGENT}:${folder.uri.toString()}`;
  const now = hasConfig && why ? { client: summary.client, label: summary.clientLabel } : undefined;
  const last = parts.context.workspaceState.get<typeof now>(key);
  if (last?.client === now?.client) return undefined;
  void parts.context.workspaceState.update(key, now);
  if (!last || !now || !why) return undefined;
  const name = notificationText(folder.name);
  const message = t('{0} is now counted for {1} in place of {2}, because {3}.', name, now.label, last.label, why);
  parts.settings.noteAskedForAgent(folder.uri);
  return offerToKeep(parts, folder, message, last);
}

async function offerToKeep(
  parts: Parts,
  folder: vscode.WorkspaceFolder,
  message: string,
  { client, label }: { readonly client: string; readonly label: string },
): Promise<void> {
  const keep = t('Keep {0}', label);
  const answer = await vscode.window.showInformationMessage(message, keep, t('Choose Another…'));
  if (answer === keep) await apply(parts, { client }, folder);
  else if (answer) await switchClient(parts, folder);
}

/** Asks once for each folder, whether or not an answer comes. */
async function askForAgent(parts: Parts): Promise<void> {
  const { folder, snapshot } = parts.budget.state;
  if (!folder || !snapshot?.hasConfig || !snapshot.summary.clientCandidates) return;
  // An open file of tools alone gives no reason to ask.
  if (snapshot.summary.clientAssumed && !snapshot.sendsYours) return;
  if (parts.settings.noteAskedForAgent(folder.uri)) return;
  const { client, clientLabel: label } = snapshot.summary;
  const name = notificationText(folder.name);
  const question = t('Several agents fit {0}, and Context Rent is counting for {1}. Which do you use?', name, label);
  await offerToKeep(parts, folder, question, { client, label });
}

/** The current option is marked, and comes first. */
async function choose(title: string, options: readonly Option[]): Promise<Option | undefined> {
  const items = options
    .toSorted((a, b) => Number(b.isCurrent ?? false) - Number(a.isCurrent ?? false))
    .map((option) => ({
      option,
      label: labelText(option.label),
      description: labelText([option.isCurrent && t('current'), ...(option.remarks ?? [])].filter(Boolean).join(' · ')),
      iconPath: new vscode.ThemeIcon(option.isCurrent ? 'check' : 'blank'),
    }));
  return (await vscode.window.showQuickPick(items, { title }))?.option;
}

async function switchClient(parts: Parts, folder = parts.budget.state.folder): Promise<void> {
  const picked = currentPicks(parts, folder);
  // A pick that no longer exists leaves no analysis to list clients from; taking it back must still work.
  const { clients } = await parts.core.views.choices().catch(() => ({ clients: [] }));
  const counted = parts.budget.state.snapshot?.summary;
  const options = clients
    .toSorted((a, b) => Number(b.inUse) - Number(a.inUse))
    .map(({ id, label, inUse, documented }): Option => ({
      label,
      remarks: [
        !picked.client && id === counted?.client && t('chosen automatically'),
        inUse && t('used here'),
        documented && t('from documentation'),
      ],
      isCurrent: id === picked.client && !picked.clientVersion && !picked.profile,
      picks: { ...AUTOMATIC, client: id },
    }));
  const releases = (clients.find(({ id }) => id === counted?.client)?.versions ?? []).map((clientVersion): Option => ({
    label: `${counted?.clientLabel} ${clientVersion}`,
    isCurrent: clientVersion === picked.clientVersion,
    picks: { ...AUTOMATIC, client: counted?.client, clientVersion, profile: picked.profile },
  }));
  const another: Option = {
    label: t('Another Release…'),
    remarks: [t('in place of the installed one'), picked.clientVersion],
    isCurrent: picked.clientVersion !== undefined && !picked.profile,
  };
  const profiles = clients.flatMap(({ id, label, profiles }) =>
    profiles.map((profile): Option => ({
      label: t('{0} with the profile {1}', label, profile),
      isCurrent: id === picked.client && profile === picked.profile,
      picks: {
        ...AUTOMATIC,
        client: id,
        profile,
        ...(id === picked.client && { clientVersion: picked.clientVersion }),
      },
    })),
  );
  const automatic: Option = {
    label: t('Automatic'),
    remarks: [t('from your settings, this folder and this editor')],
    isCurrent: !picked.client,
    picks: { ...AUTOMATIC, start: undefined },
  };
  const first = await choose(t('Count for which agent?'), [
    ...options,
    ...profiles,
    ...(releases.length > 1 ? [another] : []),
    automatic,
  ]);
  const chosen = first === another ? await choose(t('Count for which release?'), releases) : first;
  await switchTo(parts, chosen?.picks, folder);
}

async function switchModel(parts: Parts): Promise<void> {
  const picked = currentPicks(parts).model;
  const { models } = await parts.core.views.choices();
  const chosen = await choose(t('Count for which model?'), [
    {
      label: t('Automatic'),
      remarks: [!picked && parts.budget.state.snapshot?.summary.model, t("from your settings or the agent's own")],
      isCurrent: !picked,
      picks: { model: undefined, window: undefined },
    },
    { label: t('Another model…') },
    ...unique(picked ? [picked, ...models] : models).map((model) => ({
      label: model,
      isCurrent: model === picked,
      picks: { model, window: undefined },
    })),
  ]);
  if (!chosen || chosen.picks) return switchTo(parts, chosen?.picks);
  const model = await vscode.window.showInputBox({
    title: t('Model id'),
    prompt: t('As the agent or the API spells it.'),
    value: picked,
  });
  if (model) await switchTo(parts, { model, window: undefined });
}

async function chooseStart(parts: Parts, given: unknown): Promise<void> {
  const defaultUri = parts.budget.state.folder?.uri;
  const title = t('Where does the agent start?');
  const dialog = { title, defaultUri, canSelectFolders: true, canSelectFiles: false };
  const chosen = given instanceof vscode.Uri ? given : (await vscode.window.showOpenDialog(dialog))?.[0];
  if (!chosen) return;
  const folder = vscode.workspace.getWorkspaceFolder(chosen);
  if (!folder) throw new InputError(t('{0} is not in this workspace.', chosen.fsPath));
  await apply(parts, { start: relative(folder.uri.fsPath, chosen.fsPath) || undefined }, folder);
}

async function setWindow(parts: Parts): Promise<void> {
  const current = parts.budget.state.snapshot?.summary.window;
  const written = await vscode.window.showInputBox({
    title: current ? t('Context window (current: {0} tokens)', formatCount(current)) : t('Context window'),
    prompt: t("In tokens, such as 128k or 1M. Leave it empty to use your setting or the agent's own window."),
    value: String(currentPicks(parts).window ?? ''),
    validateInput: (text) =>
      !text.trim() || parseWindow(text) ? undefined : t('Enter a whole number, such as 200000, 128k or 1M.'),
  });
  if (written !== undefined) await apply(parts, { window: parseWindow(written) });
}
