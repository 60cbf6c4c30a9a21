import { STATUS_CODES } from 'node:http';
import { Agent, fetch, Pool, ProxyAgent, type Dispatcher } from 'undici6';
import { codeOf } from '../base/errors';
import type { Environment } from '../files/environment';
import { failureToReach } from './failure';
import { proxyFor, type Proxy } from './proxyVariables';
import { responseAt, urlOf, type Fetch } from './request';

const HOW_TO_TRUST = "set NODE_EXTRA_CA_CERTS to a PEM file with that authority's certificate";
const TUNNEL_TIMEOUT_MS = 20_000;

/**
 * The command line's requests, by the proxy variables. The way is chosen for each origin, so a redirect is judged anew.
 * undici's `EnvHttpProxyAgent` would print a warning, and its NO_PROXY covers neither subdomains nor ranges.
 */
export function environmentRoute(env: Environment): Fetch {
  const dispatcher = new Agent({ factory: (origin): Dispatcher => dispatcherFor(new URL(origin), env) });
  return async (address, init) => {
    const target = urlOf(address);
    let proxy: Proxy | undefined;
    try {
      proxy = proxyFor(target, env);
      // Node's own `fetch` takes only the dispatchers of the undici release inside it.
      const { url, status, headers, body } = await fetch(target, { ...(init as object), dispatcher });
      // undici loses the status text of a forwarded request.
      const head = { status, statusText: STATUS_CODES[status] ?? '', headers: [...headers] };
      const forwarder = url.startsWith('http:') ? proxyFor(new URL(url), env) : undefined;
      if (!forwarder || status < 400 || headers.get('content-type')?.includes('json'))
        return responseAt(url, body, head);
      // This may be the proxy's own error page, and those can quote the request with its credentials.
      await body?.cancel();
      return responseAt(url, `${head.statusText} (through the proxy ${forwarder.origin})`, head);
    } catch (error) {
      init?.signal?.throwIfAborted();
      const proxySetting = proxy?.variable ?? 'the proxy variables';
      throw failureToReach(target, error, { proxy: proxy?.origin, proxySetting, howToTrust: HOW_TO_TRUST });
    }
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
