import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import type { IncomingMessage } from 'node:http';
import https from 'node:https';
import { Readable } from 'node:stream';
import { isUnknownAuthority } from './failure';
import { responseAt } from './request';

/** A request as plain data. */
export interface Outgoing extends Pick<Request, 'url' | 'method' | 'redirect'> {
  readonly headers: [string, string][];
  readonly body?: ArrayBuffer;
}

/** What the user trusts besides the system's certificates. */
export interface Trust {
  /** The value of `http.proxyStrictSSL`. */
  readonly isStrict: boolean;
  /** The value of NODE_EXTRA_CA_CERTS. */
  readonly authoritiesFile?: string;
}

const BODILESS_STATUSES = [204, 205, 304];

/**
 * VS Code's `fetch` heeds neither part of `trust`, and cannot be told to. Its `https` module can, and takes the same
 * proxy. A refused certificate means that nothing was sent, so it is safe to send again.
 */
export async function editorFetch(outgoing: Outgoing, signal: AbortSignal, trust: Trust): Promise<Response> {
  const { url, ...init } = outgoing;
  try {
    return await fetch(url, { ...init, signal });
  } catch (error) {
    if (!url.startsWith('https:') || !isUnknownAuthority(error)) throw error;
    if (!trust.isStrict) return overHttps(outgoing, { signal, rejectUnauthorized: false });
    if (trust.authoritiesFile) return overHttps(outgoing, { signal, ca: await readFile(trust.authoritiesFile) });
    throw error;
  }
}

async function overHttps({ url, method, headers, body }: Outgoing, options: https.RequestOptions): Promise<Response> {
  const sent = https.request(url, { ...options, method, headers: Object.fromEntries(headers) });
  // An error after the answer has begun also ends the body, and is reported there.
  sent.on('error', () => undefined).end(body && Buffer.from(body));
  const [answer] = (await once(sent, 'response')) as [IncomingMessage];
  const { statusCode: status = 0, statusMessage: statusText } = answer;
  const received = Object.entries(answer.headers).map(([name, value]): [string, string] => [name, String(value)]);
  const head = { status, statusText, headers: received };
  if (!BODILESS_STATUSES.includes(status)) return responseAt(url, Readable.toWeb(answer) as ReadableStream, head);
  answer.resume();
  return responseAt(url, null, head);
}
