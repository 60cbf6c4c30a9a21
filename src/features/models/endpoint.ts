import type { Analysis } from '../../analysis/analysis';
import { InputError } from '../../base/errors';
import { isLoopback } from '../../network/proxyVariables';
import type { ApiAccess } from '../../tokens/anthropic';
import type { SentTool } from '../../tokens/counter';
import { normaliseModelId } from '../../tokens/models';

const MOST_OPENAI_TOOLS = 128;

export interface Address {
  readonly kind: 'anthropic' | 'openai';
  readonly baseUrl?: string;
}

export type Endpoint = Address & ApiAccess;

export interface Prompt {
  readonly model: string;
  readonly system: string;
  readonly tools: readonly SentTool[];
  readonly query: string;
}

export function addressOf({ kind, baseUrl }: Address): URL {
  const written = baseUrl || (kind === 'anthropic' ? 'https://api.anthropic.com' : '');
  const url = URL.canParse(written) ? new URL(written) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password)
    throw new InputError("the model's address must start with http:// or https://, and hold no user name or password");
  return url;
}

export function isLocal(endpoint: Address): boolean {
  return isLoopback(addressOf(endpoint));
}

/** The model that is counted for, as the user or the client's configuration spells it. */
export function modelIdOf({ request, client, place, summary }: Analysis, endpoint: Address): string {
  const spellings = [request.model, request.preferred?.model, client.model(place, summary.clientVersion).value];
  return apiSpelling(spellings.find((id) => id && normaliseModelId(id) === summary.model) ?? summary.model, endpoint);
}

/** Without what only a client understands. */
export function apiSpelling(written: string, { kind, baseUrl }: Address): string {
  if (kind === 'openai') return written;
  const id = written.replace(/\[1m\]$/i, '');
  const isAlias = /^[a-z]+$/i.test(id);
  return isAlias ? normaliseModelId(id) : baseUrl ? id : id.replace(/^anthropic\//, '');
}

/** OpenAI refuses a request with more tools. A server on this machine has no such limit, unless it relays to OpenAI. */
export function mostToolsOf(endpoint: Address, model: string): number {
  const isLimited = !isLocal(endpoint) || /^(gpt-\d|o\d|codex)/.test(normaliseModelId(model));
  return endpoint.kind === 'openai' && isLimited ? MOST_OPENAI_TOOLS : Infinity;
}
