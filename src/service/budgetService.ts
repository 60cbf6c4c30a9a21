import { join } from 'node:path';
import type { Analysis, Summary } from '../analysis/analysis';
import type { AnalysisRequest } from '../analysis/request';
import type { Session } from '../analysis/session';
import { InputError } from '../base/errors';
import { allClients, clientsInUse, hasAgentConfig } from '../clients/registry';
import { findCasesFile } from '../evals/casesFile';
import { everyClient } from '../plan/trial';
import { MODEL_IDS } from '../tokens/models';
import { CTOK, describeDownload, downloadVocabulary, vocabularyFolder } from '../tokens/vocabularyFiles';
import type { ItemUse, Usage } from '../usage/usage';
import { briefOf } from '../views/brief';
import { columnOf, type ClientColumn } from '../views/comparison';
import { itemsIn, lensesOf, looksLikeAgentFile, sourceLenses, switchLens, type Lens } from '../views/lenses';
import { rowsOf, type Row } from '../views/rows';
import type { Watcher } from './watcher';

/** What the status bar needs. Lists stay in the worker until a view asks for them. */
export interface Snapshot {
  readonly summary: Summary;
  readonly hasConfig: boolean;
  /** The opened folder with links resolved, as paths in the analysis have it. */
  readonly realFolder: string;
  readonly groups: readonly Pick<Row, 'label' | 'tokens' | 'partial'>[];
  readonly servers: number;
  readonly unmeasuredServers: number;
  readonly awaitsApi: boolean;
  readonly hasCases: boolean;
}

export type ShownRow = Omit<Row, 'children'> & {
  readonly hasChildren: boolean;
  readonly use?: ItemUse;
  /** The items in it that the user can try off. */
  readonly optionalIds: readonly string[];
  /** The name of the server that it is, if that can be measured. */
  readonly server?: string;
  /** The item of the server that it belongs to. */
  readonly serverId?: string;
};

interface Choices {
  readonly clients: readonly {
    id: string;
    label: string;
    inUse: boolean;
    documented: boolean;
    versions: readonly string[];
  }[];
  readonly models: readonly string[];
}

/** Holds the analysis of the active folder, and keeps it watched. */
export class BudgetService {
  private latest?: Analysis;
  private learnt?: { readonly folder: string; readonly client: string; readonly usage: Usage };
  private rows = new Map<string | undefined, Pick<Row, 'children'>>();

  constructor(
    readonly session: Session,
    private readonly watcher: Watcher,
  ) {}

  get analysis(): Analysis {
    if (!this.latest) throw new InputError('no folder has been analysed yet');
    return this.latest;
  }

  /** What the logs say, if they were read for this folder and client. */
  get usage(): Usage | undefined {
    const { learnt, latest } = this;
    return learnt?.folder === latest?.request.folder && learnt?.client === latest?.client.id
      ? learnt?.usage
      : undefined;
  }

  learn({ request, client }: Analysis, usage: Usage | undefined): void {
    this.learnt = usage && { folder: request.folder, client: client.id, usage };
  }

  async refresh(request: AnalysisRequest): Promise<Snapshot> {
    this.session.disk.sweep();
    const analysis = await this.watcher.track(async () => {
      const { learnt } = this;
      const seen = learnt?.folder === request.folder ? learnt.usage.seen : undefined;
      const first = await this.session.analyse({ ...request, seen }, this.watcher.observe);
      // What one client's log said does not hold for another.
      return seen && first.client.id !== learnt?.client ? this.session.analyse(request, this.watcher.observe) : first;
    });
    const { summary, place, project, items, scan, api } = analysis;
    const groups = rowsOf(analysis);
    this.latest = analysis;
    this.rows = new Map([[undefined, { children: (): Row[] => groups }]]);
    this.watcher.waitFor(place.gitRoot);
    return {
      summary,
      hasConfig: hasAgentConfig(place, project) || analysis.definedTools.length > 0,
      realFolder: place.tree.realPath(request.folder),
      groups: groups.filter(({ idle }) => !idle).map(({ label, tokens, partial }) => ({ label, tokens, partial })),
      servers: scan.servers.length,
      unmeasuredServers: items.filter(
        ({ id, tokens }) => tokens === null && scan.servers.some(({ itemId }) => itemId === id),
      ).length,
      awaitsApi: api?.isProvisional ?? false,
      hasCases: findCasesFile(analysis) !== undefined,
    };
  }

  /** Whether typing in one of these files can change the result. */
  concerns(paths: readonly string[]): boolean {
    const tree = this.session.disk.view();
    return paths.some((path) => this.watcher.concerns(path) || this.watcher.concerns(tree.realPath(path)));
  }

  /** Sends what the API has not counted yet, once it is saved. True if a refresh would now show something new. */
  async refine(): Promise<boolean> {
    const { api, summary } = this.analysis;
    return (
      api !== undefined && !this.hasUnsavedText() && ((await api.refine()) || api.failureNote !== summary.counterNote)
    );
  }

  childRows(parentId?: string): ShownRow[] {
    const children = this.rows.get(parentId)?.children?.() ?? [];
    for (const row of children) this.rows.set(row.id, row);
    const serverOf = (id: string): string | undefined =>
      this.analysis.scan.servers.find(({ itemId }) => itemId === id)?.definition.name;
    const optional = new Set(
      this.analysis.items.filter(({ kind, scope }) => scope !== 'built-in' && kind !== 'wrapper').map(({ id }) => id),
    );
    const uses = new Map(this.usage?.items.map((use) => [use.id, use]));
    return children.map(({ children: inner, ...row }) => ({
      use: uses.get(row.id),
      optionalIds:
        row.idle || row.kind === 'part' || row.kind === 'group' ? [] : row.itemIds.filter((id) => optional.has(id)),
      serverId: row.kind === 'tool' ? parentId : undefined,
      ...row,
      hasChildren: inner !== undefined,
      server: serverOf(row.id),
    }));
  }

  async lenses(path: string): Promise<Lens[]> {
    const { analysis } = this;
    const items = itemsIn(analysis, path);
    const own = [...lensesOf(analysis, items), ...sourceLenses(analysis, path)];
    if (items.some(({ load }) => load !== 'never') || (items.length === 0 && !looksLikeAgentFile(path))) return own;
    const offers = (await everyClient(this.session, analysis)).flatMap((other) => switchLens(other, path) ?? []);
    const isNested =
      /[\\/](AGENTS|CLAUDE|GEMINI)\.md$/.test(path) && path.startsWith(join(analysis.request.folder, '/'));
    if (own.length > 0 || (offers.length === 0 && !isNested)) return [...own, ...offers];
    return [
      {
        line: 1,
        title: `${analysis.client.label} does not read this file${offers.length === 0 ? ' at the start' : ''}`,
      },
      ...offers,
    ];
  }

  async compare(): Promise<ClientColumn[]> {
    return (await everyClient(this.session, this.analysis)).map(columnOf);
  }

  brief(): string {
    return briefOf(this.analysis);
  }

  choices(): Choices {
    const { place, project } = this.analysis;
    const used = clientsInUse(place, project).map(({ id }) => id);
    const clients = allClients(project).map(({ id, label, evidence, versions }) => ({
      id,
      label,
      versions,
      inUse: used.includes(id),
      documented: evidence === 'documentation',
    }));
    return { clients, models: MODEL_IDS };
  }

  describeVocabulary(): string {
    return describeDownload(CTOK, vocabularyFolder(this.session.cacheFolder));
  }

  downloadVocabulary(): Promise<void> {
    return downloadVocabulary(CTOK, vocabularyFolder(this.session.cacheFolder));
  }

  private hasUnsavedText(): boolean {
    return this.concerns(Object.keys(this.analysis.request.overlay ?? {}));
  }
}
