import { serversOf } from '../../analysis/analysis';
import type { AnalysisRequest } from '../../analysis/request';
import { importCatalog, measurementKey, measureServers } from '../../features/servers/measure';
import { consentKey, describeLaunch } from '../../mcp/consent';
import type { Catalog, InputQuestion, Measurement, ServerDefinition } from '../../mcp/definition';
import { candidateServer, catalogOfCandidate } from '../../features/servers/weigh';
import type { BudgetService } from './budgetService';
import type { Remote } from './channel';
import type { EditorCallbacks } from './protocol';

export interface ServerOffer {
  readonly name: string;
  /** Stands for exactly what would run. Consent is given to this. */
  readonly key: string;
  /** For the consent dialog only: it may show a secret. */
  readonly launch: string;
  readonly unresolved: readonly string[];
  readonly questions: readonly InputQuestion[];
}

export interface MeasuringResult {
  readonly measured: readonly string[];
  /** Each gives a server's name and the reason. */
  readonly failures: readonly string[];
  readonly cancelled: readonly string[];
  /** These were left to the run that already had them. */
  readonly busy: readonly string[];
}

function namesOf(servers: Iterable<ServerDefinition>): string[] {
  return [...servers].map(({ name }) => name);
}

function offerOf(server: ServerDefinition): ServerOffer {
  const { name, unresolved, questions = [] } = server;
  return { name, key: consentKey(server), launch: describeLaunch(server), unresolved, questions };
}

export class ServerService {
  private readonly runs = new Map<string, AbortController>();
  /** For each run, the servers that it has yet to finish. */
  private readonly unfinished = new Map<string, readonly ServerDefinition[]>();

  constructor(
    private readonly budget: BudgetService,
    private readonly editor: Remote<EditorCallbacks>,
  ) {}

  /** Takes a request, since the agent may change while a command waits for the user. */
  async offers(request: AnalysisRequest): Promise<ServerOffer[]> {
    return serversOf(await this.budget.session.analyse(request)).map(offerOf);
  }

  candidateOffer(words: readonly string[]): ServerOffer {
    return offerOf(candidateServer(this.budget.analysis, words));
  }

  measureCandidate(run: string, words: readonly string[], timeoutMs: number): Promise<Catalog> {
    return this.cancellable(run, (signal) =>
      catalogOfCandidate(candidateServer(this.budget.analysis, words), { timeoutMs, signal, signIn: this.editor }),
    );
  }

  /** Measures the servers that are still defined as they were when consent was given. */
  async measure(
    run: string,
    request: AnalysisRequest,
    keys: readonly string[],
    timeoutMs: number,
  ): Promise<MeasuringResult> {
    const wanted = serversOf(await this.budget.session.analyse(request)).filter((server) =>
      keys.includes(consentKey(server)),
    );
    const taken = new Set([...this.unfinished.values()].flat().map(measurementKey));
    const busy = wanted.filter((server) => taken.has(measurementKey(server)));
    const servers = wanted.filter((server) => !busy.includes(server));
    const running = new Set<ServerDefinition>();
    const measured: string[] = [];
    const failures: string[] = [];
    let left = servers;
    const report = (): void => {
      const total = servers.length;
      void this.editor.progress({ run, running: namesOf(running), finished: total - left.length, total });
    };
    const onStarted = (server: ServerDefinition): void => {
      running.add(server);
      report();
    };
    const onMeasured = (server: ServerDefinition, { failure }: Measurement): void => {
      if (failure) failures.push(`${server.name}: ${failure}`);
      else measured.push(server.name);
      running.delete(server);
      left = left.filter((other) => measurementKey(other) !== measurementKey(server));
      this.unfinished.set(run, left);
      report();
    };
    this.unfinished.set(run, left);
    await this.cancellable(run, async (signal) => {
      const options = { timeoutMs, signal, signIn: this.editor, onStarted, onMeasured };
      await measureServers(this.budget.session, servers, options).catch((error: unknown) => {
        if (!signal.aborted) throw error;
      });
    });
    return { measured, failures, cancelled: namesOf(left), busy: namesOf(busy) };
  }

  cancel(run: string): void {
    this.runs.get(run)?.abort();
  }

  async importCatalog(request: AnalysisRequest, server: string, path: string): Promise<number> {
    const { session } = this.budget;
    return importCatalog(session, await session.analyse(request), server, path);
  }

  private async cancellable<T>(run: string, task: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const controller = new AbortController();
    this.runs.set(run, controller);
    try {
      return await task(controller.signal);
    } finally {
      this.runs.delete(run);
      this.unfinished.delete(run);
    }
  }
}
