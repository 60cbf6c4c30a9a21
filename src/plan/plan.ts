import type { Analysis } from '../analysis/analysis';
import type { Session } from '../analysis/session';
import { uniqueBy } from '../base/collections';
import { InputError } from '../base/errors';
import { formatCount, listOf } from '../base/wording';
import type { Lever } from '../clients/client';
import { clientsInUse } from '../clients/registry';
import { landsInside } from '../files/confinement';
import type { FileChange } from '../files/write';
import type { Usage } from '../usage/usage';
import { textLevers } from './moves';
import { switchLevers } from './switches';
import { everyClient, offlineAnalysis, overlayOf, tryEdits, unlessRefused, type Trial } from './trial';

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
}

export async function planOf(session: Session, analysis: Analysis, usage?: Usage): Promise<Plan> {
  const base = await offlineAnalysis(session, analysis);
  const { place, project, client, scan, summary } = base;
  const others = await everyClient(
    session,
    base,
    clientsInUse(place, project).filter(({ id }) => id !== client.id),
  );
  const levers = uniqueBy(
    [...scan.levers, ...textLevers(base), ...switchLevers(base, usage?.items ?? [])],
    ({ id }) => id,
  );
  const steps: Step[] = [];
  for (const lever of levers
    .filter(({ edits }) => edits.every(({ path }) => landsInside(place.tree, place.root, path)))
    .slice(0, MOST_STEPS)) {
    const trial = await unlessRefused(tryEdits(session, base, lever.edits));
    const saves = summary.total - (trial?.analysis.summary.total ?? Infinity);
    if (!trial || saves <= 0) continue;
    const warnings = await Promise.all(others.map((other) => warningsFor(session, other, trial.changes)));
    steps.push({ ...lever, saves, warnings: warnings.flat() });
  }
  steps.sort((a, b) => b.saves - a.saves);
  return { before: summary.total, after: (await trySteps(session, base, steps)).analysis.summary.total, steps };
}

export function trySteps(session: Session, analysis: Analysis, steps: readonly Step[]): Promise<Trial> {
  return tryEdits(
    session,
    analysis,
    steps.flatMap(({ edits }) => edits),
  );
}

/** `all` stands for every step. */
export function stepsById({ steps }: Plan, ids: readonly string[]): Step[] {
  const unknown = ids.filter((id) => id !== 'all' && !steps.some((step) => step.id === id));
  if (unknown.length > 0)
    throw new InputError(`the plan has no step ${listOf(unknown)}; run "context-rent plan" for today's steps`);
  return steps.filter(({ id }) => ids.includes(id) || ids.includes('all'));
}

async function warningsFor(session: Session, other: Analysis, changes: readonly FileChange[]): Promise<string[]> {
  const after = await session.analyse({ ...other.request, overlay: overlayOf(changes, other.request.overlay) });
  const { label } = other.client;
  const more = after.summary.total - other.summary.total;
  const chosen = new Set(after.items.map(({ choice }) => choice?.subject));
  const lost = other.items.flatMap(({ choice }) => (choice && !chosen.has(choice.subject) ? choice.subject : []));
  const skill = changes.find(({ path, before }) => before === undefined && path.endsWith('SKILL.md'))?.path;
  const isHidden =
    skill !== undefined &&
    more < 0 &&
    !after.items.some(({ source, load }) => source?.path === skill && load !== 'never');
  return [
    ...(more > 0 ? [`${label} pays ${formatCount(more)} more.`] : []),
    ...(lost.length > 0 ? [`${label} loses ${listOf(lost)} too.`] : []),
    ...(isHidden ? [`${label} does not list the new skill, and finds the text only by the pointer.`] : []),
  ];
}
