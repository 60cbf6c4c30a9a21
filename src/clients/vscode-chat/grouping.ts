import { sum } from '../../base/collections';

/** Of the 128 tools in a request, ten places are for those that match the question, and thirty for opened groups. */
const PLACES = 88;
/** Those that Copilot Chat 0.42 declares. They are never grouped. */
const BUILT_IN_TOOLS = 38;
const GROUPED_FROM = 64;

/**
 * How many places each set of tools gets, given their sizes. A set with fewer places than tools is folded into that
 * many groups. Each set has one place, and the largest takes its share of the rest first.
 */
export function placesOf(sizes: readonly number[]): number[] {
  const free = PLACES - BUILT_IN_TOOLS;
  const total = sum(sizes);
  const sets = sizes.map((size) => ({ size, places: 0 }));
  const filled = sets.filter(({ size }) => size > 0).slice(0, free);
  let left = free - filled.length;
  filled.sort((a, b) => b.size - a.size);
  for (const set of filled) {
    const share = Math.min(left, Math.round((set.size / total) * left));
    set.places = 1 + share;
    left -= share;
  }
  filled.forEach((set, rank) => (set.places += Math.ceil((left - rank) / filled.length)));
  return BUILT_IN_TOOLS + total < GROUPED_FROM ? [...sizes] : sets.map(({ places }) => places);
}
