import { serversOf, type Analysis, type Summary } from '../../analysis/analysis';
import { roleOf } from '../../analysis/ownCode';
import { placeOf } from '../../analysis/place';
import type { AnalysisRequest } from '../../analysis/request';
import type { Session } from '../../analysis/session';
import { unique } from '../../base/collections';
import { InputError } from '../../base/errors';
import { memoByObject } from '../../base/memo';
import { chooseClient, hasAgentConfig } from '../../clients/registry';
import { otherExcesses, type Excess } from '../../features/ceilings/exceeded';
import { findCasesFile } from '../../features/evals/casesFile';
import type { Usage } from '../../features/usage/usage';
import { Watcher } from '../../files/watcher';
import { readProjectFile } from '../../project/projectFile';
import { agentTokensOf } from '../../report/totals';
import { brokenRows, rowsOf, type Row } from '../../views/rows';
import { lastEditOf, type LastEdit } from './lastEdit';
import type { Reads, Recipe } from './background';
import type { EditorServices, Latest } from './protocol';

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

/** `changesFigures` asks for a new analysis: the log named another model or version. */
export type Gauge = Partial<Pick<Usage, 'conversation' | 'firstTurn'>> & { readonly changesFigures: boolean };

/** Holds the last analysis of each folder, and keeps that of the active one watched. */
export class BudgetService {
  private latest?: Analysis;
  private readonly byFolder = new Map<string, Analysis>();
  private lastEdit?: LastEdit;
  private learnt?: { readonly folder: string; readonly client: string; readonly usage: Usage };
  private readonly watcher = new Watcher(() => this.changed.files());
  /** For the logs alone, so that a new line in one costs no analysis. */
  private readonly logWatcher = new Watcher(() => this.changed.logs());
  private backgroundReads: Reads = [];
  private refinements = 0;
  private ids = 0;
  private readonly idOf = memoByObject(() => this.ids++);

  constructor(
    private readonly session: Session,
    private readonly changed: EditorServices['changed'],
  ) {}

  latestOf(folder: string | undefined): Latest {
    const { session, learnt } = this;
    const analysis = folder === undefined ? this.latest : this.byFolder.get(folder);
    const isLearnt = learnt?.folder === analysis?.request.folder && learnt?.client === analysis?.client.id;
    return {
      session,
      usage: isLearnt ? learnt?.usage : undefined,
      get analysis(): Analysis {
        if (!analysis) throw new InputError('no folder has been analysed yet');
        return analysis;
      },
    };
  }

  recipeOf({ session: { unstored }, analysis, usage }: Latest): Recipe {
    return { id: this.idOf(analysis), request: analysis.request, usage, unstored, refinements: this.refinements };
  }

  watchToo({ analysis }: Latest, reads: Reads): void {
    if (analysis.request.folder !== this.latest?.request.folder) return;
    this.backgroundReads = reads;
    for (const read of reads) this.watcher.observe(...read);
  }

  /** Its place in the list, or -1. */
  firstWithConfig(_: Latest, folders: readonly string[]): number {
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

  async readLogs({ session, analysis }: Latest, isAllowed: boolean): Promise<Gauge> {
    const { observe } = this.logWatcher;
    const usage = await this.logWatcher.track(async () =>
      isAllowed ? (await import('../../features/usage/index')).usageOf(session, analysis, { observe }) : undefined,
    );
    this.learnt = usage && { folder: analysis.request.folder, client: analysis.client.id, usage };
    const changesFigures = JSON.stringify(usage?.seen) !== JSON.stringify(analysis.request.seen);
    return { conversation: usage?.conversation, firstTurn: usage?.firstTurn, changesFigures };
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

  async refresh(_: Latest, given: AnalysisRequest): Promise<Snapshot> {
    const request = this.withOpenedServers(given);
    this.session.disk.sweep();
    const analysis = await this.watcher.track(async () => {
      // These stay watched until the background thread has caught up.
      for (const read of this.backgroundReads) this.watcher.observe(...read);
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
  async refreshAside(_: Latest, given: AnalysisRequest): Promise<Snapshot> {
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
  otherExcesses({ analysis }: Latest): Promise<Excess[]> {
    return otherExcesses({ analyse: (request) => this.session.analyse(request, this.watcher.observe) }, analysis);
  }

  /** The request behind the latest figures, with what the logs added. */
  request({ analysis }: Latest): AnalysisRequest {
    return analysis.request;
  }

  /** Whether typing in one of these files can change the result. */
  concerns(_: Latest, paths: readonly string[]): boolean {
    const tree = this.session.disk.view();
    return paths.some((path) => this.watcher.concerns(path) || this.watcher.concerns(tree.realPath(path)));
  }

  /** Sends what the API has not counted yet, once it is saved. True if a refresh would now show something new. */
  async refine(latest: Latest): Promise<boolean> {
    const { api, summary, request } = latest.analysis;
    if (!api || this.concerns(latest, Object.keys(request.overlay ?? {}))) return false;
    const isRefined = await api.refine();
    if (isRefined) this.refinements++;
    return isRefined || api.failureNote !== summary.counterNote;
  }
}
