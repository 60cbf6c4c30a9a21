import { join, posix } from 'node:path';
import ignore from 'ignore';
import { readIfPossible, type FileTree } from '../../files/tree';
import { HOSTILE_PATTERN, limitedMatcher } from '../../files/matcher';

/** The ignore files of the working folder and below. Those of its parents play no part, even in a repository. */
export class IgnoreRules {
  private constructor(
    private readonly tree: FileTree,
    private readonly cwd: string,
    private readonly git: readonly string[] | undefined,
    private readonly own: readonly string[],
    private readonly matches = matcherOf([...(git ?? []), ...own]),
  ) {}

  /** `ownFiles` come after git's, and so overrule them. */
  static of(tree: FileTree, cwd: string, usesGit: boolean, ownFiles: readonly string[]): IgnoreRules {
    const patternsOf = (name: string): string[] => readPatterns(tree, join(cwd, name));
    const git = usesGit ? ['.git/info/exclude', '.gitignore'].flatMap(patternsOf) : undefined;
    return new IgnoreRules(tree, cwd, git, ownFiles.flatMap(patternsOf));
  }

  /** The rules inside a subfolder, given relative to the working folder. */
  within(folder: string): IgnoreRules {
    const patterns = this.git ? readPatterns(this.tree, join(this.cwd, folder, '.gitignore')) : [];
    if (patterns.length === 0) return this;
    const rebased = patterns.map((pattern) => {
      const sign = pattern.startsWith('!') ? '!' : '';
      const body = pattern.slice(sign.length);
      // Unlike git, Gemini CLI also takes a slash at the end for an anchor.
      return sign + posix.join('/', folder, body.includes('/') ? '' : '**', body);
    });
    return new IgnoreRules(this.tree, this.cwd, [...(this.git ?? []), ...rebased], this.own);
  }

  /** A folder's path ends with a slash. */
  ignores(path: string): boolean {
    return ignore.isPathValid(path) && this.matches(path);
  }
}

function matcherOf(patterns: readonly string[]): (path: string) => boolean {
  const compile = (): ((path: string) => boolean) => {
    const rules = ignore().add(patterns);
    return (path) => rules.ignores(path);
  };
  return limitedMatcher(patterns, compile, () => {
    throw new Error(`in an ignore file, ${HOSTILE_PATTERN}`);
  });
}

/** `build/**` hides the folder itself too, unless an exception could apply inside it. */
function readPatterns(tree: FileTree, path: string): string[] {
  const patterns = (readIfPossible(tree, path)?.text ?? '')
    .split(/[\r\n]+/)
    .map((line) => line.trim())
    .filter((line) => line !== '' && !line.startsWith('#'));
  const exceptions = patterns.filter((pattern) => pattern.startsWith('!')).map((pattern) => pattern.slice(1));
  return patterns.flatMap((pattern) => {
    const folder = /^\/?([^!*?[][^*?[]*\/)\*\*$/.exec(pattern)?.[1];
    return folder && !exceptions.some((exception) => mayReach(exception, folder)) ? [pattern, `/${folder}`] : pattern;
  });
}

function mayReach(exception: string, folder: string): boolean {
  if (!exception.slice(0, -1).includes('/')) return true;
  const path = exception.replace(/^\//, '');
  const fixedPart = path.replace(/[^/]*[*?[].*/, '');
  return `${path}/`.startsWith(folder) || (fixedPart !== path && folder.startsWith(fixedPart));
}
