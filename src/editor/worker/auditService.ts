import fs from 'node:fs';
import type { Analysis } from '../../analysis/analysis';
import type { AnalysisRequest } from '../../analysis/request';
import { InputError, messageOf } from '../../base/errors';
import { memoByKey } from '../../base/memo';
import { auditOf, isLost, type Audit, type Place } from '../../features/audit';
import type { Repository } from '../../features/audit/repository';
import { restoration } from '../../features/audit/restore';
import { changeSince, readReasons } from '../../features/audit/since';
import { slimJob, uncommittedAdvice, type SlimJob } from '../../features/slim/job';
import { changedSince, commitOf, gitIn } from '../../files/git';
import { relativeSlashed } from '../../files/paths';
import type { FileChange } from '../../files/write';
import { resolveEdits } from '../../formats/edits';
import { auditMarkdown } from '../../views/audit/markdown';
import type { Html } from '../../views/page/html';
import { auditBody } from '../../views/plan/audit';
import { lineNow } from '../../views/plan/diff';
import type { BudgetService } from './budgetService';

/** What an audit compares with. */
export interface Basis {
  readonly revision: string;
  /** The file in which an agent was asked to give its reasons. */
  readonly reasons?: string;
}

export interface ShownAudit {
  readonly body: Html;
  /** By the index that the page sends. */
  readonly links: readonly Place[];
}

export interface Comparison {
  readonly before: string;
  /** Absent where the file is gone. */
  readonly line?: number;
}

interface Audited {
  readonly analysis: Analysis;
  readonly repository: Repository;
  readonly audit: Audit;
  readonly reasonsFault?: string;
}

/** Each call names its folder, since the budget follows the active editor. All of them run git, so they need trust. */
export class AuditService {
  private root?: { readonly folder: string; readonly path: string };

  constructor(private readonly budget: BudgetService) {}

  async job(command: string): Promise<SlimJob & { advice?: string }> {
    const job = await slimJob(this.budget.session, this.budget.analysis, { command });
    return { ...job, advice: job.uncommitted.length > 0 ? uncommittedAdvice(job.uncommitted) : undefined };
  }

  /** Differs whenever a file of the change does. Any new file can matter, and no watcher sees them all. */
  stamp(folder: string, { revision, reasons }: Basis): string {
    if (this.root?.folder !== folder) return '';
    const git = gitIn(this.root.path, this.budget.session.host);
    const commit = commitOf(git, revision);
    const paths = [...changedSince(git, this.root.path, commit), ...(reasons ? [reasons] : [])];
    return JSON.stringify([
      commit,
      paths.map((path) => [path, fs.lstatSync(path, { throwIfNoEntry: false })?.ctimeMs]),
    ]);
  }

  async show(request: AnalysisRequest, basis: Basis, folderName?: string): Promise<ShownAudit> {
    const { audit, repository, reasonsFault } = await this.audited(request, basis);
    const links: Place[] = [];
    const body = auditBody(audit, {
      since: nameOf(basis),
      folder: folderName,
      isHandedOver: basis.reasons !== undefined,
      reasonsFault,
      nameOf: (path) => relativeSlashed(repository.root, path),
      linkTo: ({ path, line }) => links.push({ path, line }) - 1,
    });
    return { body, links };
  }

  async markdown(request: AnalysisRequest, basis: Basis): Promise<string> {
    const { audit, repository, analysis } = await this.audited(request, basis);
    const isShared = memoByKey((path) => analysis.sharing.isShared(path));
    return auditMarkdown(audit, nameOf(basis), (path) => relativeSlashed(repository.root, path), isShared);
  }

  /** A file's earlier text, and where one of its lines was in the text of today. */
  async comparison(request: AnalysisRequest, { revision }: Basis, { path, line }: Place): Promise<Comparison> {
    const { repository } = await changeSince(this.budget.session, await this.analysed(request), revision);
    const [before, now] = [repository.earlier(path)?.text ?? '', repository.now(path)?.text];
    return { before, line: now === undefined ? undefined : lineNow(before, now, line) };
  }

  /** Audits again first, so that the edit fits the files as they are now. */
  async restore(request: AnalysisRequest, basis: Basis, id: string): Promise<FileChange[]> {
    const { audit, repository } = await this.audited(request, basis);
    const passage = audit.passages.find((one) => one.id === id && isLost(one));
    if (!passage) throw new InputError('That passage is no longer lost, so nothing was changed.');
    return resolveEdits(repository.after, [restoration(repository, passage)]);
  }

  private analysed(request: AnalysisRequest): Promise<Analysis> {
    const { session, analysis } = this.budget;
    return session.analyse({ ...request, scope: 'project', overlay: analysis.request.overlay });
  }

  private async audited(request: AnalysisRequest, { revision, reasons }: Basis): Promise<Audited> {
    const analysis = await this.analysed(request);
    const { repository, sides } = await changeSince(this.budget.session, analysis, revision);
    this.root = { folder: request.folder, path: repository.root };
    let [given, reasonsFault]: [Record<string, string>, string?] = [{}];
    try {
      if (reasons && fs.existsSync(reasons)) given = readReasons(reasons);
    } catch (error) {
      reasonsFault = messageOf(error);
    }
    return { analysis, repository, audit: await auditOf(repository, sides, given), reasonsFault };
  }
}

function nameOf({ revision }: Basis): string {
  return /^[\da-f]{40,}$/.test(revision) ? revision.slice(0, 7) : revision;
}
