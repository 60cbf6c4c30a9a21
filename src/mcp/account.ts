import {
  auth,
  type OAuthClientProvider,
  type OAuthDiscoveryState,
  type StoredOAuthClientInformation,
  type StoredOAuthTokens,
} from '@modelcontextprotocol/client';
import { fingerprint } from '../base/hash';
import { asObject, asString } from '../base/values';
import { listOf } from '../base/wording';
import { tryParseJson } from '../formats/json';
import { listenForCallback, type Callback } from './callback';
import type { Deadline } from './deadline';
import type { OAuthClient, SignIn } from './definition';

const VERSION = 1;
const SIGN_IN_MINUTES = 5;
/** GitHub's server has no dynamic registration. No other origin may be given the editor's GitHub token. */
const GITHUB_SERVER = 'https://api.githubcopilot.com';

interface Saved {
  readonly client?: StoredOAuthClientInformation;
  readonly tokens?: StoredOAuthTokens;
}

/** The user's OAuth credentials for one address. */
export class Account {
  private saved: Saved = {};
  private gitHubToken?: string;
  private readonly key: string;

  constructor(
    private readonly url: URL,
    private readonly configured: OAuthClient | undefined,
    private readonly signIn: SignIn,
    private readonly deadline: Deadline,
    private readonly noteSecret: (secret: string) => void,
  ) {
    this.key = `mcp-oauth-${fingerprint(url.href)}`;
  }

  get accessToken(): string | undefined {
    return this.gitHubToken ?? this.saved.tokens?.access_token;
  }

  async load(): Promise<void> {
    const { version, client, tokens } = asObject(tryParseJson((await this.signIn.load(this.key)) ?? ''));
    const isUsable = asString(asObject(client).client_id) && asString(asObject(tokens).access_token);
    if (version === VERSION && isUsable) this.hold({ client, tokens } as Saved);
  }

  /** Refreshes the tokens, or failing that sends the user to the browser. */
  async authorise(options: Parameters<typeof auth>[1]): Promise<void> {
    if (this.configured) await this.adopt(this.configured);
    else if (this.url.origin === GITHUB_SERVER) {
      this.gitHubToken = await this.deadline.paused(() => this.signIn.gitHubToken(this.url.host));
      return this.noteSecret(this.gitHubToken);
    }
    const callback = await listenForCallback(this.configured?.redirectUrl);
    try {
      const redirectUrl = await this.deadline.paused(() => this.signIn.redirectUrl(callback.url));
      let page: URL | undefined;
      const provider = this.provider(redirectUrl, callback.state, (url) => (page = url));
      await this.deadline.race(auth(provider, options));
      if (!page) return;
      const answer = await this.askUser(page, callback);
      const authorizationCode = answer.get('code');
      if (!authorizationCode) throw new Error(`Sign-in was refused (${answer.get('error') ?? 'no reason given'})`);
      this.noteSecret(authorizationCode);
      await this.deadline.race(auth(provider, { ...options, authorizationCode, iss: answer.get('iss') ?? undefined }));
    } finally {
      callback.close();
    }
  }

  /** Consent to contact a server does not cover the variables of its OAuth client, so they are asked for here. */
  private async adopt({ id, secret, variables }: OAuthClient): Promise<void> {
    if (secret) this.noteSecret(secret);
    if (
      variables.length > 0 &&
      !(await this.deadline.paused(() => this.signIn.mayUseVariables(variables, this.url.host)))
    )
      throw new Error(`The use of ${listOf(variables)} was declined`);
    // Another client's refresh token is of no use.
    if (this.saved.client?.client_id !== id) this.hold({});
  }

  private async askUser(page: URL, callback: Callback): Promise<URLSearchParams> {
    if (!/^https?:$/.test(page.protocol)) throw new Error('The sign-in page is not an http or https address');
    const giveUp = (): void => this.deadline.abort(new Error(`Sign-in took more than ${SIGN_IN_MINUTES} minutes`));
    const timer = setTimeout(giveUp, SIGN_IN_MINUTES * 60_000);
    try {
      return await this.deadline.paused(async () => {
        if (!(await this.signIn.open(page.href))) throw new Error('The sign-in page was not opened');
        return callback.answer;
      });
    } finally {
      clearTimeout(timer);
    }
  }

  private provider(redirectUrl: string, state: string, onPage: (url: URL) => void): OAuthClientProvider {
    const { configured } = this;
    let verifier = '';
    let discovery: OAuthDiscoveryState | undefined;
    let isNewClient = false;
    return {
      redirectUrl,
      sdkLogger: {},
      clientMetadata: {
        client_name: 'Context Rent',
        redirect_uris: [redirectUrl],
        grant_types: ['authorization_code', 'refresh_token'],
        response_types: ['code'],
        token_endpoint_auth_method: 'none',
      },
      state: () => state,
      clientInformation: (context): StoredOAuthClientInformation | undefined => {
        if (configured) return { client_id: configured.id, client_secret: configured.secret, issuer: context?.issuer };
        // An earlier registration names an earlier port, so it is good only for refreshing.
        return isNewClient || this.saved.tokens?.refresh_token ? this.saved.client : undefined;
      },
      saveClientInformation: (client): void => {
        isNewClient = true;
        this.hold({ client });
      },
      tokens: () => this.saved.tokens,
      saveTokens: (tokens) =>
        this.save({ client: configured ? { client_id: configured.id } : this.saved.client, tokens }),
      redirectToAuthorization: onPage,
      saveCodeVerifier: (value) => void (verifier = value),
      codeVerifier: () => verifier,
      saveDiscoveryState: (value) => void (discovery = value),
      discoveryState: () => discovery,
      invalidateCredentials: (scope) => this.save(scope === 'tokens' ? { client: this.saved.client } : {}),
    };
  }

  private hold(saved: Saved): void {
    this.saved = saved;
    const { client, tokens } = saved;
    for (const secret of [client?.client_secret, tokens?.access_token, tokens?.refresh_token, tokens?.id_token]) {
      if (typeof secret === 'string') this.noteSecret(secret);
    }
  }

  private async save(saved: Saved): Promise<void> {
    this.hold(saved);
    await this.signIn.save(this.key, JSON.stringify({ version: VERSION, ...saved }));
  }
}
