import picomatch from 'picomatch';
import type { Analysis } from '../../../analysis/analysis';
import { unique } from '../../../base/collections';
import { memoByKey, memoByObject } from '../../../base/memo';
import { limitedMatcher } from '../../../files/matcher';
import { restricted } from '../../../files/overlay';
import { relativeSlashed } from '../../../files/paths';
import { walk } from '../../../files/walk';

const NOT_OWN = /(^|\/)(\.?venv|vendor|dist|target|\.next|__pycache__)$/;
const CODE = /\.([cm]?[jt]sx?|py|go|rs|rb|php|java|kt|swift|cs|razor|c|cc|cpp|h|dart|exs?|lua|scala|vue|svelte|sh)$/;
const RUNS_TESTS = /\b((npm|pnpm|yarn|bun|make|just|cargo|go|dotnet|mvn|gradlew?|artisan)( run)? test|pytest( |$|`))/m;

const endings = (list: string): string[] => list.split(' ').map((ending) => `**/*.${ending}`);
const MARKUP = endings('tsx jsx vue svelte astro razor cshtml html erb blade.php css scss');

const END_TO_END = /\b(e2e|end to end|playwright|cypress)\b/i;
const END_TO_END_FILES = ['e2e', 'cypress', 'playwright', 'tests'].map((folder) => `**/${folder}/**`);
const TESTS = /\b(tests?|testing|pytest|jest|vitest|rspec|mocking)\b/i;
const TEST_FILES = [
  ...['test', 'tests', '__tests__', 'spec', 'e2e', '*.Tests'].map((folder) => `**/${folder}/**`),
  ...['*.test.*', '*.spec.*', '*_test.*', 'test_*.py'].map((name) => `**/${name}`),
];

/** The words that name a kind of file, and where such files are. */
const KINDS: readonly (readonly [RegExp, readonly string[]])[] = [
  [/\b(migrations|(db|database|schema) migration|alembic)\b/i, ['**/migrations/**', '**/migrate/**', '**/alembic/**']],
  [/\b(docker(files?)?)\b/i, ['**/Dockerfile*', '**/docker-compose*', '**/compose.y*ml', '**/.dockerignore']],
  [/\b(github (actions|workflows)|ci ?\/?cd)\b/i, ['.github/workflows/**', '.github/actions/**']],
  [/\bcursor rules$/i, ['.cursor/rules/**']],
  [/\bterraform\b/i, endings('tf tfvars')],
  [/\b(storybook)\b/i, endings('stories.*')],
  [/\b(a11y|accessibility|css|styling|tailwind(css)?)\b/i, MARKUP],
  [/\breact\b/i, endings('tsx jsx')],
  [/\bvue\b/i, endings('vue')],
  [/\bsvelte\b/i, endings('svelte')],
  [/\bblazor\b/i, endings('razor razor.cs')],
  [/\btypescript\b/i, endings('ts tsx')],
  [/\bpython\b/i, endings('py')],
  [/\bgolang\b|^go$/i, endings('go')],
  [/\brust\b/i, endings('rs')],
  [/\bruby\b/i, endings('rb')],
  [/\bphp\b/i, endings('php')],
  [/\bjava\b/i, endings('java')],
  [/\bkotlin\b/i, endings('kt kts')],
  [/\bswift(ui)?\b/i, endings('swift')],
  [/\bcsharp\b|\bc#/i, endings('cs')],
  [/\b(dart|flutter)\b/i, endings('dart')],
  [/\b(shell|bash) script/i, endings('sh')],
  [/\bpowershell script/i, endings('ps1 psm1')],
  [/^markdown$/i, endings('md')],
];

/** The project's own files below a folder, relative to it. */
export const filesBelow = memoByObject(({ place: { tree } }: Analysis) =>
  memoByKey((base) => {
    const own = restricted(tree, (path) => !NOT_OWN.test(relativeSlashed(base, path)));
    return walk(own, base, () => true).files.map((path) => relativeSlashed(base, path));
  }),
);

function matching(files: readonly string[], patterns: readonly string[]): string[] {
  const matches = limitedMatcher(
    patterns,
    () => picomatch([...patterns], { dot: true }),
    () => undefined,
  );
  return files.filter((file) => matches(file));
}

/** A rule for that much of the code holds the conventions of most tasks. Tests are not counted. */
export function isMostOfTheCode(files: readonly string[], patterns: readonly string[], share = 0.5): boolean {
  const tests = new Set(matching(files, TEST_FILES));
  const code = files.filter((file) => CODE.test(file) && !tests.has(file));
  const matched = matching(code, patterns).length;
  return matched > 1 && matched > share * code.length;
}

/**
 * The patterns for the kind of file that a rule's name or title mentions. Absent when it mentions none, and empty when
 * that kind is no scope for it.
 */
export function patternsOfKind(
  files: readonly string[],
  name: string,
  title: string,
  text: string,
): string[] | undefined {
  // "Python and deployment" is about more than its files.
  const topics = [name, title].filter((topic) => !/\band\b|[&,+]/i.test(topic));
  const mentions = (words: RegExp): boolean => topics.some((topic) => words.test(topic));
  const isAboutTests = mentions(TESTS) || mentions(END_TO_END);
  // How to run the tests is needed after any change.
  if (isAboutTests && !mentions(END_TO_END) && RUNS_TESTS.test(text)) return [];
  const named = mentions(END_TO_END) ? [...END_TO_END_FILES, '**/*.spec.*', '**/*.cy.*'] : isAboutTests ? TEST_FILES : KINDS.flatMap(([words, patterns]) => (mentions(words) ? patterns : []));
  if (named.length === 0) return undefined;
  const covered = new Set<string>();
  const patterns = unique(named).filter((pattern) => {
    const before = covered.size;
    for (const file of matching(files, [pattern])) covered.add(file);
    return covered.size > before;
  });
  return patterns.length > 0 && isMostOfTheCode(files, patterns) ? [] : patterns;
}
