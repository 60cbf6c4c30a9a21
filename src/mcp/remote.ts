import { unescape } from 'node:querystring';
import {
  extractWWWAuthenticateParams,
  SSEClientTransport,
  StreamableHTTPClientTransport,
} from '@modelcontextprotocol/client';
import { metered, request, urlOf, type Fetch } from '../network/request';
import { Account } from './account';
import type { Deadline } from './deadline';
import type { Catalog, RemoteLaunch, ServerDefinition, SignIn } from './definition';
import { HandshakeRefused, readCatalog } from './session';

type RemoteServer = ServerDefinition & { readonly launch: RemoteLaunch };

/** Lists a server over HTTP, signing in if it asks. Credentials that arise on the way go to `noteSecret`. */
export async function readRemoteCatalog(
  server: RemoteServer,
  deadline: Deadline,
  signIn: SignIn | undefined,
  noteSecret: (secret: string) => void,
): Promise<Catalog> {
  const { url, headers } = targetOf(server.launch, noteSecret);
  const isConfigured = headers.has('authorization');
  const account = signIn && !isConfigured ? new Account(url, server.oauth, signIn, deadline, noteSecret) : undefined;
  if (account) await deadline.paused(() => account.load());
  const limitedFetch = fetchWithin(deadline);
  let challenge: Response | undefined;
  const serverFetch: Fetch = async (address, init) => {
    const sent = new Headers(init?.headers);
    // Credentials are for this server alone, wherever it redirects to.
    if (urlOf(address).origin === url.origin) {
      for (const [name, value] of headers) if (!sent.has(name)) sent.set(name, value);
      if (account?.accessToken) sent.set('authorization', `Bearer ${account.accessToken}`);
    }
    const response = await limitedFetch(address, { ...init, headers: sent, redirect: 'manual' });
    if (response.status === 401) challenge = response;
    return response;
  };
  for (let round = 0; ; round++) {
    try {
      return await readOverEither(server, url, serverFetch, deadline);
    } catch (error) {
      if (!challenge || deadline.signal.aborted) throw error;
    }
    if (isConfigured) throw new Error('The server refused the configured credentials (HTTP 401)');
    if (!account)
      throw new Error('The server needs sign-in (HTTP 401). Measure it in the editor, or import its tools/list result');
    if (round > 0) throw new Error('The server still refuses after sign-in (HTTP 401)');
    const { resourceMetadataUrl, scope } = extractWWWAuthenticateParams(challenge);
    challenge = undefined;
    await account
      .authorise({ serverUrl: url, resourceMetadataUrl, scope: server.oauth?.scope || scope, fetchFn: limitedFetch })
      .catch((cause: unknown) => {
        throw new Error('Could not sign in', { cause });
      });
  }
}

async function readOverEither(server: RemoteServer, url: URL, fetch: Fetch, deadline: Deadline): Promise<Catalog> {
  const kind = server.launch.transport;
  const overSse = (): Promise<Catalog> => readCatalog(server, () => new SSEClientTransport(url, { fetch }), deadline);
  if (kind === 'sse') return overSse();
  try {
    return await readCatalog(server, () => new SessionEndingTransport(url, { fetch }), deadline);
  } catch (first) {
    if (kind === 'http' || !(first instanceof HandshakeRefused)) throw first;
    return overSse().catch((second: unknown) => {
      throw new AggregateError([first, second], 'Neither Streamable HTTP nor SSE worked');
    });
  }
}

const FAREWELL_MS = 1000;

/** Tells the server that the session is over, without waiting long for it to agree. */
class SessionEndingTransport extends StreamableHTTPClientTransport {
  override async close(): Promise<void> {
    const timer = setTimeout(() => void super.close(), FAREWELL_MS);
    await this.terminateSession().catch(() => undefined);
    clearTimeout(timer);
    await super.close();
  }
}

/** `fetch` refuses an address with a password in it, so that becomes a header. */
function targetOf(launch: RemoteLaunch, noteSecret: (secret: string) => void): { url: URL; headers: Headers } {
  const url = URL.canParse(launch.url) ? new URL(launch.url) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) throw new Error(`Not an http or https address: ${launch.url}`);
  const headers = new Headers(launch.headers);
  if ((url.username || url.password) && !headers.has('authorization')) {
    const basic = Buffer.from(`${unescape(url.username)}:${unescape(url.password)}`).toString('base64');
    noteSecret(basic);
    headers.set('authorization', `Basic ${basic}`);
  }
  url.username = url.password = '';
  return { url, headers };
}

function fetchWithin(deadline: Deadline): Fetch {
  return async (address, init) => {
    const signal = init?.signal ? AbortSignal.any([init.signal, deadline.signal]) : deadline.signal;
    return metered(await request(address, { ...init, signal }), (bytes) => {
      if (!deadline.admits(bytes)) deadline.signal.throwIfAborted();
    });
  };
}
