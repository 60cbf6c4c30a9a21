import { Worker, type MessagePort } from 'node:worker_threads';
import { createBirpc, type BirpcReturn } from 'birpc';
import { InputError, messageOf } from '../../base/errors';
import type { Host } from '../../files/host';

/** A small young generation keeps an idle window light; the cap turns a runaway into a restart. */
const MEMORY = { maxYoungGenerationSizeMb: 8, maxOldGenerationSizeMb: 1024 };

export interface Call {
  readonly service: string;
  readonly method: string;
  /** Plain data, but the last may be a `Run`. */
  readonly args: readonly unknown[];
  /** Where it is not about the active folder. */
  readonly folder?: string;
}

/** Lets a caller follow and cancel a long call. */
export interface Run<Progress = never> {
  readonly signal: AbortSignal;
  report(progress: Progress): void;
}

export type Caller = (call: Call) => Promise<unknown>;

interface Peer {
  answer(call: Call, run?: number): Promise<unknown>;
  abort(run: number): void;
  report(run: number, progress: unknown): void;
}

/** Calls in both directions between two threads. `abandon` fails the open ones, when the other side is gone. */
export function connect(
  port: Worker | MessagePort,
  answer: Caller,
): { call: Caller; abandon: (reason: Error) => void } {
  const [ours, theirs] = [new Map<number, Partial<Run<unknown>>>(), new Map<number, AbortController>()];
  let runs = 0;
  const local: Peer = {
    answer(call, id) {
      if (id === undefined) return answer(call);
      const controller = new AbortController();
      theirs.set(id, controller);
      const run: Run<unknown> = { signal: controller.signal, report: (progress) => void peer.report(id, progress) };
      return answer({ ...call, args: [...call.args, run] }).finally(() => theirs.delete(id));
    },
    abort: (id) => theirs.get(id)?.abort(),
    report: (id, progress) => ours.get(id)?.report?.(progress),
  };
  const peer: BirpcReturn<Peer, Peer> = createBirpc<Peer, Peer>(local, {
    post: (message: { e?: Error }) => port.postMessage({ ...message, e: message.e && plainError(message.e) }),
    on: (receive) =>
      void port.on('message', (message: { e?: Error }) => receive({ ...message, e: revived(message.e) })),
    eventNames: ['abort', 'report'],
    timeout: -1,
  });
  const call: Caller = async (call) => {
    const run = call.args.at(-1) as Partial<Run<unknown>> | undefined;
    if (!(run?.signal instanceof AbortSignal)) return peer.answer(call);
    run.signal.throwIfAborted();
    const id = runs++;
    ours.set(id, run);
    run.signal.addEventListener('abort', () => void peer.abort(id));
    return peer.answer({ ...call, args: call.args.slice(0, -1) }, id).finally(() => ours.delete(id));
  };
  return { call, abandon: (reason) => void peer.$rejectPendingCalls(({ reject }) => reject(reason)) };
}

/** Cloning an error would lose its name. */
function plainError(error: Error): Error {
  return { name: error.name, message: messageOf(error), stack: error.stack };
}

function revived(error: Error | undefined): Error | undefined {
  return error && Object.assign(error.name === 'InputError' ? new InputError() : new Error(), error);
}

/** Stands for the other side's services, so that `remote(call).views.lenses(path)` makes a call. */
export function remote<Services extends object>(call: Caller): Services {
  const byName = (get: (name: string) => unknown): object => new Proxy({}, { get: (_, name: string) => get(name) });
  return byName((service) =>
    byName(
      (method) =>
        (...args: unknown[]) =>
          call({ service, method, args }),
    ),
  ) as Services;
}

export function invoke(service: object, method: string, args: readonly unknown[]): Promise<unknown> {
  return new Promise((resolve) => resolve(Reflect.apply(Reflect.get(service, method) as () => unknown, service, args)));
}

export interface ThreadData {
  readonly script: string;
  readonly host: Host;
  readonly isBackground: boolean;
}

/** A worker that starts on first use, and again after a crash. */
export function threadOf(data: ThreadData, answer: Caller, onExit?: () => void): { call: Caller; dispose(): void } {
  let running: { worker: Worker; call: Caller } | undefined;
  const start = (): NonNullable<typeof running> => {
    const worker = new Worker(data.script, { workerData: data, resourceLimits: MEMORY, execArgv: [] });
    const { call, abandon } = connect(worker, answer);
    worker.on('error', abandon).on('exit', () => {
      running = undefined;
      onExit?.();
      abandon(new Error('the analysis stopped'));
    });
    return { worker, call };
  };
  return { call: (call) => (running ??= start()).call(call), dispose: () => void running?.worker.terminate() };
}
