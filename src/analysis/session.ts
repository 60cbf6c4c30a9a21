import { dirname, join } from 'node:path';
import { unique } from '../base/collections';
import { InputError } from '../base/errors';
import { lazy } from '../base/memo';
import { DEFAULT_LEVELS, levelOf, rentOf, totalOf } from '../report/totals';
import { codeOfAgents } from '../clients/own/entries';
import { chooseClient, CLIENTS, clientsInUse } from '../clients/registry';
import { setupOf, type Setup } from '../clients/setup';
import { Disk, type PathObserver } from '../files/disk';
import { cacheFolder, type Host } from '../files/host';
import { recording, withOverlay } from '../files/overlay';
import { relativeSlashed } from '../files/paths';
import { Revisions } from '../files/revision';
import type { FileTree } from '../files/tree';
import { Visibility } from '../files/visibility';
import { sourceReaderFor } from '../source';
import { readMeasurement } from '../mcp/cache';
import type { Measurement, ServerDefinition } from '../mcp/definition';
import { launchKey } from '../mcp/launchKey';
import { readSnapshot, snapshotMeasurement } from '../mcp/snapshot';
import { readProjectFile } from '../project/projectFile';
import type { Counter } from '../tokens/counter';
import { Counters } from '../tokens/counters';
import type { Analysis, StoredEvidence, Summary } from './analysis';
import { withCatalogs } from './catalogs';
import { ceilingOf, committedRequest, fixedPath, ownTokensOf } from './committed';
import { faultsOf, findingsOf } from './findings';
import { lintInputOf } from './lintInput';
import { chooseModel } from './model';
import { confinedCounter, type Reading } from './outside';
import { placeOf } from './place';
import type { AnalysisRequest } from './request';
import { Sharing } from './sharing';
import { definedTools } from './sources';

/** Analyses workspaces on one machine, and reuses the files and counts that did not change. */
export class Session {
  /** Measurements that the cache could not take, by launch key. */
  readonly unstored = new Map<string, Measurement>();
  readonly cacheFolder: string;
  readonly counters: Counters;
  readonly revisions: Revisions;
  readonly disk = new Disk();

  constructor(
    readonly host: Host,
    private readonly stored: StoredEvidence = { files: [], opinions: () => undefined, findings: () => [] },
  ) {
    this.cacheFolder = cacheFolder(host);
    this.counters = new Counters(this.cacheFolder);
    this.revisions = new Revisions(host);
  }

  /** Starts no program but git, and sends nothing. `observe` hears of every path that the result depends on. */
  async analyse(request: AnalysisRequest, observe?: PathObserver): Promise<Analysis> {
    const disk = this.disk.view(observe);
    const files = request.revision === undefined ? disk : this.revisions.treeAt(request.folder, request.revision, disk);
    const analysis = await this.analyseFiles(request, files, disk);
    if (request.catalogs) return withCatalogs(analysis, withOverlay(disk, request.overlay ?? {}), this.stored);
    const { client, project, summary } = analysis;
    const ceiling = request.scope === 'committed' || request.withoutCeiling ? undefined : ceilingOf(project, client.id);
    if (!ceiling) return analysis;
    // In place, since what is computed later is remembered by the analysis's identity.
    const adding = (more: Partial<Summary>): Analysis => Object.assign(analysis, { summary: { ...summary, ...more } });
    try {
      const gated = await this.analyseFiles(committedRequest(analysis, client.id, ceiling), files, disk);
      return adding({ ceiling: { tokens: ceiling.tokens, used: gated.ownTokens() } });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return adding({ notes: [...summary.notes, `The ceiling cannot be checked: ${error.message}.`] });
    }
  }

  /** The model that an analysis would count for, without a scan. */
  modelFor(request: AnalysisRequest): string {
    const place = placeOf(request, this.disk.view(), this.host);
    const project = readProjectFile(place.tree, place.cwd, place.root);
    return chooseModel(chooseClient(place, project, request.client).client, place, project, request).model.id;
  }

  /** One look at a revision, for the analyses of several agents. They leave out the ceiling. */
  at(
    request: AnalysisRequest,
    revision: string,
  ): Pick<Analysis, 'place' | 'project'> & { analyse: Session['analyse'] } {
    const disk = this.disk.view();
    const files = this.revisions.treeAt(request.folder, revision, disk);
    const asThen = { revision, overlay: undefined, openFiles: undefined };
    const place = placeOf({ ...request, ...asThen }, files, this.host);
    const project = readProjectFile(place.tree, place.cwd, place.root);
    return { place, project, analyse: (own) => this.analyseFiles({ ...own, ...asThen }, files, disk) };
  }

  /** `files` has the project, and `disk` this machine's caches. */
  private async analyseFiles(request: AnalysisRequest, files: FileTree, disk: FileTree): Promise<Analysis> {
    let place = placeOf(request, files, this.host);
    const project = readProjectFile(place.tree, place.cwd, place.root);
    const { client, assumed, candidates } = chooseClient(place, project, request.client, request.editor);
    const { model, version, window, ...choice } = chooseModel(client, place, project, request);
    const { counter: chosen, api, note } = await this.counters.choose(model, request, disk);
    const isCommitted = request.scope === 'committed';
    const unstored = new Map(this.unstored);
    const measurementOf = (server: ServerDefinition): Measurement => {
      const cached = isCommitted
        ? {}
        : (unstored.get(launchKey(server.declared)) ?? readMeasurement(disk, this.cacheFolder, server));
      if (cached.catalog) return cached;
      return { ...cached, ...snapshotMeasurement(readSnapshot(place.tree, dirname(project.path)), server) };
    };
    const context = {
      ...place,
      model: { ...model, frame: api?.frame() ?? model.frame },
      window,
      version,
      editor: request.editor,
      measurementOf,
      sourceReader: await sourceReaderFor(codeOfAgents(place.tree, project)),
      mayReadLogs: !isCommitted && !request.withoutLogs,
      loggedHooks: isCommitted ? undefined : request.seen?.hooks,
      namedFrom: project.document ? dirname(project.path) : disk.realPath(request.folder),
      sentPath: (path: string): string => (isCommitted ? fixedPath(place.root, path) : path),
    };
    const reader = request.catalogs ? { label: client.label, scan: (): void => undefined } : client;
    const again = (tree: FileTree, counter = chosen.offline): Setup => setupOf(reader, { ...context, tree, counter });
    const read = (counter?: Counter): Reading => {
      const paths = new Set<string>();
      const setup = again(recording(place.tree, paths), counter);
      return { setup, paths, again, isDeclared: !CLIENTS.includes(client) };
    };
    const visibility = new Visibility(files, request.withoutGit ? undefined : this.host, place.root);
    if (request.scope === 'shared')
      place = { ...place, tree: new Sharing(read(), visibility).sharedPartOf(place.tree) };
    const counter = api ? confinedCounter(read(), api) : chosen;
    const reading = read(counter);
    const { setup } = reading;
    const sharing = new Sharing(reading, visibility);

    const items = Object.freeze(setup.items.filter((item) => sharing.isInScope(item, request.scope)));
    const total = totalOf(items);
    const levels = request.levels ?? DEFAULT_LEVELS;
    const used = api?.isProvisional ? counter.offline : counter;

    const summary: Summary = {
      version: 1,
      client: client.id,
      clientLabel: client.label,
      clientAssumed: assumed,
      clientCandidates: candidates?.map(({ id }) => id),
      clientVersion: version,
      profile: request.profile,
      evidence: client.evidence,
      start: relativeSlashed(disk.realPath(request.folder), place.cwd) || undefined,
      model: model.id,
      window,
      windowAssumed: choice.windowAssumed,
      counter: used.name,
      counterLabel: used.label,
      counterNote: api?.failureNote ?? note,
      exact: used.exact,
      total,
      share: total / window,
      level: levelOf(total / window, levels),
      levels,
      complete: items.every(({ tokens }) => tokens !== null),
      rent: rentOf(total, model, choice.prices),
      environment: unique([...choice.variables, ...setup.variables]).sort(),
      notes: [
        ...choice.notes,
        ...setup.notes,
        ...(unstored.size > 0 ? ['The cache cannot be written, so what was measured is not kept.'] : []),
      ],
    };
    // What the findings will ask about is settled now, as far as that takes no further scan.
    for (const name of this.stored.files) place.tree.read(join(dirname(project.path), name));
    clientsInUse(place, project);
    const sources = await definedTools(setup, project, request.openFiles ?? []);
    const analysis: Analysis = {
      counter,
      request,
      place,
      placeIn: (folder) => placeOf({ ...request, scope: 'all', start: folder }, files, this.host),
      project,
      client,
      setup,
      items,
      summary,
      sharing,
      api,
      definedTools: sources.tools,
      ownTokens: lazy(() => (isCommitted ? total : ownTokensOf(analysis))),
      lintInput: lazy(() => lintInputOf(analysis, this.stored)),
      findings: lazy(() => findingsOf(analysis, sources.findings, this.stored)),
      faults: lazy(() => faultsOf(analysis)),
    };
    return analysis;
  }

  /** Waits for the API's figures, where that counter is chosen. A new figure can change what a client sends. */
  async analyseFully(request: AnalysisRequest): Promise<Analysis> {
    const analysis = await this.analyse(request);
    if (!analysis.api?.isProvisional) return analysis;
    return (await analysis.api.refine({ isPatient: true })) ? this.analyseFully(request) : this.analyse(request);
  }
}
