import { setTimeout as sleep } from 'node:timers/promises';

export const PATIENCE_MS = Number(process.env.CONTEXT_RENT_PATIENCE_MS ?? 60_000);

/** Polls until `probe` gives something truthy, and returns that. */
export async function until<T>(
  what: string,
  probe: () => T | PromiseLike<T>,
  milliseconds = PATIENCE_MS,
): Promise<NonNullable<T>> {
  for (const end = Date.now() + milliseconds; Date.now() < end; await sleep(50)) {
    const value = await probe();
    if (value) return value;
  }
  throw new Error(`Timed out waiting for ${what}`);
}
