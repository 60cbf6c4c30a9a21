import { InputError } from '../base/errors';
import { LIMITS } from '../base/limits';

/** The part of `fetch` that we and the SDKs use. */
export type Fetch = (address: string | URL | Request, init?: RequestInit) => Promise<Response>;

let route: Fetch = (address, init) => fetch(address, init);

/** Each entry point says once how its requests leave: by the proxy variables, or through the editor. */
export function routeRequests(through: Fetch): void {
  route = through;
}

/** Every request goes through here. When no answer comes, the error's message is one line that names the cause. */
export const request: Fetch = (address, init) => route(address, init);

export function urlOf(address: Parameters<Fetch>[0]): URL {
  return new URL(address instanceof Request ? address.url : address);
}

/** A response made anew has no address, and the SDKs resolve others against it. */
export function responseAt(url: string, body: ReadableStream | string | null, init: ResponseInit): Response {
  return Object.defineProperty(new Response(body, init), 'url', { value: url });
}

/** The same response, whose body fails with the error that `check` throws for the size of a piece. */
export function metered(response: Response, check: (bytes: number) => void): Response {
  if (!response.body) return response;
  const meter = new TransformStream<Uint8Array, Uint8Array>({
    transform(piece, stream): void {
      check(piece.length);
      stream.enqueue(piece);
    },
  });
  return responseAt(response.url, response.body.pipeThrough(meter), response);
}

/** A request to a model's API. Reading its reply fails with an `InputError` as soon as that passes the limit. */
export const modelRequest: Fetch = async (address, init) => {
  let total = 0;
  return metered(await request(address, init), (bytes) => {
    if ((total += bytes) > LIMITS.replyBytes)
      throw new InputError(`the reply is larger than ${LIMITS.replyBytes / 2 ** 20} MiB`);
  });
};
