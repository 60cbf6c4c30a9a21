import { STATUS_CODES } from 'node:http';
import { Agent, fetch, Pool, ProxyAgent, type Dispatcher } from 'undici6';
import { codeOf } from '../base/errors';
import type { Environment } from '../files/environment';
import { proxyFor } from './proxyVariables';
import { responseAt, urlOf, type Fetch } from './request';

const TUNNEL_TIMEOUT_MS = 20_000;

/**
 * Chooses the way for each origin, so a redirect is judged anew. undici's `EnvHttpProxyAgent` would print a warning
 * on Node 20, and its NO_PROXY covers neither subdomains nor ranges.
 */
export function proxiedFetch(env: Environment): Fetch {
  const dispatcher = new Agent({ factory: (origin): Dispatcher => dispatcherFor(new URL(origin), env) });
  return async (address, init) => {
    // Node's own `fetch` takes only the dispatchers of the undici release inside it.
    const response = await fetch(urlOf(address), { ...(init as object), dispatcher });
    const { url, status } = response;
    // undici loses the status text of a forwarded request.
    const statusText = STATUS_CODES[status] ?? '';
    const head = { status, statusText, headers: [...response.headers] };
    const proxy = url.startsWith('http:') ? proxyFor(new URL(url), env) : undefined;
    if (!proxy || status < 400 || response.headers.get('content-type')?.includes('json'))
      return responseAt(url, response.body, head);
    // This may be the proxy's own error page, and those can quote the request with its credentials.
    await response.body?.cancel();
    return responseAt(url, `${statusText} (through the proxy ${proxy.origin})`, head);
  };
}

function dispatcherFor(origin: URL, env: Environment): Dispatcher {
  const proxy = proxyFor(origin, env);
  if (!proxy) return new Pool(origin);
  // Many proxies allow tunnels to port 443 alone, so plain HTTP is forwarded.
  return new ProxyAgent({
    uri: proxy.origin,
    token: proxy.authorization,
    proxyTunnel: false,
    clientFactory: tunnelsOf,
  });
}

/** undici asks again without end when a proxy hangs up on it, unless the error is of another kind. */
function tunnelsOf(proxy: URL, options: object): Dispatcher {
  const pool = new Pool(proxy, { ...options, headersTimeout: TUNNEL_TIMEOUT_MS });
  const open = pool.connect.bind(pool);
  const connect = (tunnel: Dispatcher.ConnectOptions): Promise<Dispatcher.ConnectData> =>
    open(tunnel).catch((error: unknown) => {
      throw codeOf(error) === 'UND_ERR_SOCKET' ? new Error('the connection was closed') : error;
    });
  return Object.assign(pool, { connect });
}
