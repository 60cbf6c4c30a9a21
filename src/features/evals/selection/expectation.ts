import type { Analysis } from '../../../analysis/analysis';
import { selectionFor, type Selection } from '../../merges/calls';
import { catalogOf, workspaceCatalog, type Candidate } from './catalog';
import type { EvalCase, Expected } from './cases';

const NO_TOOL = /^(no[ _-]tool|none)$/i;

/** One right answer. A merged tool is right only with the argument that picks the old tool's job. */
interface Match {
  readonly name: string;
  readonly candidate: Candidate;
  readonly selection?: Selection;
}

/** What a case expects of one catalog. */
export interface Expectation {
  readonly written: Expected;
  readonly names: readonly string[];
  readonly allowsNoTool: boolean;
  /** The right answers, each with the user's name for it. */
  readonly right: ReadonlyMap<Candidate, string>;
  readonly matches: readonly Match[];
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
  const matches = names.flatMap((name) => matchesOf(name, catalog));
  const right = new Map(matches.map(({ candidate, name }) => [candidate, name]));
  return { written, names, allowsNoTool, right, matches, lost: !allowsNoTool && right.size === 0 };
}

/** The tools of that name, or else the one tool that has taken over its job. */
function matchesOf(name: string, catalog: readonly Candidate[]): Match[] {
  const exact = named(name, catalog);
  if (exact.length > 0) return exact.map((it) => ({ name, candidate: it, selection: it.selections?.get(name) }));
  const cut = name.lastIndexOf('/') + 1;
  const successors = catalog.flatMap((candidate) => {
    const { subject, item, tool } = candidate;
    const selection = selectionFor(name.slice(cut), item?.choice?.name ?? tool.name, tool);
    return selection && subject.startsWith(name.slice(0, cut)) ? { name, candidate, selection } : [];
  });
  return successors.length === 1 ? successors : [];
}

function named(name: string, catalog: readonly Candidate[]): Candidate[] {
  const exact = catalog.filter(({ spellings }) => spellings.includes(name));
  return exact.length > 0 ? exact : catalog.filter(({ tool }) => tool.name === name);
}

/** The cases with no expected tool left in the catalog, and the subjects that no case expects. */
export function coverageOf(analysis: Analysis, cases: readonly EvalCase[]): { lost: EvalCase[]; uncovered: string[] } {
  const expectations = cases.map((one) => expectationOf(one, catalogOf(analysis, one)));
  const covered = new Set(expectations.flatMap(({ right }) => [...right.keys()]));
  return {
    lost: cases.filter((_, index) => expectations[index]?.lost),
    uncovered: workspaceCatalog(analysis).flatMap((candidate) => (covered.has(candidate) ? [] : candidate.subject)),
  };
}
