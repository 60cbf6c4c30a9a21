import { editorFetch, type Outgoing, type Trust } from './editorFetch';
import { failureToReach } from './failure';
import { responseAt, urlOf, type Fetch } from './request';

interface Head extends Pick<Response, 'url' | 'status' | 'statusText'> {
  readonly headers: [string, string][];
  readonly hasBody: boolean;
}

interface Exchange {
  readonly controller: AbortController;
  reader?: ReadableStreamDefaultReader<Uint8Array>;
}

const IN_THE_EDITOR = {
  proxySetting: 'the http.proxy setting',
  howToTrust: "add it to the system's certificates or name its PEM file in NODE_EXTRA_CA_CERTS, and restart the editor",
};

/** Makes the worker's requests in the extension host, since VS Code adds its proxy and certificates only there. */
export class Relay {
  private readonly exchanges = new Map<number, Exchange>();

  constructor(private readonly trust: () => Trust) {}

  async start(id: number, outgoing: Outgoing): Promise<Head> {
    const exchange: Exchange = { controller: new AbortController() };
    this.exchanges.set(id, exchange);
    try {
      const response = await editorFetch(outgoing, exchange.controller.signal, this.trust());
      const { status, statusText, headers, body } = response;
      exchange.reader = body?.getReader();
      if (!body) this.exchanges.delete(id);
      return { url: response.url, status, statusText, headers: [...headers], hasBody: body !== null };
    } catch (error) {
      this.exchanges.delete(id);
      throw failureToReach(new URL(outgoing.url), error, IN_THE_EDITOR);
    }
  }

  /** The next piece of the body, or nothing at its end. The worker asks for each, so a flood cannot pile up here. */
  async read(id: number): Promise<Uint8Array | undefined> {
    let piece: Uint8Array | undefined;
    try {
      piece = (await this.exchanges.get(id)?.reader?.read())?.value;
      return piece;
    } finally {
      if (!piece) this.exchanges.delete(id);
    }
  }

  abort(id: number): Promise<void> {
    this.exchanges.get(id)?.controller.abort();
    this.exchanges.delete(id);
    return Promise.resolve();
  }

  abortAll(): void {
    for (const id of this.exchanges.keys()) void this.abort(id);
  }
}

/** The worker's end of a `Relay`. */
export function relayedRoute(relay: Pick<Relay, 'start' | 'read' | 'abort'>): Fetch {
  let nextId = 0;
  return async (address, { signal, ...init } = {}) => {
    const id = nextId++;
    // A Request turns every kind of body into bytes, and adds the content type that goes with it.
    const asked = new Request(urlOf(address), init);
    const { url, method, redirect } = asked;
    const body = asked.body ? await asked.arrayBuffer() : undefined;
    signal?.throwIfAborted();
    const abort = (): void => void relay.abort(id);
    const release = (): void => signal?.removeEventListener('abort', abort);
    const fail = (error: unknown): never => {
      release();
      throw signal?.aborted ? signal.reason : error;
    };
    signal?.addEventListener('abort', abort);
    const head = await relay.start(id, { url, method, redirect, headers: [...asked.headers], body }).catch(fail);
    if (!head.hasBody) {
      release();
      return responseAt(head.url, null, head);
    }
    const stream = new ReadableStream<Uint8Array>({
      async pull(controller): Promise<void> {
        const piece = await relay.read(id).catch(fail);
        signal?.throwIfAborted();
        if (piece) return controller.enqueue(piece);
        release();
        controller.close();
      },
      cancel(): void {
        release();
        abort();
      },
    });
    return responseAt(head.url, stream, head);
  };
}
