import type { Analysis } from '../../analysis/analysis';
import type { Session } from '../../analysis/session';
import type { Lever } from '../../clients/client';
import { landsInside } from '../../files/confinement';
import { changesIfPossible } from '../../formats/edits';
import { tryEdits, type Agents, type Trial } from '../trial';
import { hasSideEffects, lostChoices, warningsOf } from './effects';
import { effectOfStep } from './recount';

export interface Step extends Lever {
  /** Recounted with this step alone. Steps can share a cost, so the saving of a set is recounted too. */
  readonly saves: number;
  /** What it does to the workspace's other clients. */
  readonly warnings: readonly string[];
  /** No agent of the project loses anything at all. */
  readonly safe: boolean;
}

export type Progress = (priced: number, steps: number) => void;

/** Prices each lever alone. One that cannot be written inside the project is left out. */
export function stepsOf(clients: Agents, levers: readonly Lever[], onProgress?: Progress): Step[] {
  const [{ place }] = clients;
  return levers.flatMap((lever, index) => {
    onProgress?.(index + 1, levers.length);
    const isInside = lever.edits.every(({ path }) => landsInside(place.tree, place.root, path));
    const changes = isInside ? changesIfPossible(place.tree, lever.edits) : [];
    if (changes.length === 0) return [];
    const effects = clients.map((client) => effectOfStep(client, lever, changes));
    if (effects.some(hasSideEffects)) return [];
    const [own, ...others] = effects;
    // Another setting may override the switch.
    if (lever.kind === 'manual' && own && lostChoices(own).length === 0) return [];
    const warnings = warningsOf(others, changes, lever.kind === 'repeat');
    // The copy that stays may not reach the other agent.
    const optional = lever.optional || others.some((effect) => lostChoices(effect).length > 0) || undefined;
    const safe = lever.safe === true && !optional && warnings.length === 0;
    return { ...lever, saves: own?.tokens ? -own.tokens : 0, warnings, safe, optional };
  });
}

export function trySteps(session: Session, analysis: Analysis, steps: readonly Step[]): Promise<Trial> {
  const edits = steps.flatMap((step) => step.edits);
  return tryEdits(session, analysis, edits);
}

/** Whether it makes the project's own text load only when it is needed. */
export function isOnDemand({ kind }: Lever): boolean {
  return ['move', 'link', 'map', 'scope'].includes(kind);
}
