import type { Analysis } from '../../analysis/analysis';
import type { Session } from '../../analysis/session';
import type { Lever } from '../../clients/client';
import { auditOf, isLost, type AuditedPassage, type Sides } from '../audit';
import { Repository } from '../audit/repository';
import { clientsOfProject, tryEdits } from '../trial';
import { isOnDemand } from './steps';

/** What the audit says of the steps that load text on demand. */
export interface Review {
  /** The passages that are no longer sent on every turn. */
  readonly leaving: readonly AuditedPassage[];
  readonly problems: readonly string[];
}

export async function reviewOf(session: Session, analysis: Analysis, steps: readonly Lever[]): Promise<Review> {
  const edits = steps.filter(isOnDemand).flatMap(({ edits }) => edits);
  if (edits.length === 0) return { leaving: [], problems: [] };
  const { tree, root, gitRoot } = analysis.place;
  const sidesOf = async (before: Analysis): Promise<Sides> => ({
    before,
    after: (await tryEdits(session, before, edits)).analysis,
  });
  const [chosen, ...others] = await clientsOfProject(session, analysis);
  const sides = await Promise.all([sidesOf(chosen), ...others.map(sidesOf)]);
  const host = gitRoot && !analysis.request.withoutGit ? session.host : undefined;
  const paths = edits.map(({ path }) => tree.realPath(path));
  const { passages, problems } = await auditOf(
    new Repository(root, tree, sides[0].after.place.tree, paths, host),
    sides,
  );
  const at = ({ path, line }: AuditedPassage['from']): string => `${analysis.setup.nameOf(path)}:${line}: `;
  return {
    leaving: passages,
    problems: [
      ...problems.map(({ source, message }) => (source ? at(source) : '') + message),
      ...passages.filter(isLost).map(({ from }) => `${at(from)}Nothing would lead an agent to this passage.`),
    ],
  };
}
