import type { Analysis } from '../../analysis/analysis';
import type { Session } from '../../analysis/session';
import { uniqueBy } from '../../base/collections';
import type { Lever } from '../../clients/client';
import { agentTokensOf } from '../../report/totals';
import { clientsOfProject } from '../trial';
import type { Usage } from '../usage/usage';
import { textLevers } from './moves';
import { uneditableNotes, shortfallOf } from './notes';
import { storedOpinion } from './opinions/wishes';
import { repeatLevers } from './repeats';
import { isOnDemand, stepsOf, trySteps, type Progress, type Step } from './steps';
import { switchLevers } from './switches';

export interface Plan {
  readonly before: number;
  /** With every step applied. */
  readonly after: number;
  /** The part of `before` that the project's own items cost. */
  readonly ownBefore: number;
  readonly ownAfter: number;
  /** Largest saving first. */
  readonly steps: readonly Step[];
  /** Savings that rest on the user's judgement, such as the heaviest sections and rules. `all` leaves them out. */
  readonly optional: readonly Step[];
  /** Why text that could be loaded on demand has no step, and why the plan does not get under the line. */
  readonly notes: readonly string[];
}

export async function planOf(
  session: Session,
  analysis: Analysis,
  usage?: Usage,
  onProgress?: Progress,
): Promise<Plan> {
  const clients = await clientsOfProject(session, analysis);
  const [base] = clients;
  const opinion = storedOpinion(base);
  const { levers: moves, notes } = textLevers(clients, clients, opinion.wishes);
  const levers = uniqueBy(
    [...base.setup.levers, ...repeatLevers(clients), ...moves, ...switchLevers(base, usage?.items ?? [])],
    ({ id }) => id,
  );
  const offered = levers.filter((lever) => base.summary.level !== 'ok' || !isSpareTool(lever));
  // In a file that the client cuts off, the hidden end takes the place of what moves out, so a move may save nothing.
  const isCutOff = base.setup.findings.some(({ rule }) => rule === 'cut-off');
  const priced = stepsOf(clients, offered.map(opinion.signed), onProgress).flatMap((step) => {
    if (step.saves > 0) return step;
    const givesUp = `${step.givesUp} The agent cuts its instructions off, so this first makes room for their end.`;
    return isCutOff && isOnDemand(step) ? { ...step, saves: 0, givesUp } : [];
  });
  const certain = priced.filter(({ optional }) => !optional);
  const steps = certain.filter((step) => !isSpareTool(step));
  const withSteps = async (): Promise<Analysis> => (await trySteps(session, base, steps)).analysis;
  let after = await withSteps();
  const hasChoice = priced.some((step) => step.optional && isOnDemand(step));
  const { window, level, levels } = base.summary;
  const isTextToBlame = hasChoice && level !== 'ok' && agentTokensOf(base.items) < levels[level] * window;
  // The agent gives up its own tools last, and no more of them than the window needs.
  for (const step of isTextToBlame ? [] : certain.filter(isSpareTool)) {
    if (after.summary.level === 'ok') break;
    if (after.setup.levers.find(({ id }) => id === step.id)?.optional) continue;
    steps.push(step);
    after = await withSteps();
  }
  return {
    before: base.summary.total,
    after: after.summary.total,
    ownBefore: base.ownTokens(),
    ownAfter: after.ownTokens(),
    steps: steps.toSorted(bySaving),
    optional: priced
      .filter((step) => !steps.includes(step))
      .map((step) => ({ ...step, optional: true }))
      .sort((a, b) => Number(isSpareTool(a)) - Number(isSpareTool(b)) || bySaving(a, b)),
    notes: [...opinion.notesOn(moves), ...notes, ...uneditableNotes(base, offered), ...shortfallOf(base, after)],
  };
}

function isSpareTool({ kind }: Lever): boolean {
  return kind === 'built-in';
}

function bySaving(a: Step, b: Step): number {
  return b.saves - a.saves;
}
