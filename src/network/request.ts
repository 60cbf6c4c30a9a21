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
