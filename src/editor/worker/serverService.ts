import { serversOf } from '../../analysis/analysis';
import { importCatalog, measureServers } from '../../features/servers/measure';
import { consentKey, describeLaunch } from '../../mcp/consent';
import type { Catalog, Measurement, ServerDefinition } from '../../mcp/definition';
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
}

function offerOf(server: ServerDefinition): ServerOffer {
  return { name: server.name, key: consentKey(server), launch: describeLaunch(server), unresolved: server.unresolved };
}

export class ServerService {
  private running?: AbortController;

  constructor(
    private readonly budget: BudgetService,
    private readonly editor: Remote<EditorCallbacks>,
  ) {}

  offers(): ServerOffer[] {
    return serversOf(this.budget.analysis).map(offerOf);
  }

  candidateOffer(words: readonly string[]): ServerOffer {
    return offerOf(candidateServer(this.budget.analysis, words));
  }

  measureCandidate(words: readonly string[], timeoutMs: number): Promise<Catalog> {
    return this.cancellable((signal) =>
      catalogOfCandidate(candidateServer(this.budget.analysis, words), { timeoutMs, signal, signIn: this.editor }),
    );
  }

  /** Measures the servers that are still defined as they were when consent was given. Gives the failures. */
  async measure(keys: readonly string[], timeoutMs: number): Promise<string[]> {
    const servers = serversOf(this.budget.analysis).filter((server) => keys.includes(consentKey(server)));
    const failures: string[] = [];
    const onMeasured = ({ name }: ServerDefinition, { failure }: Measurement): void => {
      if (failure) failures.push(`${name}: ${failure}`);
      void this.editor.progress(name);
    };
    await this.cancellable((signal) =>
      measureServers(this.budget.session, servers, { timeoutMs, signal, signIn: this.editor, onMeasured }),
    );
    return failures;
  }

  cancel(): void {
    this.running?.abort();
  }

  importCatalog(server: string, path: string): number {
    return importCatalog(this.budget.session, this.budget.analysis, server, path);
  }

  private async cancellable<T>(task: (signal: AbortSignal) => Promise<T>): Promise<T> {
    this.cancel();
    this.running = new AbortController();
    return task(this.running.signal);
  }
}
