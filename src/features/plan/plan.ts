import type { Analysis } from '../../analysis/analysis';
import type { Session } from '../../analysis/session';
import { unique, uniqueBy } from '../../base/collections';
import { InputError } from '../../base/errors';
import { listOf } from '../../base/wording';
import type { Lever } from '../../clients/client';
import { SPARE_TOOLS } from '../../clients/shared/spareTools';
import { landsInside } from '../../files/confinement';
import { changesIfPossible } from '../../formats/edits';
import { totalOf } from '../../report/totals';
import type { Usage } from '../usage/usage';
import { warningsOf } from './effects';
import { textLevers } from './moves';
import { namedMoves, refuseClashes, type Wording } from './named';
import { storedOpinion } from './opinions/wishes';
import { effectOfStep } from './recount';
import { repeatLevers } from './repeats';
import { everySwitch, switchLevers } from './switches';
import { shortfallOf } from './window';
import { clientsOfProject, offlineAnalysis, tryEdits, type Trial } from '../trial';

export interface Step extends Lever {
  /** Recounted with this step alone. Steps can share a cost, so the saving of a set is recounted too. */
  readonly saves: number;
  /** What it does to the workspace's other clients. */
  readonly warnings: readonly string[];
  /** No agent of the project loses anything at all. */
  readonly safe: boolean;
}

export interface Plan {
  readonly before: number;
  /** With every step applied. */
  readonly after: number;
  /** The part of `before` that the project's own items cost. */
  readonly ownBefore: number;
  readonly ownAfter: number;
  /** Largest saving first. */
  readonly steps: readonly Step[];
  /** Savings that rest on the user's judgement. `all` leaves them out. */
  readonly optional: readonly Step[];
  /** Why text that could be loaded on demand has no step, and why the plan does not get under the line. */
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
  const opinion = storedOpinion(base);
  const { levers: moves, notes } = textLevers(session, clients, clients, opinion.wishes);
  const levers = uniqueBy(
    [...base.setup.levers, ...repeatLevers(clients), ...moves, ...switchLevers(base, usage?.items ?? [])],
    ({ id }) => id,
  );
  const offered = levers.filter((lever) => base.summary.level !== 'ok' || !isSpareTool(lever));
  const priced = stepsOf(clients, offered.map(opinion.signed), onProgress);
  const certain = priced.filter((step) => step.saves > 0 && !step.optional);
  const steps = certain.filter((step) => !isSpareTool(step));
  const late: Step[] = [];
  const withSteps = async (...more: Step[]): Promise<Analysis> =>
    (await trySteps(session, base, [...steps, ...late, ...more])).analysis;
  let after = await withSteps();
  // In a file that the client cuts off, the hidden end takes the place of what moves out, so the first moves save nothing.
  const waiting = priced.filter(({ id, saves, optional }) => saves <= 0 && !optional && /^(move|map):/.test(id));
  let unpaid: Step[] = [];
  for (const step of waiting) {
    const next = await withSteps(...unpaid, step);
    const saves = Math.max(0, after.summary.total - next.summary.total);
    const note =
      saves > 0
        ? 'It saves this much only after the steps above.'
        : 'The agent cuts this file off, so this step makes room for its end, and lets the steps below save.';
    unpaid.push({ ...step, saves, givesUp: `${step.givesUp} ${note}` });
    if (saves === 0) continue;
    late.push(...unpaid);
    [after, unpaid] = [next, []];
  }
  // The agent gives up its own tools last, and no more of them than the window needs.
  for (const step of certain.filter(isSpareTool)) {
    if (after.summary.level === 'ok') break;
    if (after.setup.levers.find(({ id }) => id === step.id)?.optional) continue;
    steps.push(step);
    after = await withSteps();
  }
  return {
    before: base.summary.total,
    after: after.summary.total,
    ownBefore: projectTokensOf(base),
    ownAfter: projectTokensOf(after),
    steps: [...steps.toSorted(bySaving), ...late],
    optional: priced
      .filter((step) => step.saves > 0 && !steps.includes(step))
      .map((step) => ({ ...step, optional: true }))
      .sort(bySaving),
    notes: [...opinion.notesOn(moves), ...notes, ...shortfallOf(base, after)],
  };
}

/** What the project's own items cost, which is the total of a report with the scope `project`. */
export function projectTokensOf({ items }: Analysis): number {
  return totalOf(items.filter(({ scope }) => scope === 'project'));
}

function isSpareTool({ id }: Lever): boolean {
  return id.startsWith(SPARE_TOOLS);
}

function bySaving(a: Step, b: Step): number {
  return b.saves - a.saves;
}

function stepsOf(clients: readonly Analysis[], levers: readonly Lever[], onProgress?: Progress): Step[] {
  const [{ place }] = clients as [Analysis];
  return levers.flatMap((lever, index) => {
    onProgress?.(index + 1, levers.length);
    const isInside = lever.edits.every(({ path }) => landsInside(place.tree, place.root, path));
    const changes = isInside ? changesIfPossible(place.tree, lever.edits) : [];
    if (changes.length === 0) return [];
    const [own, ...others] = clients.map((client) => effectOfStep(client, lever, changes));
    const warnings = warningsOf(others, changes, lever.id.startsWith('repeat:'));
    const safe = lever.safe === true && !lever.optional && warnings.length === 0;
    return { ...lever, saves: -(own?.tokens ?? 0) || 0, warnings, safe };
  });
}

export function trySteps(session: Session, analysis: Analysis, steps: readonly Step[]): Promise<Trial> {
  return tryEdits(
    session,
    analysis,
    steps.flatMap(({ edits }) => edits),
  );
}

/** The alternative ways to move the section that the user names, the best first. */
export async function sectionSteps(
  session: Session,
  analysis: Analysis,
  section: string,
  wording: Wording = {},
): Promise<[Step, ...Step[]]> {
  const clients = await clientsOfProject(session, await offlineAnalysis(session, analysis));
  const [best, ...others] = stepsOf(clients, namedMoves(session, clients, section, wording));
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
  if (missing().length === 0) return steps;
  const proposed = steps.length;
  const clients = await clientsOfProject(session, await offlineAnalysis(session, analysis));
  const { levers: moves } = textLevers(session, clients, [], storedOpinion(analysis).wishes);
  const named = [...analysis.setup.levers, ...moves, ...everySwitch(analysis)].filter(
    ({ id }) => missing().includes(id) && !reworded.includes(id),
  );
  const built = stepsOf(
    clients,
    uniqueBy(named, ({ id }) => id),
  );
  const isMove = ({ id }: Lever): boolean => moves.some((move) => move.id === id);
  const reasons = built.some(isMove) ? textLevers(session, clients).notes : [];
  steps.push(...built.map((step) => (isMove(step) ? { ...step, warnings: [...step.warnings, ...reasons] } : step)));
  const unknown = missing().filter((id) => !isMoveId(id));
  if (unknown.length > 0)
    throw new InputError(`the plan has no step ${listOf(unknown)}; run "context-rent plan" for today's steps`);
  for (const id of missing()) {
    const ways = await sectionSteps(session, analysis, id, wording);
    steps.push((id.startsWith('link:') && ways.find((way) => way.id.startsWith('link:'))) || ways[0]);
  }
  const distinct = uniqueBy(steps, ({ id }) => id);
  refuseClashes(distinct.slice(proposed), distinct);
  return distinct;
}
