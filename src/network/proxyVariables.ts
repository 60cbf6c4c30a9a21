import { BlockList, isIP } from 'node:net';
import { unescape } from 'node:querystring';
import type { Environment } from '../files/environment';

export interface Proxy {
  /** Without the credentials, so it may be shown. */
  readonly origin: string;
  readonly variable: string;
  readonly authorization?: string;
}

export function isLoopback({ hostname }: URL): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
}

/** Nothing means a direct connection. Throws if the variable that applies cannot be used. */
export function proxyFor(target: URL, env: Environment): Proxy | undefined {
  const setting =
    (target.protocol === 'https:' ? settingOf(env, 'https_proxy') : undefined) ?? settingOf(env, 'http_proxy');
  const exemptions = (settingOf(env, 'no_proxy')?.value ?? '').toLowerCase().split(/[,\s]+/);
  if (!setting || isLoopback(target) || exemptions.some((entry) => exempts(entry, target))) return undefined;
  const { variable, value } = setting;
  const written = value.includes('://') ? value : `http://${value}`;
  const url = URL.canParse(written) ? new URL(written) : undefined;
  // A bare "/" or "#" in a password would make its start pass for the port, which errors show.
  if (!url || `${url.pathname}${url.search}${url.hash}`.includes('@'))
    throw new Error(`${variable} is not an address; write it as http://host:port, and percent-encode any password`);
  if (!/^https?:$/.test(url.protocol)) throw new Error(`${variable} must name an http or https proxy`);
  const credentials = Buffer.from(`${unescape(url.username)}:${unescape(url.password)}`).toString('base64');
  return {
    origin: url.origin,
    variable,
    authorization: url.username || url.password ? `Basic ${credentials}` : undefined,
  };
}

/** Any case will do, and lower case wins, as in curl and Node. An empty variable counts as unset. */
function settingOf(env: Environment, name: string): { variable: string; value: string } | undefined {
  return [name, ...Object.keys(env).filter((key) => key.toLowerCase() === name)]
    .map((variable) => ({ variable, value: env[variable]?.trim() ?? '' }))
    .find(({ value }) => value !== '');
}

function exempts(entry: string, target: URL): boolean {
  if (entry === '*') return true;
  const host = unbracketed(target.hostname);
  const [, written = entry, port] = isIP(entry) ? [] : (/^(.+):(\d+)$/.exec(entry) ?? []);
  if (port && port !== (target.port || (target.protocol === 'https:' ? '443' : '80'))) return false;
  const name = unbracketed(written).replace(/^\*?\./, '');
  return isIP(host) ? isInRange(host, name) : name !== '' && `.${host}`.endsWith(`.${name}`);
}

function isInRange(address: string, range: string): boolean {
  const [family, width] = isIP(address) === 6 ? (['ipv6', 128] as const) : (['ipv4', 32] as const);
  const [, start = range, bits = width] = /^(.+)\/(\d+)$/.exec(range) ?? [];
  if (isIP(start) !== isIP(address) || Number(bits) > width) return false;
  const list = new BlockList();
  list.addSubnet(start, Number(bits), family);
  return list.check(address, family);
}

function unbracketed(host: string): string {
  return host.replace(/^\[(.*)\]$/, '$1');
}
