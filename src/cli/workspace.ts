import { resolve } from 'node:path';
import { serversOf, type Analysis } from '../analysis/analysis';
import { requireOwnFiles } from '../analysis/readable';
import type { AnalysisRequest } from '../analysis/request';
import type { Session } from '../analysis/session';
import { unique } from '../base/collections';
import { InputError } from '../base/errors';
import { plural } from '../base/wording';
import { HOME_VARIABLES } from '../clients/registry';
import type { Endpoint } from '../features/models/endpoint';
import { openSession } from '../features/session';
import { currentHost, type Host } from '../files/host';
import type { Measurement, ServerDefinition } from '../mcp/definition';
import { DEFAULT_LEVELS } from '../report/totals';
import type { ApiAccess } from '../tokens/anthropic';
import type { CounterName } from '../tokens/counter';
import { printNote } from './output';

export interface CommonOptions {
  readonly client?: string;
  readonly clientVersion?: string;
  readonly profile?: string;
  readonly catalog?: readonly string[];
  readonly model?: string;
  readonly window?: number;
  readonly home?: string;
  readonly scope?: 'all' | 'project';
  readonly counter?: CounterName;
  readonly vocabulary?: string;
  readonly measure?: boolean;
  readonly timeout?: number;
  readonly warnAt?: number;
  readonly errorAt?: number;
  readonly json?: boolean;
  readonly logs?: boolean;
  /** Set by the command, and no flag. */
  readonly withoutCeiling?: boolean;
}

const DEFAULT_TIMEOUT_SECONDS = 30;

/** A folder and the common options, as every command starts from them. */
export class Workspace {
  readonly session: Session;
  readonly request: AnalysisRequest;

  constructor(
    dir: string | undefined,
    private readonly options: CommonOptions,
  ) {
    const { client, clientVersion, model, window, scope, counter, vocabulary, warnAt, errorAt } = options;
    const host = currentHost(options.home, HOME_VARIABLES);
    this.session = openSession(host);
    this.request = {
      ...{ client, clientVersion, model, window, scope, counter },
      withoutCeiling: options.withoutCeiling,
      withoutLogs: options.logs === false,
      profile: options.profile,
      alone: client !== undefined,
      folder: resolve(dir ?? '.'),
      catalogs: options.catalog && unique(options.catalog.map((path) => resolve(path))),
      vocabulary: vocabulary === undefined ? undefined : resolve(vocabulary),
      api: counter === 'api' ? anthropicAccess(host) : undefined,
      levels: {
        near: warnAt ? warnAt / 100 : DEFAULT_LEVELS.near,
        over: errorAt ? errorAt / 100 : DEFAULT_LEVELS.over,
      },
    };
  }

  get timeoutMs(): number {
    return (this.options.timeout ?? DEFAULT_TIMEOUT_SECONDS) * 1000;
  }

  async analyse(changes: Partial<AnalysisRequest> = {}): Promise<Analysis> {
    return (await this.analyseEach([changes]))[0] as Analysis;
  }

  /** For a command that stores what it finds. */
  async analyseToWrite(): Promise<Analysis> {
    const analysis = await this.analyse();
    requireOwnFiles(analysis);
    return analysis;
  }

  /** With `--measure`, first measures the servers of all of them, each once. */
  async analyseEach(variants: readonly Partial<AnalysisRequest>[]): Promise<Analysis[]> {
    const requests = variants.map((changes) => ({ ...this.request, ...changes }));
    if (this.options.measure) {
      const analyses = await Promise.all(requests.map((request) => this.session.analyse(request)));
      await this.measure(analyses.flatMap((analysis) => serversOf(analysis)));
    }
    const analyses: Analysis[] = [];
    for (const request of requests) analyses.push(await this.session.analyseFully(request));
    for (const note of new Set(analyses.flatMap(({ summary }) => summary.counterNote ?? []))) printNote(note);
    return analyses;
  }

  async measure(servers: readonly ServerDefinition[]): Promise<void> {
    const { measureServers } = await import('../features/servers/measure');
    const onMeasured = ({ name }: ServerDefinition, { catalog, failure }: Measurement): void =>
      printNote(
        catalog
          ? `measured ${name}: ${plural(catalog.tools.length, 'tool')}`
          : `could not measure ${name}: ${failure ?? ''}`,
      );
    await untilInterrupted((signal) =>
      measureServers(this.session, servers, { timeoutMs: this.timeoutMs, signal, onMeasured }),
    );
  }
}

function anthropicAccess({ env }: Host): ApiAccess {
  if (!env.ANTHROPIC_API_KEY) throw new InputError('ANTHROPIC_API_KEY is not set');
  return { key: env.ANTHROPIC_API_KEY, baseUrl: env.ANTHROPIC_BASE_URL };
}

export function endpointOf(host: Host, openaiUrl: string | undefined): Endpoint {
  return openaiUrl === undefined
    ? { kind: 'anthropic', ...anthropicAccess(host) }
    : { kind: 'openai', baseUrl: openaiUrl, key: host.env.OPENAI_API_KEY ?? '' };
}

/** Turns Ctrl+C into a cancellation, so that the task can end what it started. */
export async function untilInterrupted<T>(task: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const abort = (): void => controller.abort();
  const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
  for (const signal of signals) process.once(signal, abort);
  try {
    return await task(controller.signal);
  } finally {
    for (const signal of signals) process.off(signal, abort);
  }
}
