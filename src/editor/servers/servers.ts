import { randomUUID } from 'node:crypto';
import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { AnalysisRequest } from '../../analysis/request';
import { InputError } from '../../base/errors';
import { oneLine } from '../../base/wording';
import type { InputQuestion } from '../../mcp/definition';
import type { MeasuringResult, ServerOffer } from '../worker/serverService';
import { labelText, notificationText, registerCommands, requireTrust, type Parts } from '../commands';

/** The keys of the launches that the user has approved. No setting can add to them. */
const CONSENTS = 'consents.v1';

/** A tree row or a lens names one server. */
interface Target {
  readonly server?: string;
}

export function registerServerCommands(parts: Parts): vscode.Disposable {
  return registerCommands(parts, {
    measureServers: (target?: Target) => measureServers(parts, target?.server),
    importCatalog: (target?: Target, file?: unknown) =>
      importCatalog(parts, target?.server, file instanceof vscode.Uri ? file : undefined),
    forgetConsents: () => parts.context.globalState.update(CONSENTS, undefined),
  });
}

async function currentRequest({ core, budget }: Parts): Promise<AnalysisRequest> {
  await budget.current();
  // No figure is needed, and the API counter must keep what it is waiting to send.
  return { ...(await core.budget.request()), counter: 'estimate' };
}

async function offersOf({ core, budget }: Parts, request: AnalysisRequest, only?: string): Promise<ServerOffer[]> {
  const agent = budget.state.snapshot?.summary.clientLabel ?? '';
  const offers = (await core.servers.offers(request)).filter(({ name }) => only === undefined || name === only);
  if (offers.length === 0) throw new InputError(vscode.l10n.t('{0} starts no MCP server here.', agent));
  return offers;
}

async function measureServers(parts: Parts, only: string | undefined): Promise<void> {
  const { t } = vscode.l10n;
  requireTrust(t("Measuring is off in Restricted Mode, because it starts or contacts this folder's MCP servers."));
  const { core, budget, settings } = parts;
  const started = await currentRequest(parts);
  if (only === undefined && (await core.servers.offers(started)).length === 0) {
    const agent = notificationText(budget.state.snapshot?.summary.clientLabel ?? '');
    return void vscode.window.showInformationMessage(
      t('{0} starts no MCP server here, so there is nothing to measure.', agent),
    );
  }
  const request = await withInputs(parts, started, await offersOf(parts, started, only));
  const offers = await offersOf(parts, request, only);
  const keys: string[] = [];
  for (const offer of offers.filter(({ unresolved }) => unresolved.length === 0))
    if (await hasConsent(parts, offer)) keys.push(offer.key);
  const unresolved = offers
    .filter((offer) => offer.unresolved.length > 0)
    .map(({ name, unresolved: names }) => t('{0}: no value for {1}', name, names.join(', ')));
  const result: MeasuringResult =
    keys.length === 0
      ? { measured: [], failures: [], cancelled: [], busy: [] }
      : await withCancel(parts, t('Measuring MCP servers'), (run) =>
          core.servers.measure(run, request, keys, settings.serverTimeoutMs),
        );
  // A mistyped value must be asked for again.
  const kept = Object.entries(settings.inputs.get(request.folder) ?? {}).filter(
    ([name]) => !result.failures.some((failure) => failure.startsWith(`${name}: `)),
  );
  settings.inputs.set(request.folder, Object.fromEntries(kept));
  await budget.refresh();
  for (const failure of result.failures) parts.log.warn(failure);
  showResult({ ...result, failures: [...result.failures, ...unresolved] });
}

/** A run that measured all its servers needs no message: the figures change. */
function showResult({ measured, failures, cancelled, busy }: MeasuringResult): void {
  const { t } = vscode.l10n;
  const [first, ...others] = failures;
  const sentences = [
    cancelled.length > 0 && t('Cancelled: {0}.', cancelled.join(', ')),
    cancelled.length > 0 && measured.length > 0 && t('Measured: {0}.', measured.join(', ')),
    busy.length > 0 && measured.length === 0 && t('Already being measured: {0}.', busy.join(', ')),
    first && t('Not measured: {0}', first),
    others.length > 0 && t('The tree gives the reason for {0} more.', others.length),
  ];
  const message = notificationText(sentences.filter(Boolean).join(' '));
  if (first) void vscode.window.showWarningMessage(message);
  else if (message) void vscode.window.showInformationMessage(message);
}

/** Gives the request with the answers in it. An answer is for one server of one folder. */
async function withInputs(
  { settings: { inputs } }: Parts,
  request: AnalysisRequest,
  offers: readonly ServerOffer[],
): Promise<AnalysisRequest> {
  const { folder, editor } = request;
  for (const { name, questions } of offers) {
    for (const question of questions) {
      const { id } = question;
      const title = vscode.l10n.t('The server {0} in {1} needs a value for "{2}"', name, basename(folder), id);
      const value = await ask(oneLine(title), question);
      const known = inputs.get(folder);
      if (value !== undefined) inputs.set(folder, { ...known, [name]: { ...known?.[name], [id]: value } });
    }
  }
  return { ...request, editor: editor && { ...editor, inputs: inputs.get(folder) ?? {} } };
}

async function ask(title: string, question: InputQuestion): Promise<string | undefined> {
  const { t } = vscode.l10n;
  const { description = '', default: usual, isPassword, options } = question;
  const box = { title, ignoreFocusOut: true };
  if (options.length === 0) {
    const prompt = [notificationText(description), t('It is kept in memory only.')].filter(Boolean).join(' · ');
    return vscode.window.showInputBox({ ...box, prompt, value: usual, password: isPassword });
  }
  const items = options
    .toSorted((a, b) => Number(b.value === usual) - Number(a.value === usual))
    .map(({ label, value }) => ({
      value,
      label: labelText(label ? `${label}: ${value}` : value),
      description: value === usual ? t('default') : undefined,
    }));
  return (await vscode.window.showQuickPick(items, { ...box, placeHolder: oneLine(description) }))?.value;
}

export async function hasConsent({ context }: Parts, { name, key, launch }: ServerOffer): Promise<boolean> {
  const approved = (): string[] => context.globalState.get<string[]>(CONSENTS, []);
  if (approved().includes(key)) return true;
  const { t } = vscode.l10n;
  const allow = t('Measure');
  const detail = `${launch}\n\n${t('It is asked for its list of tools, and no tool is called.')}`;
  if (
    (await vscode.window.showWarningMessage(
      t('Start or contact the MCP server "{0}"?', oneLine(name)),
      { modal: true, detail },
      allow,
    )) !== allow
  )
    return false;
  await context.globalState.update(CONSENTS, [...approved(), key]);
  return true;
}

/** Gives the task the id of a new run, and shows that run's progress with a button that cancels it alone. */
export async function withCancel<T>({ core }: Parts, title: string, task: (run: string) => Promise<T>): Promise<T> {
  const id = randomUUID();
  return vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title, cancellable: true },
    async (progress, token) => {
      const listeners = vscode.Disposable.from(
        token.onCancellationRequested(() => core.servers.cancel(id)),
        core.onDidProgress(({ run, running, finished, total }) => {
          if (run !== id || running.length === 0) return;
          const names = running.join(', ');
          const message = total > 1 ? vscode.l10n.t('{0} ({1} of {2} done)', names, finished, total) : names;
          progress.report({ message: notificationText(message) });
        }),
      );
      try {
        return await task(id);
      } finally {
        listeners.dispose();
      }
    },
  );
}

async function importCatalog(parts: Parts, only: string | undefined, given: vscode.Uri | undefined): Promise<void> {
  const { t } = vscode.l10n;
  const request = await currentRequest(parts);
  const options = (await offersOf(parts, request, only)).map(({ name }) => ({ label: labelText(name), name }));
  const server =
    options.length === 1
      ? options[0]
      : await vscode.window.showQuickPick(options, { title: t("Import which server's catalog?") });
  const file =
    server &&
    (given ??
      (
        await vscode.window.showOpenDialog({
          title: t('A saved tools/list result'),
          filters: { Catalog: ['json', 'yaml', 'yml'] },
        })
      )?.[0]);
  if (!server || !file) return;
  await parts.core.servers.importCatalog(request, server.name, file.fsPath);
  await parts.budget.refresh();
}
