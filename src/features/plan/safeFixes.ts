import type { Analysis } from '../../analysis/analysis';
import type { Session } from '../../analysis/session';
import { landsInside } from '../../files/confinement';
import { overlayOf, type Overlay } from '../../files/overlay';
import { readIfPossible, type FileTree } from '../../files/tree';
import { Visibility } from '../../files/visibility';
import type { FileChange } from '../../files/write';
import { changesIfPossible, resolveEdits, type Edit } from '../../formats/edits';
import type { ReportedFinding, Fix } from '../../report/finding';
import { harmedFiles } from './effects';
import { clientsOfProject, offlineAnalysis } from '../trial';
import { effectOn } from './recount';

/** One fix can uncover another finding, but never without end. */
const MOST_ROUNDS = 8;

export interface Linted {
  readonly tree: FileTree;
  readonly findings: readonly ReportedFinding[];
}

interface Fixed {
  readonly applied: readonly Fix[];
  readonly changes: readonly FileChange[];
}

/** The safe fixes, but for those to a file that another of the project's clients would then read worse. */
export async function planProjectFixes(
  session: Session,
  analysis: Analysis,
  lintWith: (overlay: Overlay) => Promise<Linted>,
): Promise<Fixed> {
  const { tree, root } = analysis.place;
  const visibility = new Visibility(tree, session.host, root);
  const mayEdit = (path: string): boolean => landsInside(tree, root, path) && !visibility.isLinkInGit(path);
  const fixed = await planSafeFixes(lintWith, mayEdit);
  if (fixed.changes.length === 0) return fixed;
  const clients = await clientsOfProject(session, await offlineAnalysis(session, analysis));
  const harmed = new Set(clients.flatMap((client) => harmedFiles(effectOn(client, fixed.changes))));
  if (harmed.size === 0) return fixed;
  return planSafeFixes(lintWith, (path) => mayEdit(path) && !harmed.has(tree.realPath(path)));
}

/** Applies the safe fixes in memory, round by round, so that none is applied to a finding that another has cleared. */
export async function planSafeFixes(
  lintWith: (overlay: Overlay) => Promise<Linted>,
  mayEdit: (path: string) => boolean,
): Promise<Fixed> {
  const original = await lintWith({});
  const applied: Fix[] = [];
  let overlay: Overlay = {};
  for (let round = 0, linted = original; round < MOST_ROUNDS; round++, linted = await lintWith(overlay)) {
    const fixes = independentFixes(linted, mayEdit);
    if (fixes.length === 0) break;
    applied.push(...fixes);
    const edits = fixes.flatMap((fix) => fix.edits);
    overlay = overlayOf(resolveEdits(linted.tree, edits), overlay);
  }
  return {
    applied,
    changes: Object.entries(overlay).map(([path, after]) => ({
      path,
      before: readIfPossible(original.tree, path)?.text,
      after,
    })),
  };
}

/** At most one for any subject, and none that touches the text of another. */
function independentFixes({ tree, findings }: Linted, mayEdit: (path: string) => boolean): Fix[] {
  const subjects = new Set<string>();
  const taken: Edit[] = [];
  const collides = (edit: Edit): boolean =>
    taken.some(
      (other) =>
        other.path === edit.path &&
        other.type === 'replace' &&
        edit.type === 'replace' &&
        other.start <= edit.end &&
        edit.start <= other.end,
    );
  return findings.flatMap((finding) => {
    const fix = finding.fixes?.find(
      ({ safe, edits }) =>
        safe &&
        edits.every((edit) => mayEdit(edit.path) && !collides(edit)) &&
        changesIfPossible(tree, edits).length > 0,
    );
    if (!fix || finding.subjects.some((subject) => subjects.has(subject))) return [];
    for (const subject of finding.subjects) subjects.add(subject);
    taken.push(...fix.edits);
    return fix;
  });
}
