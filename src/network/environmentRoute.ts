import type { Environment } from '../files/environment';
import { failureToReach } from './failure';
import { isLoopback, namesProxy, proxyFor, type Proxy } from './proxyVariables';
import { urlOf, type Fetch } from './request';

const HOW_TO_TRUST = "set NODE_EXTRA_CA_CERTS to a PEM file with that authority's certificate";

/** The command line's requests, by the proxy variables. Node itself reads NODE_EXTRA_CA_CERTS. */
export function environmentRoute(env: Environment): Fetch {
  let proxied: Promise<Fetch> | undefined;
  return async (address, init) => {
    const target = urlOf(address);
    let proxy: Proxy | undefined;
    try {
      if (isLoopback(target) || !namesProxy(env)) return await fetch(target, init);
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
}
