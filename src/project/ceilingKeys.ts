const SERVER_PREFIX = 'server:';

export function serverKey(name: string): string {
  return SERVER_PREFIX + name;
}

/** Undefined for a client's ceiling. */
export function serverOfKey(key: string): string | undefined {
  return key.startsWith(SERVER_PREFIX) ? key.slice(SERVER_PREFIX.length) : undefined;
}
