import { posix } from 'node:path';
import type { Random } from '../../../src/base/random';
import type { Workspace } from '../workspace';

export type FileContent = NonNullable<Workspace['files']>[string];

/** A random workspace in the making. Every choice comes from `random`, so a seed always gives the same one. */
export class Draft {
  readonly git: boolean;
  /** The folders from the project's top, `.`, down to where the client starts. */
  readonly chain: readonly string[];
  readonly env: Record<string, string> = {};
  /** Set by `catalog`. Clear it if the client will start none of the servers. */
  hasServers = false;
  private readonly files: Record<string, FileContent> = {};
  private readonly links: Record<string, string> = {};
  private count = 0;

  constructor(readonly random: Random) {
    this.git = random.chance(0.6);
    this.chain = random.pick([['.'], ['.'], ['.', 'packages', 'packages/web'], ['.', 'café app']]);
  }

  /** A word that nothing else in the workspace has, such as `rule7`. */
  unique(kind: string): string {
    return `${kind}${++this.count}`;
  }

  marker(kind: string): string {
    return `MARK_${this.unique(kind)}`;
  }

  /** Each of the values, with this probability. */
  some<T>(values: readonly T[], probability = 0.5): T[] {
    return values.filter(() => this.random.chance(probability));
  }

  /** Between `least` and `most` results of `make`. */
  several<T>(least: number, most: number, make: (index: number) => T): T[] {
    return Array.from({ length: least + this.random.below(most - least + 1) }, (_, index) => make(index));
  }

  has(path: string): boolean {
    return posix.normalize(path) in this.files || posix.normalize(path) in this.links;
  }

  /** The first file or link at a path stays. */
  write(path: string, content: FileContent): void {
    if (!this.has(path)) this.files[posix.normalize(path)] = content;
  }

  /** For a file in UTF-8, which need not exist. */
  append(path: string, text: string): void {
    const before = this.files[posix.normalize(path)] ?? '';
    this.files[posix.normalize(path)] =
      typeof before === 'string'
        ? before + text
        : { base64: Buffer.concat([Buffer.from(before.base64, 'base64'), Buffer.from(text)]).toString('base64') };
  }

  /** `target` is a path of the workspace, like `path`. */
  link(path: string, target: string): void {
    if (!this.has(path)) this.links[posix.normalize(path)] = relativeTo(path, target);
  }

  finish(model: string): Omit<Workspace, 'name'> {
    const { files, links, git, env, hasServers } = this;
    return { model, files, links, git, env, hasServers, start: this.chain.slice(1).at(-1) };
  }
}

/** How the file at `path` refers to `target`. */
export function relativeTo(path: string, target: string): string {
  const placed = (name: string): string =>
    name.startsWith('~/') ? posix.join('/scratch/home', name.slice(2)) : posix.join('/scratch/project', name);
  return posix.relative(posix.dirname(placed(path)), placed(target));
}
