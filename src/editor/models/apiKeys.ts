import * as vscode from 'vscode';
import { messageOf } from '../../base/errors';
import { asStringMap, withoutKeys } from '../../base/values';
import { KEY_REFUSED } from '../../base/wording';
import type { Endpoint } from '../../features/models/endpoint';
import { labelText, t } from '../messages';

/** What a key is given for. */
type Address = Pick<Endpoint, 'kind' | 'baseUrl'>;
type Keys = Readonly<Record<string, string>>;

const KEYS = 'apiKeys.v1';
/** Earlier releases kept one key of each kind, and did not note its address. */
const EARLIER = { anthropic: 'anthropicApiKey', openai: 'openAiKey' } as const;
const ANTHROPIC = 'https://api.anthropic.com';

/** The user's keys, each for one address. An empty key says that the address needs none. */
export class ApiKeys {
  /** Reading a secret is a round trip to the window, too slow for each save. */
  private known?: Promise<Keys>;

  constructor(
    private readonly secrets: vscode.SecretStorage,
    private readonly countsAtAnthropic: () => boolean,
  ) {}

  async get(address: Address): Promise<string | undefined> {
    return (await this.all())[nameOf(address)];
  }

  /** Asks for the address's key and keeps it. Gives nothing if the user declines. */
  async ask(address: Address, box: vscode.InputBoxOptions): Promise<string | undefined> {
    const earlier = (await this.all())[address.kind];
    if (earlier) {
      const reuse = t('Use the key that I stored earlier');
      const title = labelText(t('Which key is for {0}?', address.baseUrl || ANTHROPIC));
      const choice = await vscode.window.showQuickPick([t('Enter a key'), reuse], {
        title,
        placeHolder: box.prompt,
        ignoreFocusOut: true,
      });
      if (!choice) return undefined;
      if (choice === reuse) {
        await this.save({ ...withoutKeys(await this.all(), [address.kind]), [nameOf(address)]: earlier });
        return earlier;
      }
    }
    const key = (await vscode.window.showInputBox({ ...box, password: true, ignoreFocusOut: true }))?.trim();
    if (key === undefined || (key === '' && address.kind === 'anthropic')) return undefined;
    await this.set(address, key);
    return key;
  }

  async set(address: Address, key: string): Promise<void> {
    await this.save({ ...(await this.all()), [nameOf(address)]: key });
  }

  /** Forgets a key that the endpoint refuses, so that the next use asks again. */
  async unlessRefused<T>(endpoint: Endpoint, work: Promise<T>): Promise<T> {
    try {
      return await work;
    } catch (error) {
      if (messageOf(error).endsWith(KEY_REFUSED) && (await this.get(endpoint)) === endpoint.key)
        await this.save(withoutKeys(await this.all(), [nameOf(endpoint)]));
      throw error;
    }
  }

  async forgetAll(): Promise<void> {
    await this.all();
    await this.save({});
  }

  /** Another window may have changed the keys. */
  reread(): void {
    this.known = undefined;
  }

  private all(): Promise<Keys> {
    return (this.known ??= this.read());
  }

  /** An earlier key waits under its kind until the user names its address, unless each save already sent it to Anthropic. */
  private async read(): Promise<Keys> {
    const [stored, anthropic, openai] = await Promise.all(
      [KEYS, EARLIER.anthropic, EARLIER.openai].map(async (name) => this.secrets.get(name)),
    );
    const keys = asStringMap(JSON.parse(stored ?? '{}'));
    if (!anthropic && !openai) return keys;
    const place = this.countsAtAnthropic() ? nameOf({ kind: 'anthropic' }) : 'anthropic';
    const all = { ...(anthropic && { [place]: anthropic }), ...(openai && { openai }), ...keys };
    await this.save(all);
    if (anthropic) await this.secrets.delete(EARLIER.anthropic);
    if (openai) await this.secrets.delete(EARLIER.openai);
    return all;
  }

  private async save(keys: object): Promise<void> {
    await this.secrets.store(KEYS, JSON.stringify(keys));
    this.reread();
  }
}

function nameOf({ kind, baseUrl }: Address): string {
  return `${kind} ${(baseUrl || ANTHROPIC).replace(/\/$/, '')}`;
}
