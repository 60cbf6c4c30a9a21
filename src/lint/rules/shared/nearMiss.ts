import { wordsOf } from './words';

/** The one name that differs only by a slip: naming style, word order, a plural, or one letter or swap. */
export function nearMissOf(written: string, names: readonly string[]): string | undefined {
  const shapeOf = (name: string): string =>
    wordsOf(name)
      .map((word) => word.replace(/s$/, ''))
      .sort()
      .join();
  const shape = shapeOf(written);
  const near = names.filter(
    (name) => Math.abs(name.length - written.length) <= 3 && (isOneSlipApart(written, name) || shapeOf(name) === shape),
  );
  // The name goes into a string or a sentence as it is.
  return new Set(near).size === 1 ? near.find((name) => /^[\w.-]+$/.test(name)) : undefined;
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
