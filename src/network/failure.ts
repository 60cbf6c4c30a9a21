import { codeOf, messageOf } from '../base/errors';
import { oneLine } from '../base/wording';

/** How a request was sent, and what the user can set where it was made. */
export interface Circumstances {
  /** The origin of the proxy, where we know that there was one. */
  readonly proxy?: string;
  readonly proxySetting: string;
  readonly howToTrust: string;
}

const UNKNOWN_AUTHORITY = /UNABLE_TO_VERIFY_LEAF|UNABLE_TO_GET_ISSUER|SELF_SIGNED_CERT|CERT_AUTHORITY_INVALID/;
const NOT_CONNECTED: Readonly<Record<string, string>> = {
  ECONNREFUSED: 'refused the connection',
  ENOTFOUND: 'was not found',
  EAI_AGAIN: 'was not found',
  EHOSTUNREACH: 'cannot be reached',
  ENETUNREACH: 'cannot be reached',
  UND_ERR_CONNECT_TIMEOUT: 'did not answer',
};

/** The error has no cause, since the original may hold the proxy's address with its password. */
export function failureToReach(target: URL, error: unknown, circumstances: Circumstances): Error {
  return new Error(oneLine(describe(target, rootOf(error), circumstances)).replace(/\/\/[^\s/]*@/g, '//'));
}

export function isUnknownAuthority(error: unknown): boolean {
  const root = rootOf(error);
  return UNKNOWN_AUTHORITY.test(codeOf(root) ?? messageOf(root));
}

function describe(target: URL, error: unknown, { proxy, proxySetting, howToTrust }: Circumstances): string {
  const [code, message] = [codeOf(error) ?? '', messageOf(error)];
  const theProxy = proxy ? `the proxy ${proxy}` : 'the proxy';
  if (isUnknownAuthority(error))
    return `the certificate for ${target.host} comes from an unknown authority; ${howToTrust}`;
  const status = /^Proxy (?:response|Authentication Required) \((\d{3})\)/.exec(message)?.[1];
  if (status === '407') return `${theProxy} wants a valid user name and password (407); put them in ${proxySetting}`;
  if (status) return `${theProxy} would not connect to ${target.host} (${status})`;
  const fault = NOT_CONNECTED[code];
  if (!fault) return proxy ? `${message} (through ${theProxy})` : message;
  return proxy || isElsewhere(target, error)
    ? `${theProxy} ${fault} (${code}); check ${proxySetting}`
    : `${target.host} ${fault} (${code})`;
}

/** The editor does not tell which proxy it chose, but a failed connection tells where it led. */
function isElsewhere(target: URL, error: unknown): boolean {
  const { hostname = target.hostname, port } = error as { hostname?: string; port?: number };
  const expected = Number(target.port || (target.protocol === 'https:' ? 443 : 80));
  return hostname !== target.hostname || (port ?? expected) !== expected;
}

/** `fetch` keeps the useful part at the end of a chain of causes. */
function rootOf(error: unknown): unknown {
  const cause: unknown = error instanceof AggregateError ? error.errors[0] : (error as Error | undefined)?.cause;
  return cause instanceof Error ? rootOf(cause) : error;
}
