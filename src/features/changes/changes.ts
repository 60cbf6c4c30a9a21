import { InputError } from '../../base/errors';
import { differenceOf, weightsOf, type Difference, type Weights } from '../../report/difference';
import { allClients, CLIENTS } from '../../clients/registry';
import { readProjectFile, type ProjectFile } from '../../project/projectFile';
import type { Analysis, Summary } from '../../analysis/analysis';
import { pinnedState, pinnedWeights } from './baseline';
import type { Session } from '../../analysis/session';
import type { ScannedItem } from '../../report/item';
import { sharedAnalysis } from '../trial';
import { stateKeyOf } from './stateKey';

/** Stands where a git revision would, for the pinned baseline. */
const BASELINE = 'baseline';

export interface Changes {
  /** A git revision, or `baseline`. */
  readonly base: string;
  readonly scope: 'all' | 'project';
  /** Of the later side. Both have its client, model, window and counter. */
  readonly summary: Summary;
  readonly difference: Difference;
}

export function projectAt(session: Session, { request, place }: Analysis, revision: string): ProjectFile {
  const tree = session.revisions.treeAt(request.folder, revision, session.disk.view());
  return readProjectFile(tree, place.cwd, place.root);
}

/** An agent of the user's own may be newer than the revision. */
function isNewSince(session: Session, analysis: Analysis, revision: string): boolean {
  const { client } = analysis;
  if (CLIENTS.includes(client)) return false;
  const project = projectAt(session, analysis, revision);
  return !project.problem && !allClients(project).some(({ id }) => id === client.id);
}

/** The key of the state at a git revision, or of the pinned one. */
export async function earlierState(session: Session, analysis: Analysis, base: string): Promise<string | undefined> {
  if (base === BASELINE) return pinnedState(analysis);
  return isNewSince(session, analysis, base) ? undefined : stateKeyOf(await analyseRevision(session, analysis, base));
}

export async function analyseRevision(session: Session, analysis: Analysis, revision: string): Promise<Analysis> {
  if (isNewSince(session, analysis, revision))
    throw new InputError(`context-rent.yaml has no agent ${analysis.client.id} at ${revision}`);
  // Other files could name another client or model, and the figures would no longer compare.
  const { client, model, window } = analysis.summary;
  const request = { ...analysis.request, client, model, window };
  return session.analyseFully({ ...request, revision, overlay: undefined, openFiles: undefined });
}

/** The rows that stand for an analysis in a comparison. */
export type Shown = (analysis: Analysis) => readonly ScannedItem[];

/** For what others will read. */
export const SHARED_ROWS: Shown = ({ sharing, items }) => sharing.folded(items);

async function weightsAt(session: Session, analysis: Analysis, base: string, shown: Shown): Promise<Weights> {
  if (isNewSince(session, analysis, base)) return { items: [] };
  const earlier = await analyseRevision(session, analysis, base);
  const { summary } = earlier;
  if (summary.counter !== analysis.summary.counter)
    throw new InputError(
      `${base} was counted with the counter ${summary.counter}, and the current files with ${analysis.summary.counter}`,
    );
  return weightsOf(shown(earlier), earlier.counter);
}

export async function changesSince(
  session: Session,
  analysis: Analysis,
  base: string,
  shown: Shown = ({ items }): readonly ScannedItem[] => items,
): Promise<Changes> {
  const later = base === BASELINE ? await sharedAnalysis(session, analysis) : analysis;
  const before = base === BASELINE ? pinnedWeights(analysis, later) : await weightsAt(session, later, base, shown);
  return {
    base,
    scope: (later.request.scope ?? 'all') === 'all' ? 'all' : 'project',
    summary: later.summary,
    difference: differenceOf(before, weightsOf(shown(later), later.counter)),
  };
}
