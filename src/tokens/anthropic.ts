import Anthropic from '@anthropic-ai/sdk';
import { messageOf } from '../base/errors';
import { KEY_REFUSED, shortened } from '../base/wording';
import { modelRequest } from '../network/request';
import { plainObjectSchema } from './apiSchema';
import type { SentTool } from './counter';

/** Comes from the user alone: SecretStorage and user settings, or the environment on the command line. */
export interface ApiAccess {
  readonly key: string;
  readonly baseUrl?: string;
  readonly timeoutMs?: number;
}

export interface ApiFailure {
  readonly message: string;
  /** `request`: only this request is at fault. `access`: nothing will work until the user acts. */
  readonly kind: 'request' | 'access' | 'passing';
  readonly retryAfterMs?: number;
  /** The service is up, and only asks for patience. */
  readonly isBusy?: boolean;
}

export const TIMED_OUT = 'the request timed out';
const FIRST_WAIT_MS = 500;
const LONGEST_WAIT_MS = 120_000;
const ATTEMPTS = { whenToldToWait: 8, otherwise: 4 } as const;

/** Everything is explicit, so that the SDK looks for no other credential. Callers decide on retries: the SDK would wait however long it is told. */
export function anthropicClient({ key, baseUrl, timeoutMs }: ApiAccess, defaultTimeoutMs: number): Anthropic {
  return new Anthropic({
    apiKey: key,
    authToken: null,
    baseURL: baseUrl || 'https://api.anthropic.com',
    timeout: timeoutMs ?? defaultTimeoutMs,
    fetch: modelRequest,
    maxRetries: 0,
    logLevel: 'off',
  });
}

/** MCP allows names and schemas that the API refuses. */
export function apiTool({ name, description, inputSchema }: SentTool): Anthropic.Tool {
  return {
    name: name.replace(/[^\w-]/g, '_').slice(0, 128),
    ...(description && { description }),
    input_schema: { ...plainObjectSchema(inputSchema), type: 'object' },
  };
}

export function failureOf(error: unknown, key: string): ApiFailure {
  if (error instanceof Anthropic.APIConnectionTimeoutError) return { kind: 'passing', message: TIMED_OUT };
  if (error instanceof Anthropic.APIConnectionError) return unreachable(error.cause ?? error, key);
  if (!(error instanceof Anthropic.APIError)) return { kind: 'request', message: messageOf(error) };
  const { status = 0, headers } = error as { status?: number; headers?: Headers };
  return failureOfStatus(status, error.message.replaceAll(key, '…'), headers?.get('retry-after'));
}

export function unreachable(error: unknown, key: string): ApiFailure {
  // The complaint about a malformed header quotes its value.
  const cause = key ? messageOf(error).replaceAll(key, '…') : messageOf(error);
  return { kind: 'passing', message: `the API could not be reached: ${cause}` };
}

export function failureOfStatus(status: number, detail: string, retryAfter?: string | null): ApiFailure {
  const retryAfterMs = retryAfter && Number.isFinite(Number(retryAfter)) ? Number(retryAfter) * 1000 : undefined;
  if (status === 401) return { kind: 'access', message: KEY_REFUSED };
  if (status === 429)
    return { kind: 'passing', message: 'the rate limit was reached (429)', retryAfterMs, isBusy: true };
  if (status === 529) return { kind: 'passing', message: 'the API is overloaded (529)', retryAfterMs, isBusy: true };
  const message = `the API answered ${status}: ${shortened(detail.replace(/^\d{3} /, ''), 200)}`;
  if ([402, 403, 404].includes(status)) return { kind: 'access', message, retryAfterMs };
  return { kind: status >= 500 || status === 408 || status === 409 ? 'passing' : 'request', message, retryAfterMs };
}

/** How long to wait before trying again, if that could help. */
export function waitBeforeRetry({ kind, retryAfterMs }: ApiFailure, attempt: number): number | undefined {
  const attempts = retryAfterMs === undefined ? ATTEMPTS.otherwise : ATTEMPTS.whenToldToWait;
  const wait = Math.max(0, retryAfterMs ?? FIRST_WAIT_MS * 2 ** (attempt - 1));
  return kind === 'passing' && attempt < attempts && wait <= LONGEST_WAIT_MS ? wait : undefined;
}
