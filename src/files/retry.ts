import { codeOf } from '../base/errors';

const HELD = ['EPERM', 'EBUSY', 'EACCES'];
const PAUSES_MS = [10, 20, 50, 100, 200, 400, 800, 1500];

/** Windows refuses to rename or delete a file while a virus scanner or an indexer has it open, which soon passes. */
export function retrying<T>(action: () => T): T {
  for (const ms of process.platform === 'win32' ? PAUSES_MS : []) {
    try {
      return action();
    } catch (error) {
      if (!HELD.includes(codeOf(error) ?? '')) throw error;
      pause(ms);
    }
  }
  return action();
}

export function pause(ms: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}
