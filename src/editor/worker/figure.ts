import type { MessagePort } from 'node:worker_threads';
import { lazy } from '../../base/memo';
import { openSession } from '../../features/session';
import { relayedRoute } from '../../network/relay';
import { routeRequests } from '../../network/request';
import { BACKGROUND_SERVICES, type Answer } from './background';
import { BudgetService } from './budgetService';
import { connect, invoke, remote, threadOf, type ThreadData } from './channel';
import type { EditorServices } from './protocol';

function servicesOf(budget: BudgetService, editor: EditorServices) {
  return {
    budget: async () => budget,
    views: () => import('./viewService'),
    ceilings: () => import('./ceilingService'),
    evals: () => import('./evalService'),
    models: () => import('./modelService'),
    handOver: () => import('./handOverService'),
    opinions: lazy(async () => new (await import('./opinionService')).OpinionService()),
    servers: lazy(async () => new (await import('./serverService')).ServerService(editor.signIn)),
  };
}

type Loaders = ReturnType<typeof servicesOf> & typeof BACKGROUND_SERVICES;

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
    if (!(service in BACKGROUND_SERVICES))
      return invoke(await services[service as keyof typeof services](), method, [latest, ...args]);
    const { value, reads } = (await background.call({
      service,
      method,
      args: [budget.recipeOf(latest), ...args],
    })) as Answer;
    budget.watchToo(latest, reads);
    return value;
  });
  const editor = remote<EditorServices>(call);
  const budget = new BudgetService(openSession(data.host), editor.changed);
  const services = servicesOf(budget, editor);
  routeRequests(relayedRoute(editor.relay));
}
