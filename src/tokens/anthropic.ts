import Anthropic from '@anthropic-ai/sdk';
import { messageOf } from '../base/errors';
import { shortened } from '../base/wording';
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
}

export const TIMED_OUT = 'the request timed out';

/** Everything is explicit, so that the SDK looks for no other credential. Callers decide on retries: the SDK would wait however long it is told. */
export function anthropicClient({ key, baseUrl, timeoutMs }: ApiAccess, defaultTimeoutMs: number): Anthropic {
  return new Anthropic({
    apiKey: key,
    authToken: null,
    baseURL: baseUrl || 'https://api.anthropic.com',
    timeout: timeoutMs ?? defaultTimeoutMs,
    maxRetries: 0,
    logLevel: 'off',
  });
}

/** MCP allows names and schemas that the API refuses. */
export function apiTool({ name, description, inputSchema }: SentTool): Anthropic.Tool {
  return {
    name: name.replace(/[^\w-]/g, '_').slice(0, 128),
    ...(description && { description }),
    input_schema: { ...inputSchema, type: 'object' },
  };
}

export function failureOf(error: unknown, key: string): ApiFailure {
  if (error instanceof Anthropic.APIConnectionTimeoutError) return { kind: 'passing', message: TIMED_OUT };
  if (error instanceof Anthropic.APIConnectionError)
    return { kind: 'passing', message: 'the API could not be reached' };
  if (!(error instanceof Anthropic.APIError)) return { kind: 'request', message: messageOf(error) };
  const { status = 0, headers } = error as { status?: number; headers?: Headers };
  return failureOfStatus(status, error.message.replaceAll(key, '…'), headers?.get('retry-after'));
}

export function failureOfStatus(status: number, detail: string, retryAfter?: string | null): ApiFailure {
  const retryAfterMs = retryAfter && Number.isFinite(Number(retryAfter)) ? Number(retryAfter) * 1000 : undefined;
  if (status === 401) return { kind: 'access', message: 'the key was refused (401)' };
  if (status === 429) return { kind: 'passing', message: 'the rate limit was reached (429)', retryAfterMs };
  if (status === 529) return { kind: 'passing', message: 'the API is overloaded (529)', retryAfterMs };
  const kind = [402, 403, 404].includes(status)
    ? 'access'
    : status >= 500 || status === 408 || status === 409
      ? 'passing'
      : 'request';
  return {
    kind,
    message: `the API answered ${status}: ${shortened(detail.replace(/^\d{3} /, ''), 200)}`,
    retryAfterMs,
  };
}
