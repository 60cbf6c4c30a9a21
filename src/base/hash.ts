import { hash } from 'node:crypto';

export function sha256(data: string | Uint8Array): string {
  return hash('sha256', data);
}

/** A short, stable name for a JSON value. */
export function fingerprint(value: unknown): string {
  return sha256(JSON.stringify(value)).slice(0, 32);
}
