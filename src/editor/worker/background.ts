import type { MessagePort } from 'node:worker_threads';
import type { AnalysisRequest } from '../../analysis/request';
import type { Session } from '../../analysis/session';
import { lazy } from '../../base/memo';
import { openSession } from '../../features/session';
import type { PathObserver } from '../../files/disk';
import { connect, invoke, type ThreadData } from './channel';
import type { Latest } from './protocol';

/** Whatever lints or runs git while the user types. None of it sends anything. */
export const BACKGROUND_SERVICES = {
  findings: lazy(() => import('./findingService')),
  changes: lazy(() => import('./changeService')),
  moves: lazy(() => import('./moveService')),
  audit: lazy(() => import('./auditService')),
  plan: lazy(async () => new (await import('./planService')).PlanService()),
};

/** What it takes to make an analysis again in another thread. */
export interface Recipe extends Pick<Latest, 'usage'>, Pick<Session, 'unstored'> {
  readonly id: number;
  readonly request: AnalysisRequest;
  /** How often the API has brought new counts, which a session reads from their cache only once. */
  readonly refinements: number;
}

export type Reads = Parameters<PathObserver>[];

export interface Answer {
  readonly value: unknown;
  /** What was read beyond the figure's own files, to be watched too. */
  readonly reads: Reads;
}

/** The thread that the figure never waits for. It follows the other's analysis, but only when it is asked something. */
export function serveBackground(port: MessagePort, { host }: ThreadData): void {
  let opened: { session: Session; refinements: number } | undefined;
  let made: { id: number; result: Promise<[Latest, Reads]> } | undefined;
  const follow = async ({ request, unstored, refinements }: Recipe): Promise<[Latest, Reads]> => {
    if (opened?.refinements !== refinements) opened = { session: openSession(host), refinements };
    const { session } = opened;
    session.unstored.clear();
    for (const [key, measurement] of unstored) session.unstored.set(key, measurement);
    session.disk.sweep();
    const reads: Reads = [];
    const analysis = await session.analyse(request, (...read) => reads.push(read));
    reads.length = 0;
    return [{ session, analysis }, reads];
  };
  connect(port, async ({ service, method, args: [first, ...args] }): Promise<Answer> => {
    const recipe = first as Recipe;
    if (made?.id !== recipe.id) made = { id: recipe.id, result: follow(recipe) };
    const [latest, reads] = await made.result;
    const methods = await BACKGROUND_SERVICES[service as keyof typeof BACKGROUND_SERVICES]();
    return { value: await invoke(methods, method, [{ ...latest, usage: recipe.usage }, ...args]), reads };
  });
}
