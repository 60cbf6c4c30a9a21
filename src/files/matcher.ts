import { LIMITS } from '../base/limits';
import { withinTime } from '../base/timeLimit';

export type Matcher = (path: string) => boolean;

export const HOSTILE_PATTERN = 'a file pattern is too complex to match within the time limit';

/** Short, without groups, and with too few wildcards to backtrack for long. */
const ALWAYS_QUICK = /^(?=.{0,300}$)[^*(]*(\*+(?!\*)[^*(]*){0,3}$/;
const LONGEST_PATTERN = 10_000;

/** Patterns become regular expressions, which can backtrack for ever. After one refusal, nothing matches. */
export function limitedMatcher(patterns: readonly string[], compile: () => Matcher, onRefusal: () => void): Matcher {
  if (patterns.every((pattern) => ALWAYS_QUICK.test(pattern))) return compile();
  let matches: Matcher | undefined;
  let isRefused = false;
  const isTooLong = patterns.some(({ length }) => length > LONGEST_PATTERN);
  return (path) => {
    if (isRefused) return false;
    const result = isTooLong ? undefined : withinTime(() => (matches ??= compile())(path), LIMITS.matchMilliseconds);
    isRefused = result === undefined;
    if (isRefused) onRefusal();
    return result ?? false;
  };
}
