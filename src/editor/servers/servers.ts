import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { AnalysisRequest } from '../../analysis/request';
import { InputError } from '../../base/errors';
import { oneLine } from '../../base/wording';
import type { Catalog, InputQuestion } from '../../mcp/definition';
import type { MeasuringResult, ServerOffer } from '../worker/serverService';
import { confirm, labelText, log, notificationText, pickOne, requireTrust, t, withCancel } from '../messages';
import type { Parts } from '../commands';

/** The keys of the launches that the user has approved. No setting can add to them. */
const CONSENTS = 'consents.v1';

/** A tree row or a lens names one server. */
interface Target {
  readonly server?: string;
}

export function forgetConsents({ context }: Parts): Thenable<void> {
  return context.globalState.update(CONSENTS, undefined);
}

async function currentRequest({ core, budget }: Parts): Promise<AnalysisRequest> {
  await budget.current();
  // No figure is needed, and the API counter must keep what it is waiting to send.
  return { ...(await core.budget.request()), counter: 'estimate' };
}

async function offersOf({ core, budget }: Parts, request: AnalysisRequest, only?: string): Promise<ServerOffer[]> {
  const agent = budget.state.snapshot?.summary.clientLabel ?? '';
  const offers = (await core.servers.offers(request)).filter(({ name }) => only === undefined || name === only);
  if (offers.length === 0) throw new InputError(t('{0} starts no MCP server here.', agent));
  return offers;
}

export async function measureServers(parts: Parts, target?: Target): Promise<void> {
  const only = target?.server;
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
      : await withCancel(t('Measuring MCP servers'), (run) =>
          core.servers.measure(request, keys, settings.serverTimeoutMs, run),
        );
  // A mistyped value must be asked for again.
  const kept = Object.entries(settings.inputs.get(request.folder) ?? {}).filter(
    ([name]) => !result.failures.some((failure) => failure.startsWith(`${name}: `)),
  );
  settings.inputs.set(request.folder, Object.fromEntries(kept));
  await budget.refresh();
  for (const failure of result.failures) log().warn(failure);
  showResult({ ...result, failures: [...result.failures, ...unresolved] });
}

/** A run that measured all its servers needs no message: the figures change. */
function showResult({ measured, failures, cancelled, busy }: MeasuringResult): void {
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
      const title = t('The server {0} in {1} needs a value for "{2}"', name, basename(folder), id);
      const value = await ask(oneLine(title), question);
      const known = inputs.get(folder);
      if (value !== undefined) inputs.set(folder, { ...known, [name]: { ...known?.[name], [id]: value } });
    }
  }
  return { ...request, editor: editor && { ...editor, inputs: inputs.get(folder) ?? {} } };
}

async function ask(title: string, question: InputQuestion): Promise<string | undefined> {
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
  const detail = `${launch}\n\n${t('It is asked for its list of tools, and no tool is called.')}`;
  if (!(await confirm('Warning', t('Start or contact the MCP server "{0}"?', name), detail, t('Measure'))))
    return false;
  await context.globalState.update(CONSENTS, [...approved(), key]);
  return true;
}

async function pickCatalog(): Promise<string | undefined> {
  const options = { title: t('A saved tools/list result'), filters: { Catalog: ['json', 'yaml', 'yml'] } };
  return (await vscode.window.showOpenDialog(options))?.[0]?.fsPath;
}

export async function importCatalog(parts: Parts, target?: Target, given?: unknown): Promise<void> {
  const request = await currentRequest(parts);
  const offers = await offersOf(parts, request, target?.server);
  const server = await pickOne(offers, ({ name }) => name, { title: t("Import which server's catalog?") });
  const path = server && (given instanceof vscode.Uri ? given.fsPath : await pickCatalog());
  if (!server || !path) return;
  await parts.core.servers.importCatalog(request, server.name, path);
  await parts.budget.refresh();
}

export async function weighServer(parts: Parts): Promise<void> {
  await parts.budget.current();
  const [typed, saved] = [t('A command or an address'), t('A saved tools/list result')];
  const kind = await vscode.window.showQuickPick([typed, saved], { title: t('Weigh which server?') });
  const source = kind && (kind === typed ? await measureTyped(parts) : await pickCatalog());
  if (source) await parts.previews.showMarkdown(t('Weight of a server'), await parts.core.plan.weigh(source));
}

async function measureTyped(parts: Parts): Promise<Catalog | undefined> {
  requireTrust();
  const { core, settings } = parts;
  const box = { title: t('Command or address'), placeHolder: 'npx -y some-mcp-server', ignoreFocusOut: true };
  const line = (await vscode.window.showInputBox(box)) ?? '';
  // No shell is involved: quotes only keep spaces together.
  const words = [...line.matchAll(/"([^"]*)"|'([^']*)'|\S+/g)].map(
    ([word, double, single]) => double ?? single ?? word,
  );
  if (words.length === 0 || !(await hasConsent(parts, await core.servers.candidateOffer(words)))) return undefined;
  return withCancel(t('Measuring the server'), (run) =>
    core.servers.measureCandidate(words, settings.serverTimeoutMs, run),
  );
}
