import type { MessagePort } from 'node:worker_threads';
import { lazy, memoByObject } from '../../base/memo';
import { openSession } from '../../features/session';
import { relayedRoute } from '../../network/relay';
import { routeRequests } from '../../network/request';
import type { Answer, BACKGROUND_SERVICES } from './background';
import { BudgetService } from './budgetService';
import { connect, invoke, remote, threadOf, type ThreadData } from './channel';
import type { EditorServices } from './protocol';

/** Each is loaded on first use. */
const SERVICES = {
  views: lazy(() => import('./viewService')),
  ceilings: lazy(() => import('./ceilingService')),
  evals: lazy(() => import('./evalService')),
  models: lazy(() => import('./modelService')),
  handOver: lazy(() => import('./handOverService')),
  opinions: lazy(async () => new (await import('./opinionService')).OpinionService()),
  servers: memoByObject(
    async ({ signIn }: EditorServices) => new (await import('./serverService')).ServerService(signIn),
  ),
};

type Loaders = typeof SERVICES & typeof BACKGROUND_SERVICES & { budget(): BudgetService };

type Remote<T> = {
  readonly [K in keyof T]: T[K] extends (latest: never, ...args: infer A) => infer R
    ? (...args: A) => Promise<Awaited<R>>
    : never;
};

/** The services of both threads, as the editor calls them. */
export type Core = { readonly [Name in keyof Loaders]: Remote<Awaited<ReturnType<Loaders[Name]>>> };

/** The thread that the editor talks to. It counts and watches, and hands what is slow to the background thread. */
export function serveFigure(port: MessagePort, data: ThreadData): void {
  const background = threadOf({ ...data, isBackground: true }, () => Promise.resolve());
  const { call } = connect(port, async ({ service, method, args, folder }) => {
    const latest = budget.latestOf(folder);
    if (service === 'budget') return invoke(budget, method, [latest, ...args]);
    if (service in SERVICES)
      return invoke(await SERVICES[service as keyof typeof SERVICES](editor), method, [latest, ...args]);
    const answer = background.call({ service, method, args: [budget.recipeOf(latest), ...args] });
    const { value, reads } = (await answer) as Answer;
    budget.watchToo(latest, reads);
    return value;
  });
  const editor = remote<EditorServices>(call);
  const budget = new BudgetService(openSession(data.host), editor.changed);
  routeRequests(relayedRoute(editor.relay));
}
