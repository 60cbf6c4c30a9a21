import type { Analysis } from '../../analysis/analysis';
import type { AnalysisRequest } from '../../analysis/request';
import { InputError, messageOf } from '../../base/errors';
import { memoByKey } from '../../base/memo';
import { auditOf, isLost, type Audit, type Place } from '../../features/audit';
import type { Repository } from '../../features/audit/repository';
import { restoration } from '../../features/audit/restore';
import { changeSince, readReasons } from '../../features/audit/since';
import { slimJob, uncommittedAdvice, type SlimJob } from '../../features/slim/job';
import { changeTimeOf } from '../../files/disk';
import { changedSince, commitOf, gitIn } from '../../files/git';
import { relativeSlashed } from '../../files/paths';
import type { FileChange } from '../../files/write';
import { resolveEdits } from '../../formats/edits';
import { auditMarkdown } from '../../views/audit/markdown';
import type { Html } from '../../views/page/html';
import { auditBody } from '../../views/plan/audit';
import { lineNow } from '../../views/plan/diff';
import type { Latest } from './protocol';

/** What an audit compares with. */
export interface Basis {
  /** It names the folder, since the budget follows the active editor. */
  readonly request: AnalysisRequest;
  readonly revision: string;
  /** The file in which an agent was asked to give its reasons. */
  readonly reasons?: string;
}

interface ShownAudit {
  readonly body: Html;
  /** By the index that the page sends. */
  readonly links: readonly Place[];
  readonly root: string;
}

interface Audited {
  readonly analysis: Analysis;
  readonly repository: Repository;
  readonly audit: Audit;
  readonly reasonsFault?: string;
}

// All of these run git, so they need trust.

export async function job({ session, analysis }: Latest, command: string): Promise<SlimJob & { advice?: string }> {
  const job = await slimJob(session, analysis, { command });
  return { ...job, advice: job.uncommitted.length > 0 ? uncommittedAdvice(job.uncommitted) : undefined };
}

/** Differs whenever a file of the change does. Any new file can matter, and no watcher sees them all. */
export function stamp({ session }: Latest, root: string, { revision, reasons }: Basis): string {
  const git = gitIn(root, session.host);
  const commit = commitOf(git, revision);
  const paths = [...changedSince(git, root, commit), ...(reasons ? [reasons] : [])];
  return JSON.stringify([commit, paths.map((path) => [path, changeTimeOf(path)])]);
}

export async function show(latest: Latest, basis: Basis, folderName?: string): Promise<ShownAudit> {
  const { audit, repository, reasonsFault } = await audited(latest, basis);
  const links: Place[] = [];
  const body = auditBody(audit, {
    since: nameOf(basis),
    folder: folderName,
    isHandedOver: basis.reasons !== undefined,
    reasonsFault,
    nameOf: (path) => relativeSlashed(repository.root, path),
    linkTo: ({ path, line }) => links.push({ path, line }) - 1,
  });
  return { body, links, root: repository.root };
}

export async function markdown(latest: Latest, basis: Basis): Promise<string> {
  const { audit, repository, analysis } = await audited(latest, basis);
  const isShared = memoByKey((path) => analysis.sharing.isShared(path));
  return auditMarkdown(audit, nameOf(basis), (path) => relativeSlashed(repository.root, path), isShared);
}

/** A file's earlier text, and where one of its lines is in the text of today, unless the file is gone. */
export async function comparison(latest: Latest, basis: Basis, at: Place): Promise<{ before: string; line?: number }> {
  const { repository } = await changeSince(latest.session, await analysed(latest, basis), basis.revision);
  const [before, now] = [repository.earlier(at.path)?.text ?? '', repository.now(at.path)?.text];
  return { before, line: now === undefined ? undefined : lineNow(before, now, at.line) };
}

/** Audits again first, so that the edit fits the files as they are now. */
export async function restore(latest: Latest, basis: Basis, id: string): Promise<FileChange[]> {
  const { audit, repository } = await audited(latest, basis);
  const passage = audit.passages.find((one) => one.id === id && isLost(one));
  if (!passage) throw new InputError('That passage is no longer lost, so nothing was changed.');
  return resolveEdits(repository.after, [restoration(repository, passage)]);
}

function analysed({ session, analysis }: Latest, { request }: Basis): Promise<Analysis> {
  return session.analyse({ ...request, scope: 'project', overlay: analysis.request.overlay });
}

async function audited(latest: Latest, basis: Basis): Promise<Audited> {
  const analysis = await analysed(latest, basis);
  const { repository, sides } = await changeSince(latest.session, analysis, basis.revision);
  let [given, reasonsFault]: [Record<string, string>, string?] = [{}];
  try {
    if (basis.reasons && changeTimeOf(basis.reasons)) given = readReasons(basis.reasons);
  } catch (error) {
    reasonsFault = messageOf(error);
  }
  return { analysis, repository, audit: await auditOf(repository, sides, given), reasonsFault };
}

function nameOf({ revision }: Basis): string {
  return /^[\da-f]{40,}$/.test(revision) ? revision.slice(0, 7) : revision;
}
