import type { Analysis } from '../../analysis/analysis';
import type { Session } from '../../analysis/session';
import type { Lever } from '../../clients/client';
import { resolveEdits } from '../../formats/edits';
import { isLost, type AuditedPassage } from '../audit';
import { auditOfChanges } from '../audit/since';
import { clientsOfProject } from '../trial';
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
  const clients = (await clientsOfProject(session, analysis)) as [Analysis, ...Analysis[]];
  const { passages, problems } = await auditOfChanges(session, clients, resolveEdits(analysis.place.tree, edits));
  const at = ({ path, line }: AuditedPassage['from']): string => `${analysis.setup.nameOf(path)}:${line}: `;
  return {
    leaving: passages,
    problems: [
      ...problems.map(({ source, message }) => (source ? at(source) : '') + message),
      ...passages.filter(isLost).map(({ from }) => `${at(from)}Nothing would lead an agent to this passage.`),
    ],
  };
}
