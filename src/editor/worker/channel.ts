import type { MessagePort, Worker } from 'node:worker_threads';
import { InputError, messageOf } from '../../base/errors';

/** The other side's methods, as this side calls them. */
export type Remote<T> = {
  readonly [K in keyof T]: T[K] extends (...args: infer A) => infer R ? (...args: A) => Promise<Awaited<R>> : never;
};

type Message =
  | {
      readonly id: number;
      readonly method: readonly string[];
      readonly args: readonly unknown[];
      readonly folder?: string;
    }
  | {
      readonly id: number;
      readonly value?: unknown;
      readonly error?: { message: string; name: string; stack?: string };
    };

type Method = (...args: unknown[]) => unknown;

/** How the folder that a call is about travels with it. */
interface FolderCarrier {
  readonly folderOfCall?: () => string | undefined;
  readonly inFolder?: (folder: string, task: () => unknown) => unknown;
}

/** Calls in both directions between the editor and its worker. Arguments and results are plain data. */
export class Channel {
  private readonly waiting = new Map<number, { resolve(value: unknown): void; reject(error: Error): void }>();
  private readonly served = new Map<string, object>();
  private nextId = 0;

  constructor(
    private readonly port: Worker | MessagePort,
    private readonly carrier: FolderCarrier = {},
  ) {
    port.on('message', (message: Message) => void this.receive(message));
  }

  serve(name: string, methods: object): void {
    this.served.set(name, methods);
  }

  call(method: readonly string[], args: readonly unknown[]): Promise<unknown> {
    return new Promise((resolve, reject) => {
      this.waiting.set(this.nextId, { resolve, reject });
      this.port.postMessage({ id: this.nextId++, method, args, folder: this.carrier.folderOfCall?.() });
    });
  }

  /** Fails every open call, when the other side is gone. */
  abandon(reason: Error): void {
    for (const call of this.waiting.values()) call.reject(reason);
    this.waiting.clear();
  }

  private async receive(message: Message): Promise<void> {
    const { id } = message;
    if (!('method' in message)) {
      const { error, value } = message;
      const call = this.waiting.get(id);
      this.waiting.delete(id);
      if (error) call?.reject(Object.assign(error.name === 'InputError' ? new InputError() : new Error(), error));
      else call?.resolve(value);
      return;
    }
    try {
      const [name = '', method = ''] = message.method;
      const target = this.served.get(name) as Record<string, Method>;
      const run = (): unknown => (target[method] as Method)(...message.args);
      const { inFolder } = this.carrier;
      this.port.postMessage({ id, value: await (message.folder && inFolder ? inFolder(message.folder, run) : run()) });
    } catch (error) {
      const { name = 'Error', stack } = error instanceof Error ? error : {};
      this.port.postMessage({ id, error: { message: messageOf(error), name, stack } });
    }
  }
}

/** Stands for what the other side serves under `name`. */
export function remote<T>(channel: () => Channel, name: string): Remote<T> {
  return new Proxy({} as Remote<T>, {
    get:
      (_, method: string) =>
      (...args: unknown[]): Promise<unknown> =>
        channel().call([name, method], args),
  });
}
