import type { Analysis } from '../analysis/analysis';
import type { Session } from '../analysis/session';
import { landsInside } from '../files/confinement';
import { overlayOf, type Overlay } from '../files/overlay';
import { readIfPossible } from '../files/tree';
import { Visibility } from '../files/visibility';
import type { FileChange } from '../files/write';
import { changesIfPossible, resolveEdits, type Edit } from '../formats/edits';
import type { Finding, Fix } from '../report/finding';
import { harmedFiles } from './plan/effects';
import { addedTokens, priceFixes, withPrice } from './plan/prices';
import { effectOn } from './plan/recount';
import { clientsOfProject, offlineAnalysis } from './trial';

/** One fix can uncover another finding, but never without end. */
const MOST_ROUNDS = 8;
/** Each price is a whole analysis, so a long list is priced only at its head. */
const MOST_PRICED = 60;

interface Fixed {
  readonly applied: readonly Fix[];
  readonly changes: readonly FileChange[];
}

export async function pricedFindings(session: Session, analysis: Analysis): Promise<Finding[]> {
  // A catalog is in no total, so its fixes are priced by their own text.
  const byText = (fix: Fix): Fix => withPrice(fix, addedTokens(fix.edits, analysis.counter.offline) - (fix.saves ?? 0));
  if (analysis.request.catalogs) return analysis.findings().map((it) => ({ ...it, fixes: it.fixes?.map(byText) }));
  const findings: Finding[] = [];
  let left = MOST_PRICED;
  for (const finding of analysis.findings()) {
    const priced = finding.fixes && left > 0 && (await priceFixes(session, analysis, finding.fixes));
    findings.push(priced ? { ...finding, fixes: priced.map(({ changes: _, ...fix }) => fix) } : finding);
    left -= finding.fixes?.length ?? 0;
  }
  return findings;
}

/** The safe fixes to the named catalogs, or else to the project's files that no client would then read worse. */
export async function safeFixes(session: Session, analysis: Analysis): Promise<Fixed> {
  const { catalogs } = analysis.request;
  if (catalogs) return inRounds(session, analysis, (path) => catalogs.includes(path));
  const { tree, root } = analysis.place;
  const visibility = new Visibility(tree, session.host, root);
  const mayEdit = (path: string): boolean => landsInside(tree, root, path) && !visibility.isLinkInGit(path);
  const fixed = await inRounds(session, analysis, mayEdit);
  if (fixed.changes.length === 0) return fixed;
  const clients = await clientsOfProject(session, await offlineAnalysis(session, analysis));
  const harmed = new Set(clients.flatMap((client) => harmedFiles(effectOn(client, fixed.changes))));
  if (harmed.size === 0) return fixed;
  return inRounds(session, analysis, (path) => mayEdit(path) && !harmed.has(tree.realPath(path)));
}

/** Applies them in memory, round by round, so that none is applied to a finding that another has cleared. */
async function inRounds(session: Session, original: Analysis, mayEdit: (path: string) => boolean): Promise<Fixed> {
  const applied: Fix[] = [];
  let overlay: Overlay = {};
  for (let round = 0, analysis = original; round < MOST_ROUNDS; round++) {
    const fixes = independentFixes(analysis, mayEdit);
    if (fixes.length === 0) break;
    applied.push(...fixes);
    const edits = fixes.flatMap((fix) => fix.edits);
    overlay = overlayOf(resolveEdits(analysis.place.tree, edits), overlay);
    analysis = await session.analyse({ ...original.request, overlay });
  }
  const textOf = (path: string): string | undefined => readIfPossible(original.place.tree, path)?.text;
  return { applied, changes: Object.entries(overlay).map(([path, after]) => ({ path, before: textOf(path), after })) };
}

function doTouch(a: Edit, b: Edit): boolean {
  return a.path === b.path && a.type === 'replace' && b.type === 'replace' && a.start <= b.end && b.start <= a.end;
}

/** At most one for any subject, and none that touches the text of another. */
function independentFixes(analysis: Analysis, mayEdit: (path: string) => boolean): Fix[] {
  const subjects = new Set<string>();
  const taken: Edit[] = [];
  const collides = (edit: Edit): boolean => taken.some((other) => doTouch(edit, other));
  return analysis.findings().flatMap((finding) => {
    const fix = finding.fixes?.find(
      ({ safe, edits }) =>
        safe &&
        edits.every((edit) => mayEdit(edit.path) && !collides(edit)) &&
        changesIfPossible(analysis.place.tree, edits).length > 0,
    );
    if (!fix || finding.subjects.some((subject) => subjects.has(subject))) return [];
    for (const subject of finding.subjects) subjects.add(subject);
    taken.push(...fix.edits);
    return fix;
  });
}
