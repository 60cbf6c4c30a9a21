import { LIMITS } from '../base/limits';
import type { Deadline } from './deadline';

/** Counts what a server sends, and ends the attempt past the limit. Returns whether to go on reading. */
export function outputLimit(deadline: Deadline): (bytes: number) => boolean {
  let total = 0;
  return (bytes) => {
    total += bytes;
    if (total <= LIMITS.serverOutputBytes) return true;
    deadline.abort(new Error(`The server sent more than ${LIMITS.serverOutputBytes / 2 ** 20} MiB`));
    return false;
  };
}
