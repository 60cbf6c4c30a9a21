import type { Analysis } from '../../analysis/analysis';
import type { Session } from '../../analysis/session';
import { unique, uniqueBy } from '../../base/collections';
import { InputError } from '../../base/errors';
import { listOf } from '../../base/wording';
import type { Lever } from '../../clients/client';
import { landsInside } from '../../files/confinement';
import { changesIfPossible } from '../../formats/edits';
import type { Usage } from '../usage/usage';
import { warningsOf } from './effects';
import { textLevers } from './moves';
import { effectOfStep } from './recount';
import { repeatLevers } from './repeats';
import { everySwitch, switchLevers } from './switches';
import { clientsOfProject, offlineAnalysis, tryEdits, type Trial } from '../trial';

export interface Step extends Lever {
  /** Recounted with this step alone. Steps can share a cost, so the saving of a set is recounted too. */
  readonly saves: number;
  /** What it does to the workspace's other clients. */
  readonly warnings: readonly string[];
}

export interface Plan {
  readonly before: number;
  /** With every step applied. */
  readonly after: number;
  /** Largest saving first. */
  readonly steps: readonly Step[];
  /** Savings that rest on the user's judgement. `all` leaves them out. */
  readonly optional: readonly Step[];
  /** Why text that could be loaded on demand has no step. */
  readonly notes: readonly string[];
}

type Progress = (priced: number, steps: number) => void;

export async function planOf(
  session: Session,
  analysis: Analysis,
  usage?: Usage,
  onProgress?: Progress,
): Promise<Plan> {
  const base = await offlineAnalysis(session, analysis);
  const clients = await clientsOfProject(session, base);
  const { levers: moves, notes } = textLevers(session, clients);
  const levers = uniqueBy([...base.setup.levers, ...repeatLevers(clients), ...moves, ...switchLevers(base, usage?.items ?? [])], ({ id }) => id);
  const priced = stepsOf(clients, levers, onProgress).sort((a, b) => b.saves - a.saves);
  const steps = priced.filter(({ saves, optional }) => saves > 0 && !optional);
  const totalWith = async (some: readonly Step[]): Promise<number> =>
    (await trySteps(session, base, some)).analysis.summary.total;
  let after = await totalWith(steps);
  // In a file that the client cuts off, a move may pay only after others. Left out, it would make a second plan.
  const waiting = priced.filter(({ id, saves, optional }) => saves <= 0 && !optional && /^(move|map):/.test(id));
  for (const step of steps.length > 0 ? waiting : []) {
    const saves = after - (await totalWith([...steps, step]));
    if (saves <= 0) continue;
    steps.push({ ...step, saves, givesUp: `${step.givesUp} It saves this much only after the steps above.` });
    after -= saves;
  }
  const optional = priced.filter((step) => step.saves > 0 && step.optional);
  return { before: base.summary.total, after, steps, optional, notes };
}

function stepsOf(clients: readonly Analysis[], levers: readonly Lever[], onProgress?: Progress): Step[] {
  const [{ place }] = clients as [Analysis];
  return levers.flatMap((lever, index) => {
    onProgress?.(index + 1, levers.length);
    const isInside = lever.edits.every(({ path }) => landsInside(place.tree, place.root, path));
    const changes = isInside ? changesIfPossible(place.tree, lever.edits) : [];
    if (changes.length === 0) return [];
    const [own, ...others] = clients.map((client) => effectOfStep(client, lever, changes));
    return { ...lever, saves: -(own?.tokens ?? 0) || 0, warnings: warningsOf(others, changes) };
  });
}

export function trySteps(session: Session, analysis: Analysis, steps: readonly Step[]): Promise<Trial> {
  return tryEdits(
    session,
    analysis,
    steps.flatMap(({ edits }) => edits),
  );
}

/** `all` stands for every step of the plan. A step that the plan does not propose is built because it is named. */
export async function stepsById(
  session: Session,
  analysis: Analysis,
  plan: Plan,
  ids: readonly string[],
): Promise<Step[]> {
  const steps = [
    ...plan.steps.filter(({ id }) => ids.includes(id) || ids.includes('all')),
    ...plan.optional.filter(({ id }) => ids.includes(id)),
  ];
  const missing = (): string[] => unique(ids).filter((id) => id !== 'all' && !steps.some((step) => step.id === id));
  if (missing().length === 0) return steps;
  const clients = await clientsOfProject(session, await offlineAnalysis(session, analysis));
  const { levers: moves } = textLevers(session, clients, []);
  const named = [...analysis.setup.levers, ...moves, ...everySwitch(analysis)].filter(({ id }) =>
    missing().includes(id),
  );
  const built = stepsOf(
    clients,
    uniqueBy(named, ({ id }) => id),
  );
  const isMove = ({ id }: Lever): boolean => moves.some((move) => move.id === id);
  steps.push(...built.map((step) => (isMove(step) ? { ...step, warnings: [...step.warnings, ...plan.notes] } : step)));
  if (missing().length > 0)
    throw new InputError(`the plan has no step ${listOf(missing())}; run "context-rent plan" for today's steps`);
  return steps;
}
