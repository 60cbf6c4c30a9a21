import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import { InputError, messageOf } from '../base/errors';
import { asString } from '../base/values';
import { oneLine } from '../base/wording';
import type { Endpoint } from '../features/models/endpoint';
import type { Replier } from '../features/models/replier';
import { labelText, notificationText, requireTrust, type Parts } from './commands';

/** Low enough for JSON, and leaves room for the instructions. */
const CHARACTERS_PER_TOKEN = 2;
/** A model that loops is stopped here. */
const LONGEST_REPLY = 1_000_000;

/** One of the three ways to the user's model. */
export interface Way extends Replier {
  readonly isByHand?: boolean;
  readonly endpoint?: Endpoint;
  /** How much data fits in one request, where that is known. */
  readonly mostCharacters?: number;
}

/** `sent` is a sentence that says what would be sent. Choosing sends nothing. */
export async function chooseWay(parts: Parts, title: string, sent: string): Promise<Way | undefined> {
  const { t } = vscode.l10n;
  requireTrust();
  const { settings } = parts;
  const timeoutMs = settings.modelTimeoutMs;
  // Some forks of VS Code have no language-model API.
  const models = (await vscode.lm?.selectChatModels()) ?? [];
  const openAiUrl = asString(settings.personal('evalOpenAiUrl'));
  const items: (vscode.QuickPickItem & { way(): Way | Promise<Way | undefined> })[] = [
    ...models.map((model) => ({
      label: labelText(model.name),
      description: labelText(t('{0}, through the editor', model.vendor)),
      way: (): Way => editorWay(model, timeoutMs),
    })),
    {
      label: openAiUrl ? t('Your OpenAI-compatible endpoint') : t('The Anthropic API'),
      description: labelText(openAiUrl || asString(settings.personal('apiBaseUrl')) || t('with your key')),
      way: () => endpointWay(parts, sent, timeoutMs),
    },
    { label: t('Your own agent'), description: t('through the clipboard'), way: () => BY_HAND },
  ];
  return (
    await vscode.window.showQuickPick(items, { title: labelText(title), placeHolder: t('Which model should answer?') })
  )?.way();
}

/** Shows the size and the destination, and then hands over each reply as it comes. False if the user declines. */
export async function askEach(
  { core }: Parts,
  way: Way,
  { texts, sent }: { readonly texts: readonly string[]; readonly sent: string },
  onReply: (reply: string) => Promise<void>,
): Promise<boolean> {
  const { t } = vscode.l10n;
  const size = await core.models.size(texts, way.endpoint);
  const [question, go] = way.isByHand
    ? [t('Copy the questions for your agent?'), t('Copy')]
    : [t('Send this to {0}?', oneLine(way.destination)), t('Send')];
  const detail = t('{0} That is {1}.', oneLine(sent), size);
  if ((await vscode.window.showInformationMessage(question, { modal: true, detail }, go)) !== go) return false;
  const controller = new AbortController();
  const askAll = async (progress?: vscode.Progress<{ message: string }>): Promise<void> => {
    for (const [index, text] of texts.entries()) {
      if (texts.length > 1) progress?.report({ message: t('part {0} of {1}', index + 1, texts.length) });
      controller.signal.throwIfAborted();
      await onReply(await way.reply(text, controller.signal));
    }
  };
  const title = notificationText(t('Asking {0}', way.destination));
  await (way.isByHand
    ? askAll()
    : vscode.window.withProgress(
        { location: vscode.ProgressLocation.Notification, title, cancellable: true },
        (progress, token) => {
          token.onCancellationRequested(() => controller.abort());
          return askAll(progress);
        },
      ));
  return true;
}

/** The endpoint in the user's settings, with its key. `sent` says what the key would be used to send. */
export async function chosenEndpoint({ settings }: Parts, sent: string): Promise<Endpoint | undefined> {
  const { t } = vscode.l10n;
  const baseUrl = asString(settings.personal('evalOpenAiUrl'));
  const address = baseUrl ? ({ kind: 'openai', baseUrl } as const) : settings.anthropicAddress;
  const box = baseUrl
    ? { prompt: t('The key for {0}. Leave it empty if it needs none.', baseUrl) }
    : { title: t('Anthropic API key'), prompt: notificationText(sent) };
  const key = (await settings.keys.get(address)) ?? (await settings.keys.ask(address, box));
  return key === undefined ? undefined : { ...address, key };
}

async function endpointWay(parts: Parts, sent: string, timeoutMs: number): Promise<Way | undefined> {
  const { models } = parts.core;
  const chosen = await chosenEndpoint(parts, sent);
  if (!chosen) return undefined;
  const endpoint = { ...chosen, timeoutMs };
  return {
    ...(await models.describe(endpoint)),
    endpoint,
    reply(text, signal): Promise<string> {
      const id = randomUUID();
      signal.addEventListener('abort', () => void models.cancel(id));
      return parts.settings.keys.unlessRefused(endpoint, models.reply(id, endpoint, text));
    },
  };
}

function editorWay(model: vscode.LanguageModelChat, timeoutMs: number): Way {
  const { t } = vscode.l10n;
  const read = async (text: string, token: vscode.CancellationToken): Promise<string> => {
    const justification = t('Context Rent asks about your tools, skills and instruction files.');
    const response = await model.sendRequest([vscode.LanguageModelChatMessage.User(text)], { justification }, token);
    let reply = '';
    for await (const piece of response.text)
      if ((reply += piece).length > LONGEST_REPLY) throw new Error(t('the reply does not end'));
    return reply;
  };
  return {
    model: model.name,
    destination: `${model.name} (${model.vendor})`,
    mostCharacters: model.maxInputTokens * CHARACTERS_PER_TOKEN || undefined,
    async reply(text, signal): Promise<string> {
      const source = new vscode.CancellationTokenSource();
      let timer: NodeJS.Timeout | undefined;
      // A provider need not heed the token, so the wait ends here.
      const stopped = new Promise<never>((_, reject) => {
        timer = setTimeout(() => reject(new Error(t('the request timed out'))), timeoutMs);
        signal.addEventListener('abort', () => reject(new Error('cancelled')));
      });
      try {
        return await Promise.race([read(text, source.token), stopped]);
      } catch (error) {
        source.cancel();
        signal.throwIfAborted();
        throw new InputError(t('{0} did not answer: {1}', model.name, messageOf(error)));
      } finally {
        clearTimeout(timer);
        source.dispose();
      }
    },
  };
}

const BY_HAND: Way = {
  destination: 'your agent',
  isByHand: true,
  async reply(text): Promise<string> {
    const { t } = vscode.l10n;
    await vscode.env.clipboard.writeText(text);
    for (let placeHolder = t('Paste the questions into your agent, and copy its reply.'); ;) {
      const options = { title: t('The questions are on the clipboard'), placeHolder, ignoreFocusOut: true };
      if (!(await vscode.window.showQuickPick([t('Read the reply from the clipboard')], options)))
        throw new DOMException('No reply was pasted.', 'AbortError');
      const reply = await vscode.env.clipboard.readText();
      if (oneLine(reply) !== oneLine(text)) return reply;
      placeHolder = t('The clipboard still holds the questions. Copy the reply first.');
    }
  },
};
