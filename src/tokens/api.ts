import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type Anthropic from '@anthropic-ai/sdk';
import { mapConcurrently } from '../base/collections';
import { fingerprint } from '../base/hash';
import { asObject, type JsonObject } from '../base/values';
import { attempt, Disk } from '../files/disk';
import { readIfPossible } from '../files/tree';
import { writePrivateJson } from '../files/write';
import { tryParseJson } from '../formats/json';
import { anthropicClient, apiTool, failureOf, waitBeforeRetry, type ApiAccess, type ApiFailure } from './anthropic';
import type { Counter, SentTool } from './counter';

type Probe = Omit<Anthropic.MessageCountTokensParams, 'model'>;

const VERSION = 1;
const TIMEOUT_MS = 10_000;
const CONCURRENT_REQUESTS = 4;
const PAUSE_AFTER_FAILURE_MS = 60_000;
const MOST_REMEMBERED = 20_000;

const DOT = { type: 'text', text: '.' } as const;
const BARE: Probe = { messages: [{ role: 'user', content: [DOT] }] };
const probeTool = (name: string): Anthropic.Tool => ({ name, description: 'a', input_schema: { type: 'object' } });
const withTools = (...tools: Anthropic.Tool[]): Probe => ({ ...BARE, tools: [probeTool('rent_probe_a'), ...tools] });

/**
 * Counts by difference through `messages.countTokens`, so that shared overhead is paid once.
 * Asking never waits: an unknown count comes from the offline counter until `refine` has fetched it.
 */
export class ApiCounter implements Counter {
  readonly name = 'api';
  readonly label = "Anthropic's token-counting API";
  readonly exact = true;
  private failure?: ApiFailure;
  private readonly client: Anthropic;
  private readonly path: string;
  private readonly known: Map<string, number>;
  private readonly wanted = new Map<string, Probe>();
  private readonly refused = new Set<string>();
  private pausedUntil = 0;

  constructor(
    private readonly model: string,
    readonly offline: Counter,
    private readonly access: ApiAccess,
    cacheFolder: string,
  ) {
    this.client = anthropicClient(access, TIMEOUT_MS);
    this.path = join(cacheFolder, 'api-counts', `${fingerprint([model, access.baseUrl ?? ''])}.json`);
    const stored = asObject(tryParseJson(readIfPossible(new Disk().view(), this.path)?.text ?? ''));
    const counts = Object.entries(stored.version === VERSION ? asObject(stored.counts) : {});
    this.known = new Map(counts.filter((entry): entry is [string, number] => Number.isInteger(entry[1])));
  }

  /** Whether a figure given since `startOver` came from the offline counter. */
  get isProvisional(): boolean {
    return this.wanted.size > 0;
  }

  /** Why the figures are still the offline ones, if something went wrong. */
  get failureNote(): string | undefined {
    if (!this.isProvisional || !this.failure) return undefined;
    return `The API did not count, as ${this.failure.message}; the figures are offline ones.`;
  }

  /** Forgets the open questions, so that text which is gone by now is never sent. */
  startOver(): void {
    this.wanted.clear();
  }

  text(text: string): number {
    // The API refuses a block of white space.
    if (text.trim() === '') return this.offline.text(text);
    const probe: Probe = { messages: [{ role: 'user', content: [{ type: 'text', text }, DOT] }] };
    return this.difference(probe, BARE) ?? this.offline.text(text);
  }

  tool(tool: SentTool): number {
    return this.difference(withTools(apiTool(tool)), withTools()) ?? this.offline.tool(tool);
  }

  preamble(): number {
    const first = this.difference(withTools(), BARE);
    const second = this.difference(withTools(probeTool('rent_probe_b')), withTools());
    return first === undefined || second === undefined ? this.offline.preamble() : first - second;
  }

  /** What a request costs before any content. */
  frame(): number | undefined {
    const bare = this.lookUp(BARE);
    return bare === undefined ? undefined : bare - 1;
  }

  request({ system, tools, messages, tool_choice }: JsonObject): number | undefined {
    const fields = Object.entries({ system, tools, messages, tool_choice }).filter(
      ([, value]) => value !== null && value !== undefined,
    );
    return this.lookUp({ ...BARE, ...Object.fromEntries(fields) });
  }

  /** Fetches the open questions. True if that brought a new figure. A patient caller waits out a rate limit. */
  async refine({ isPatient = false } = {}): Promise<boolean> {
    const open = [...this.wanted].filter(([key]) => !this.known.has(key) && !this.refused.has(key));
    if (open.length === 0 || Date.now() < this.pausedUntil) return false;
    const before = this.known.size;
    this.failure = undefined;
    // One request goes first, so that a bad key or a dead network is met once.
    for (const batch of [open.slice(0, 1), open.slice(1)])
      await mapConcurrently(batch, CONCURRENT_REQUESTS, ([key, probe]) => this.fetch(key, probe, isPatient));
    if (this.known.size > before) this.store();
    return this.known.size > before;
  }

  private async fetch(key: string, probe: Probe, isPatient: boolean, tries = 1): Promise<void> {
    if (Date.now() < this.pausedUntil) return;
    try {
      const { input_tokens: tokens } = await this.client.messages.countTokens({ ...probe, model: this.model });
      if (!Number.isInteger(tokens)) throw new Error('the answer holds no count');
      this.known.set(key, tokens);
    } catch (error) {
      const failure = failureOf(error, this.access.key);
      const wait = isPatient && failure.isBusy ? waitBeforeRetry(failure, tries) : undefined;
      if (wait !== undefined) return sleep(wait).then(() => this.fetch(key, probe, isPatient, tries + 1));
      this.failure = failure;
      const pause = failure.kind === 'access' ? Infinity : failure.retryAfterMs || PAUSE_AFTER_FAILURE_MS;
      if (failure.kind === 'request') this.refused.add(key);
      else this.pausedUntil = Date.now() + pause;
    }
  }

  private store(): void {
    const counts = Object.fromEntries([...this.known].slice(-MOST_REMEMBERED));
    // A cache that cannot be written costs only a recount after a restart.
    attempt(() => writePrivateJson(this.path, { version: VERSION, counts }));
  }

  private difference(probe: Probe, base: Probe): number | undefined {
    const [without, including] = [this.lookUp(base), this.lookUp(probe)];
    return without === undefined || including === undefined ? undefined : including - without;
  }

  private lookUp(probe: Probe): number | undefined {
    const key = fingerprint(probe);
    if (!this.known.has(key)) this.wanted.set(key, probe);
    return this.known.get(key);
  }
}
