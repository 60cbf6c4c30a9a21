import type { Candidate } from './catalog';
import type { EvalCase, Expected } from './cases';

const NO_TOOL = /^(no[ _-]tool|none)$/i;

/** What a case expects of one catalog. */
export interface Expectation {
  readonly written: Expected;
  readonly names: readonly string[];
  readonly allowsNoTool: boolean;
  /** The right answers, each with the user's name for it. */
  readonly right: ReadonlyMap<Candidate, string>;
  readonly lost: boolean;
}

/** The catalog tells the side of a consolidation: `before` holds while all of its tools are still there. */
export function expectationOf({ expected }: EvalCase, catalog: readonly Candidate[]): Expectation {
  if (expected === null || typeof expected === 'string' || !('before' in expected)) return resolve(expected, catalog);
  const [before, after] = [resolve(expected.before, catalog), resolve(expected.after, catalog)];
  const isIntact = before.names.length > 0 && before.names.every((name) => named(name, catalog).length > 0);
  return isIntact || (after.lost && !before.lost) ? before : after;
}

function resolve(written: Expected, catalog: readonly Candidate[]): Expectation {
  const all = [written ?? []].flat();
  const names = all.filter((name) => !NO_TOOL.test(name.trim()) || named(name, catalog).length > 0);
  const allowsNoTool = names.length === 0 || names.length < all.length;
  const right = new Map(names.flatMap((name) => named(name, catalog).map((candidate) => [candidate, name] as const)));
  return { written, names, allowsNoTool, right, lost: !allowsNoTool && right.size === 0 };
}

function named(name: string, catalog: readonly Candidate[]): Candidate[] {
  const exact = catalog.filter(({ spellings }) => spellings.includes(name));
  return exact.length > 0 ? exact : catalog.filter(({ tool }) => tool.name === name);
}
