import type { Analysis } from '../../analysis/analysis';
import type { Session } from '../../analysis/session';
import { unique, uniqueBy } from '../../base/collections';
import { InputError } from '../../base/errors';
import { listOf } from '../../base/wording';
import type { Lever } from '../../clients/client';
import type { Edit } from '../../formats/edits';
import { overlaps } from '../../formats/text';
import { clientsOfProject } from '../trial';
import { textLevers } from './moves';
import { namedMoves, type Wording } from './named';
import { storedOpinion } from './opinions/wishes';
import type { Plan } from './plan';
import { isOnDemand, stepsOf, type Step } from './steps';
import { everySwitch } from './switches';

/** The alternative ways to move the section that the user names, the best first. */
export async function sectionSteps(
  session: Session,
  analysis: Analysis,
  section: string,
  wording: Wording = {},
): Promise<[Step, ...Step[]]> {
  const clients = await clientsOfProject(session, analysis);
  const [best, ...others] = stepsOf(clients, namedMoves(clients, section, wording));
  if (!best) throw new InputError(`${section} cannot be moved: its file cannot take the edit`);
  return [best, ...others];
}

export function isMoveId(id: string): boolean {
  return /^(move|link):/.test(id);
}

/**
 * `all` stands for every step of the plan, and `safe` for the safe ones. A step that the plan does not propose is built
 * because it is named. So is a move that is given the user's own `wording`.
 */
export async function stepsById(
  session: Session,
  analysis: Analysis,
  plan: Plan,
  ids: readonly string[],
  wording: Wording = {},
): Promise<Step[]> {
  const reworded = (wording.name ?? wording.trigger) === undefined ? [] : ids.filter(isMoveId);
  const steps = [
    ...plan.steps.filter(({ id, safe }) => ids.includes(id) || ids.includes('all') || (safe && ids.includes('safe'))),
    ...plan.optional.filter(({ id }) => ids.includes(id)),
  ].filter(({ id }) => !reworded.includes(id));
  const missing = (): string[] =>
    unique(ids).filter((id) => id !== 'all' && id !== 'safe' && !steps.some((step) => step.id === id));
  if (missing().length === 0) return withoutClashes(steps);
  const clients = await clientsOfProject(session, analysis);
  const { levers: moves } = textLevers(clients, [], storedOpinion(analysis).wishes);
  const named = [...analysis.setup.levers, ...moves, ...everySwitch(analysis)].filter(
    ({ id }) => missing().includes(id) && !reworded.includes(id),
  );
  const built = stepsOf(clients, named);
  const isMove = ({ id }: Lever): boolean => moves.some((move) => move.id === id);
  const reasons = built.some(isMove) ? textLevers(clients).notes : [];
  steps.push(...built.map((step) => (isMove(step) ? { ...step, warnings: [...step.warnings, ...reasons] } : step)));
  const unknown = missing().filter((id) => !isMoveId(id));
  if (unknown.length > 0)
    throw new InputError(`the plan has no step ${listOf(unknown)}; run "context-rent plan" for today's steps`);
  for (const id of missing()) {
    const ways = await sectionSteps(session, analysis, id, wording);
    const linked = id.startsWith('link:') ? ways.find((way) => way.id.startsWith('link:')) : undefined;
    steps.push(linked ?? ways[0]);
  }
  return withoutClashes(steps);
}

/** The plan's own steps compose. A move that the user names may want the same text or the same new file as another. */
function withoutClashes(steps: readonly Step[]): Step[] {
  const clashes = (a: Edit, b: Edit): boolean =>
    a.path === b.path &&
    JSON.stringify(a) !== JSON.stringify(b) &&
    (a.type === 'replace' && b.type === 'replace' ? overlaps(a, b) : a.type === 'create' && b.type === 'create');
  const distinct = uniqueBy(steps, ({ id }) => id);
  for (const one of distinct.filter(isOnDemand)) {
    const other = distinct.find((step) => step !== one && step.edits.some((a) => one.edits.some((b) => clashes(a, b))));
    if (other) throw new InputError(`${one.id} and ${other.id} change the same text or file; apply one of them first`);
  }
  return distinct;
}
