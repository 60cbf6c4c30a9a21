import type { Environment } from '../files/environment';
import { failureToReach } from './failure';
import { isLoopback, namesProxy, proxyFor, type Proxy } from './proxyVariables';
import { urlOf, type Fetch } from './request';

const HOW_TO_TRUST = "set NODE_EXTRA_CA_CERTS to a PEM file with that authority's certificate";
/** What a proxy answers when it will not or cannot reach an address. */
const GATEWAY_STATUSES = [403, 502, 503, 504];

/** The command line's requests, by the proxy variables. Node itself reads NODE_EXTRA_CA_CERTS. */
export function environmentRoute(env: Environment): Fetch {
  let proxied: Promise<Fetch> | undefined;
  const send = async (target: URL, init: RequestInit | undefined, mayUseProxy: boolean): Promise<Response> => {
    let proxy: Proxy | undefined;
    try {
      if (!mayUseProxy) return await fetch(target, init);
      proxy = proxyFor(target, env);
      proxied ??= import('./proxied').then(({ proxiedFetch }) => proxiedFetch(env));
      return await (
        await proxied
      )(target, init);
    } catch (error) {
      init?.signal?.throwIfAborted();
      const proxySetting = proxy?.variable ?? 'the proxy variables';
      throw failureToReach(target, error, { proxy: proxy?.origin, proxySetting, howToTrust: HOW_TO_TRUST });
    }
  };
  return async (address, init) => {
    const target = urlOf(address);
    if (!isLoopback(target)) return send(target, init, namesProxy(env));
    if (hasUsableProxy(target, env)) {
      // A local proxy may only relay to a distant one, and a local server must work all the same.
      const response = await send(target, init, true).catch(() => undefined);
      if (response && !GATEWAY_STATUSES.includes(response.status)) return response;
      await response?.body?.cancel();
    }
    return send(target, init, false);
  };
}

function hasUsableProxy(target: URL, env: Environment): boolean {
  try {
    return proxyFor(target, env) !== undefined;
  } catch {
    return false;
  }
}
