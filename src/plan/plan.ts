import type { Analysis } from '../analysis/analysis';
import type { Session } from '../analysis/session';
import { unique, uniqueBy } from '../base/collections';
import { InputError } from '../base/errors';
import { listOf } from '../base/wording';
import type { Lever } from '../clients/client';
import { landsInside } from '../files/confinement';
import type { Usage } from '../usage/usage';
import { warningsOf } from './effects';
import { textLevers } from './moves';
import { everySwitch, switchLevers } from './switches';
import { clientsOfProject, effectsOf, offlineAnalysis, tryEdits, unlessRefused, type Trial } from './trial';

/** Each step is priced by an analysis for every client in use. */
const MOST_STEPS = 200;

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

export async function planOf(session: Session, analysis: Analysis, usage?: Usage): Promise<Plan> {
  const base = await offlineAnalysis(session, analysis);
  const clients = await clientsOfProject(session, base);
  const { levers: moves, notes } = await textLevers(session, clients);
  const levers = uniqueBy([...base.scan.levers, ...moves, ...switchLevers(base, usage?.items ?? [])], ({ id }) => id);
  const priced = (await stepsOf(session, clients, levers)).sort((a, b) => b.saves - a.saves);
  const steps = priced.filter(({ saves, optional }) => saves > 0 && !optional);
  const totalWith = async (some: readonly Step[]): Promise<number> =>
    (await trySteps(session, base, some)).analysis.summary.total;
  let after = await totalWith(steps);
  // Some steps pay only after others, as in a file that the client cuts off. Left out, they would make a second plan.
  for (const step of steps.length > 0 ? priced.filter(({ saves, optional }) => saves <= 0 && !optional) : []) {
    const saves = after - (await totalWith([...steps, step]));
    if (saves <= 0) continue;
    steps.push({ ...step, saves, givesUp: `${step.givesUp} It saves this much only after the steps above.` });
    after -= saves;
  }
  const optional = priced.filter((step) => step.saves > 0 && step.optional);
  return { before: base.summary.total, after, steps, optional, notes };
}

async function stepsOf(session: Session, clients: readonly Analysis[], levers: readonly Lever[]): Promise<Step[]> {
  const [base, ...others] = clients as [Analysis, ...Analysis[]];
  const { tree, root } = base.place;
  const steps: Step[] = [];
  for (const lever of levers
    .filter(({ edits }) => edits.every(({ path }) => landsInside(tree, root, path)))
    .slice(0, MOST_STEPS)) {
    const trial = await unlessRefused(tryEdits(session, base, lever.edits));
    if (!trial) continue;
    const warnings = warningsOf(await effectsOf(session, others, trial.changes), trial.changes);
    steps.push({ ...lever, saves: base.summary.total - trial.analysis.summary.total, warnings });
  }
  return steps;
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
  const { levers: moves } = await textLevers(session, clients, []);
  const named = [...analysis.scan.levers, ...moves, ...everySwitch(analysis)].filter(({ id }) =>
    missing().includes(id),
  );
  const built = await stepsOf(
    session,
    clients,
    uniqueBy(named, ({ id }) => id),
  );
  const isMove = ({ id }: Lever): boolean => moves.some((move) => move.id === id);
  steps.push(...built.map((step) => (isMove(step) ? { ...step, warnings: [...step.warnings, ...plan.notes] } : step)));
  if (missing().length > 0)
    throw new InputError(`the plan has no step ${listOf(missing())}; run "context-rent plan" for today's steps`);
  return steps;
}
