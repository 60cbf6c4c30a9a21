import type { Ceiling } from '../../project/schema';

const HEADROOM_PERCENT = 2;

export function ceilingAbove(tokens: number): number {
  // In whole numbers, since 1.02 is not exact.
  return Math.ceil((tokens * (100 + HEADROOM_PERCENT)) / 100);
}

/** Case, spacing and punctuation do not make a reason new. */
export function isSameReason(a: string, b: string): boolean {
  const words = (reason: string): string => reason.toLowerCase().replace(/[\s\p{P}]+/gu, '');
  return words(a) === words(b);
}

/** Another model or counter can make room just as a higher figure does. */
export function needsNewReason(before: Ceiling, after: Ceiling): boolean {
  const isRecounted =
    (before.counter ?? 'estimate') !== (after.counter ?? 'estimate') ||
    (typeof before.model === 'string' && before.model !== after.model);
  return (after.tokens > before.tokens || isRecounted) && isSameReason(before.reason, after.reason);
}
