import * as vscode from 'vscode';
import { InputError, messageOf } from '../../base/errors';
import { asString } from '../../base/values';
import { oneLine } from '../../base/wording';
import type { Endpoint } from '../../features/models/endpoint';
import { askInTurn, type Replier, type Reply } from '../../features/models/replier';
import { confirm, labelText, notificationText, pickOne, requireTrust, t, withCancel } from '../messages';
import type { Parts } from '../commands';
import type { Run } from '../worker/channel';

/** Low enough for JSON, and leaves room for the instructions. */
const CHARACTERS_PER_TOKEN = 2;
/** A model that loops is stopped here. */
const LONGEST_REPLY = 1_000_000;

/** A way to the user's model. */
export interface Way extends Replier {
  /** `fault` says what was wrong with the last reply that was pasted. */
  reply(text: string, signal: AbortSignal, fault?: string): Promise<Reply>;
  readonly isByHand?: boolean;
  readonly endpoint?: Endpoint;
  /** How much data fits in one request, where that is known. */
  readonly mostCharacters?: number;
}

/**
 * `sent` is a sentence that says what would be sent. Choosing sends none of it.
 * `handOver` gives the whole job to the user's agent, and then there is no way to return.
 */
export async function chooseWay(
  parts: Parts,
  title: string,
  sent: string,
  handOver?: () => Promise<unknown>,
): Promise<Way | undefined> {
  requireTrust();
  const { settings } = parts;
  const timeoutMs = settings.modelTimeoutMs;
  // Some forks of VS Code have no language-model API.
  const models = (await vscode.lm?.selectChatModels()) ?? [];
  const openAiUrl = asString(settings.personal('evalOpenAiUrl'));
  const agents = handOver ? await parts.core.handOver.agents() : [];
  const ownAgent = {
    label: t('Your own agent'),
    description: agents.map(({ label }) => label).join(', '),
    detail: t('It reads the questions, and stores its answers itself.'),
    way: async (): Promise<undefined> => void (await handOver?.()),
  };
  const items: (vscode.QuickPickItem & { way(): Way | Promise<Way | undefined> })[] = [
    ...(agents.length > 0 ? [ownAgent] : []),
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
    ...(handOver && agents.length === 0 ? [ownAgent] : []),
    { label: t('The clipboard'), description: t('to paste into any chat'), way: () => BY_HAND },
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
  onReply: (reply: Reply) => Promise<void>,
): Promise<boolean> {
  const size = await core.models.size(texts, way.endpoint, way.model);
  const [question, go] = way.isByHand
    ? [t('Copy the questions for your agent?'), t('Copy')]
    : [t('Send this to {0}?', way.destination), t('Send')];
  const detail = t('{0} That is {1}.', oneLine(sent), size);
  if (!(await confirm('Information', question, detail, go))) return false;
  const askAll = (run?: Run<string>): Promise<unknown> =>
    askInTurn(
      [...texts.entries()],
      { signal: run?.signal ?? new AbortController().signal },
      async ([index, text], { stop }) => {
        if (texts.length > 1) run?.report(t('part {0} of {1}', index + 1, texts.length));
        for (let fault: string | undefined; ;) {
          const reply = await way.reply(text, stop, fault);
          try {
            return await onReply(reply);
          } catch (error) {
            // Pasting again costs nothing.
            if (!way.isByHand) throw error;
            fault = messageOf(error);
          }
        }
      },
    );
  await (way.isByHand ? askAll() : withCancel(t('Asking {0}', way.destination), askAll));
  return true;
}

/** The endpoint in the user's settings, with its key. `sent` says what the key would be used to send. */
export async function chosenEndpoint({ settings }: Parts, sent: string): Promise<Endpoint | undefined> {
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
  const judge =
    asString(parts.settings.personal('judgeModel'))?.trim() || (await chooseJudge(await models.list(endpoint)));
  if (!judge) return undefined;
  return {
    ...(await models.describe(endpoint, judge)),
    endpoint,
    reply: (text, signal) =>
      parts.settings.keys.unlessRefused(endpoint, models.reply(endpoint, judge, text, { signal })),
  };
}

async function chooseJudge(ids: readonly string[]): Promise<string | undefined> {
  const options = { title: t('Which model of the endpoint should answer?'), ignoreFocusOut: true };
  const hint = t('To skip this question, set contextRent.judgeModel.');
  if (ids.length > 0) return pickOne(ids, String, { ...options, placeHolder: hint });
  const prompt = `${t('The endpoint gave no list of models, so type an id.')} ${hint}`;
  return (await vscode.window.showInputBox({ ...options, prompt }))?.trim();
}

function editorWay(model: vscode.LanguageModelChat, timeoutMs: number): Way {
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
    async reply(text, signal): Promise<Reply> {
      const source = new vscode.CancellationTokenSource();
      let timer: NodeJS.Timeout | undefined;
      // A provider need not heed the token, so the wait ends here.
      const stopped = new Promise<never>((_, reject) => {
        timer = setTimeout(() => reject(new Error(t('the request timed out'))), timeoutMs);
        signal.addEventListener('abort', () => reject(new Error('cancelled')));
      });
      try {
        return { text: await Promise.race([read(text, source.token), stopped]), model: model.name };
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
  async reply(text, _signal, fault): Promise<Reply> {
    const [read, copy] = [t('Read the reply from the clipboard'), t('Copy the questions again')];
    const invitation = t('Paste the questions into your agent, and copy its reply.');
    if (fault === undefined) await vscode.env.clipboard.writeText(text);
    for (let problem = fault; ;) {
      const title = problem ? t('That was not the reply') : t('The questions are on the clipboard');
      const items = [{ label: read, detail: problem && labelText(problem) }, { label: copy }];
      const choice = await vscode.window.showQuickPick(items, { title, placeHolder: invitation, ignoreFocusOut: true });
      if (!choice) throw new DOMException('No reply was pasted.', 'AbortError');
      if (choice.label === copy) await vscode.env.clipboard.writeText(text);
      const reply = await vscode.env.clipboard.readText();
      if (oneLine(reply) !== oneLine(text)) return { text: reply };
      problem = choice.label === copy ? undefined : t('The clipboard still holds the questions. Copy the reply first.');
    }
  },
};
