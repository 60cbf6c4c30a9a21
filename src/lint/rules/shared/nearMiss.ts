import { unique } from '../../../base/collections';
import { memoByText } from '../../../base/memo';
import type { Choice } from '../../../report/item';
import { wordsOf } from './words';

const shapeOf = memoByText((name) => {
  const singulars = wordsOf(name).map((word) => word.replace(/s$/, ''));
  return singulars.sort().join();
});

/** The one name that differs only by a slip: naming style, word order, a plural, or one letter or swap. */
export function nearMissOf(written: string, tools: readonly Choice[]): string | undefined {
  const isNear = (name: string): boolean =>
    Math.abs(name.length - written.length) <= 3 &&
    (isOneSlipApart(written, name) || shapeOf(name) === shapeOf(written));
  const near = unique(tools.map(({ name }) => name).filter(isNear));
  // The name goes into a string or a sentence as it is.
  return near.length === 1 ? near.find((name) => /^[\w.-]+$/.test(name)) : undefined;
}

function isOneSlipApart(a: string, b: string): boolean {
  let same = 0;
  while (same < a.length && a[same] === b[same]) same++;
  // The first letter tells "get" from "set".
  if (same === 0) return false;
  const [x, y] = [a.slice(same), b.slice(same)];
  return (
    x.slice(1) === y || x === y.slice(1) || x.slice(1) === y.slice(1) || x === y.charAt(1) + y.charAt(0) + y.slice(2)
  );
}
