import { AsyncLocalStorage } from 'node:async_hooks';
import { serversOf, type Analysis, type Summary } from '../../analysis/analysis';
import { roleOf } from '../../analysis/ownCode';
import { placeOf } from '../../analysis/place';
import type { AnalysisRequest } from '../../analysis/request';
import type { Session } from '../../analysis/session';
import { unique } from '../../base/collections';
import { InputError } from '../../base/errors';
import { chooseClient, hasAgentConfig } from '../../clients/registry';
import { otherExcesses, type Excess } from '../../features/ceilings/exceeded';
import { findCasesFile } from '../../features/evals/casesFile';
import type { Usage } from '../../features/usage/usage';
import { readProjectFile } from '../../project/projectFile';
import { agentTokensOf } from '../../report/totals';
import { brokenRows, rowsOf, type Row } from '../../views/rows';
import { lastEditOf, type LastEdit } from './lastEdit';
import type { Watcher } from './watcher';

/** What the status bar needs. Lists stay in the worker until a view asks for them. */
export interface Snapshot {
  readonly summary: Summary;
  readonly hasConfig: boolean;
  /** The opened folder with links resolved, as paths in the analysis have it. */
  readonly realFolder: string;
  readonly groups: readonly Pick<Row, 'label' | 'tokens' | 'partial'>[];
  /** Some of the total comes from the user's files or servers. */
  readonly sendsYours: boolean;
  readonly broken: readonly Pick<Row, 'label' | 'source'>[];
  /** The names of what the total leaves out. */
  readonly unmeasured: readonly string[];
  readonly lastEdit?: LastEdit;
  readonly isInGit: boolean;
  /** Why this agent is counted, where nobody chose it. */
  readonly clientBecause?: string;
  readonly servers: number;
  readonly unmeasuredServers: number;
  readonly awaitsApi: boolean;
  readonly usesEditorModels: boolean;
  readonly hasCases: boolean;
}

/** Holds the last analysis of each folder, and keeps that of the active one watched. */
export class BudgetService {
  private latest?: Analysis;
  private readonly byFolder = new Map<string, Analysis>();
  private readonly folderOfCall = new AsyncLocalStorage<string>();
  private lastEdit?: LastEdit;
  private learnt?: { readonly folder: string; readonly client: string; readonly usage: Usage };

  constructor(
    readonly session: Session,
    private readonly watcher: Watcher,
  ) {}

  /** Of the folder that the running call names, or else of the active one. */
  get analysis(): Analysis {
    if (!this.asked) throw new InputError('no folder has been analysed yet');
    return this.asked;
  }

  private get asked(): Analysis | undefined {
    const folder = this.folderOfCall.getStore();
    return folder === undefined ? this.latest : this.byFolder.get(folder);
  }

  inFolder<T>(folder: string, task: () => T): T {
    return this.folderOfCall.run(folder, task);
  }

  /** Its place in the list, or -1. */
  firstWithConfig(folders: readonly string[]): number {
    return folders.findIndex((folder) => {
      try {
        const place = placeOf({ folder }, this.session.disk.view(), this.session.host);
        return hasAgentConfig(place, readProjectFile(place.tree, place.cwd, place.root));
      } catch (error) {
        // A workspace may list a folder that is gone.
        if (error instanceof InputError) return false;
        throw error;
      }
    });
  }

  /** What the logs say, if they were read for this folder and client. */
  get usage(): Usage | undefined {
    const { learnt, asked } = this;
    return learnt?.folder === asked?.request.folder && learnt?.client === asked?.client.id ? learnt?.usage : undefined;
  }

  learn({ request, client }: Analysis, usage: Usage | undefined): void {
    this.learnt = usage && { folder: request.folder, client: client.id, usage };
  }

  /** A server stays once it has been opened, so that its findings do not come and go with the active tab. */
  private withOpenedServers(request: AnalysisRequest): AnalysisRequest {
    const latest = this.byFolder.get(request.folder);
    if (!latest) return request;
    const withTools = new Set(latest.definedTools.map(({ file }) => file.path));
    const kept = (latest.request.openFiles ?? []).filter(
      (path) => withTools.has(latest.place.tree.realPath(path)) && roleOf(latest.setup.nameOf(path)) === 'own',
    );
    return { ...request, openFiles: unique([...kept, ...(request.openFiles ?? [])]) };
  }

  async refresh(given: AnalysisRequest): Promise<Snapshot> {
    const request = this.withOpenedServers(given);
    this.session.disk.sweep();
    const analysis = await this.watcher.track(async () => {
      const { learnt } = this;
      const seen = learnt?.folder === request.folder ? learnt.usage.seen : undefined;
      const first = await this.session.analyse({ ...request, seen }, this.watcher.observe);
      // What one client's log said does not hold for another.
      return seen && first.client.id !== learnt?.client ? this.session.analyse(request, this.watcher.observe) : first;
    });
    this.lastEdit = lastEditOf(this.latest, analysis, this.lastEdit);
    this.latest = analysis;
    this.byFolder.set(request.folder, analysis);
    this.watcher.waitFor(analysis.place.gitRoot);
    return this.snapshotOf(analysis, this.lastEdit);
  }

  /** For a folder that is not the active one. It is counted offline, as the API counter waits on the active one's text. */
  async refreshAside(given: AnalysisRequest): Promise<Snapshot> {
    const counter = given.counter === 'api' ? undefined : given.counter;
    const analysis = await this.session.analyse({ ...this.withOpenedServers(given), counter });
    this.byFolder.set(given.folder, analysis);
    return this.snapshotOf(analysis);
  }

  private snapshotOf(analysis: Analysis, lastEdit?: LastEdit): Snapshot {
    const { request, summary, place, project, setup, api } = analysis;
    const groups = rowsOf(analysis);
    return {
      summary,
      hasConfig: hasAgentConfig(place, project) || analysis.definedTools.length > 0,
      realFolder: place.tree.realPath(request.folder),
      groups: groups.filter(({ idle }) => !idle).map(({ label, tokens, partial }) => ({ label, tokens, partial })),
      sendsYours: summary.total > agentTokensOf(analysis.items),
      broken: brokenRows(analysis),
      unmeasured: analysis.items.filter(({ tokens }) => tokens === null).map(({ name }) => name),
      clientBecause: chooseClient(place, project, request.client, request.editor).because,
      lastEdit,
      isInGit: place.gitRoot !== undefined,
      servers: setup.servers.length,
      unmeasuredServers: serversOf(analysis, ({ tokens }) => tokens === null).length,
      awaitsApi: api?.isProvisional ?? false,
      usesEditorModels: analysis.client.usesEditorModels === true,
      hasCases: findCasesFile(analysis) !== undefined,
    };
  }

  /** Asked for once the figure is shown. What the other agents read is then watched too. */
  otherExcesses(): Promise<Excess[]> {
    return otherExcesses({ analyse: (request) => this.session.analyse(request, this.watcher.observe) }, this.analysis);
  }

  /** The request behind the latest figures, with what the logs added. */
  request(): AnalysisRequest {
    return this.analysis.request;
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

  private hasUnsavedText(): boolean {
    return this.concerns(Object.keys(this.analysis.request.overlay ?? {}));
  }
}
