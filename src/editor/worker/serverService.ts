import { serversOf } from '../../analysis/analysis';
import type { AnalysisRequest } from '../../analysis/request';
import { importCatalog, measurementKey, measureServers } from '../../features/servers/measure';
import { consentKey, describeLaunch } from '../../mcp/consent';
import type { Catalog, InputQuestion, Measurement, ServerDefinition, SignIn } from '../../mcp/definition';
import { candidateServer, catalogOfCandidate } from '../../features/servers/weigh';
import type { Latest } from './protocol';
import type { Run } from './channel';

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
  /** For each run, the servers that it has yet to finish. */
  private readonly unfinished = new Map<Run<string>, readonly ServerDefinition[]>();

  constructor(private readonly signIn: SignIn) {}

  /** Takes a request, since the agent may change while a command waits for the user. */
  async offers({ session }: Latest, request: AnalysisRequest): Promise<ServerOffer[]> {
    return serversOf(await session.analyse(request)).map(offerOf);
  }

  candidateOffer({ analysis }: Latest, words: readonly string[]): ServerOffer {
    return offerOf(candidateServer(analysis, words));
  }

  measureCandidate({ analysis }: Latest, words: string[], timeoutMs: number, { signal }: Run): Promise<Catalog> {
    return catalogOfCandidate(candidateServer(analysis, words), { timeoutMs, signal, signIn: this.signIn });
  }

  /** Measures the servers that are still defined as they were when consent was given. */
  async measure(
    { session }: Latest,
    request: AnalysisRequest,
    keys: readonly string[],
    timeoutMs: number,
    run: Run<string>,
  ): Promise<MeasuringResult> {
    const wanted = serversOf(await session.analyse(request)).filter((server) => keys.includes(consentKey(server)));
    const taken = new Set([...this.unfinished.values()].flat().map(measurementKey));
    const busy = wanted.filter((server) => taken.has(measurementKey(server)));
    const servers = wanted.filter((server) => !busy.includes(server));
    const running = new Set<ServerDefinition>();
    const measured: string[] = [];
    const failures: string[] = [];
    let left = servers;
    const report = (): void => {
      const done = servers.length > 1 ? ` (${servers.length - left.length} of ${servers.length} done)` : '';
      if (running.size > 0) run.report(namesOf(running).join(', ') + done);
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
      if (this.unfinished.has(run)) this.unfinished.set(run, left);
      report();
    };
    this.unfinished.set(run, left);
    try {
      await measureServers(session, servers, {
        timeoutMs,
        signal: run.signal,
        signIn: this.signIn,
        onStarted,
        onMeasured,
      });
    } catch (error) {
      if (!run.signal.aborted) throw error;
    } finally {
      this.unfinished.delete(run);
    }
    return { measured, failures, cancelled: namesOf(left), busy: namesOf(busy) };
  }

  async importCatalog({ session }: Latest, request: AnalysisRequest, server: string, path: string): Promise<number> {
    return importCatalog(session, await session.analyse(request), server, path);
  }
}
