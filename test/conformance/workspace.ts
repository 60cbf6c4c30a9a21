import { execFileSync } from 'node:child_process';
import { mkdirSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { sha256 } from '../../src/base/hash';
import { isInside } from '../../src/files/paths';
import { commandOf, type Package } from './install';
import { SYSTEM_PATH } from './isolation';

/**
 * A project and a home folder, as plain data. Each piece of user content carries a marker word, `MARK_name`.
 * Paths are relative to the project, or start with `~/` or `/etc/`. Texts and variables may hold `%PROJECT%`, `%HOME%`,
 * `%FIXTURE_SERVER%`, and `%NAME%` for each of `packages`. A path may hold `%PROJECT_SLUG%`, the project's path with dashes.
 */
export interface Workspace {
  readonly name: string;
  readonly model: string;
  /** The client starts with this profile, which names the model. */
  readonly profile?: string;
  /** Set on a generated workspace. */
  readonly seed?: number;
  readonly files?: Readonly<Record<string, string | { readonly base64: string }>>;
  /** Symbolic links, each with its target as it is stored. */
  readonly links?: Readonly<Record<string, string>>;
  /** The project lies below the home folder, not beside it. */
  readonly underHome?: boolean;
  /** A clean repository with five commits. */
  readonly git?: boolean;
  /**
   * A linked worktree of that repository, such as `../feat`, in which the client starts. It holds the committed files,
   * and then those whose paths are inside it.
   */
  readonly worktree?: string;
  /** Where the client starts, if not at the top of the project or worktree. */
  readonly start?: string;
  /** The model hands the prompt to this subagent, whose first request is the one that is compared. */
  readonly subagent?: string;
  /** The subagent's model, if it has its own. */
  readonly subagentModel?: string;
  readonly env?: Readonly<Record<string, string>>;
  /** Set when MCP servers must connect before the prompt is typed. */
  readonly hasServers?: boolean;
  /** Packages from npm, by the placeholder that stands for their command. */
  readonly packages?: Readonly<Record<string, Package>>;
}

/** A workspace on disk. */
export interface Site {
  readonly scratch: string;
  readonly home: string;
  readonly project: string;
  /** The worktree if there is one, else the project. */
  readonly checkout: string;
  readonly cwd: string;
  /** The whole environment, before a driver adds to it. */
  readonly env: Readonly<Record<string, string>>;
}

export const FIXTURE_SERVER = fileURLToPath(new URL('../support/mcp/fixtureServer.mjs', import.meta.url));
const COMMITS = [
  'Start the project',
  'Add the order list and its tests',
  'Fix rounding in the invoice total',
  'Update the dependencies',
  'Describe the release steps in the README',
];

export function hashOf(workspace: Workspace): string {
  return sha256(JSON.stringify({ ...workspace, name: undefined })).slice(0, 16);
}

/** Without `history` a repository has no commits, which is quicker and enough where no client runs. */
export async function withSite<T>(workspace: Workspace, use: (site: Site) => Promise<T>, history = true): Promise<T> {
  const scratch = claimFolder();
  try {
    return await use(write(workspace, scratch, history));
  } finally {
    rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** Paths are part of a request. Three digits always cost the same, which a random name does not. */
function claimFolder(): string {
  for (let number = 100; number < 1000; number++) {
    const folder = join(realpathSync(tmpdir()), `rent-${number}`);
    try {
      mkdirSync(folder, { mode: 0o700 });
      return folder;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
    }
  }
  throw new Error(`remove the leftover rent-NNN folders from ${tmpdir()}`);
}

function write(workspace: Workspace, scratch: string, history: boolean): Site {
  const [home, system, temporary] = [join(scratch, 'home'), join(scratch, 'system'), join(scratch, 'tmp')];
  const project = join(workspace.underHome ? join(home, 'work') : scratch, 'project');
  const checkout = join(project, workspace.worktree ?? '');
  const cwd = join(checkout, workspace.start ?? '');
  const commands = Object.entries(workspace.packages ?? {}).map(([name, npm]) => [name, commandOf(npm)] as const);
  const values = new Map([['PROJECT', project], ['HOME', home], ['FIXTURE_SERVER', FIXTURE_SERVER], ...commands]);
  const expand = (text: string): string => text.replace(/%(\w+)%/g, (all, name: string) => values.get(name) ?? all);
  const prepare = (written: string): string => {
    const named = written.replace('%PROJECT_SLUG%', project.replace(/[^a-z0-9]/gi, '-'));
    const path = named.startsWith('~/')
      ? join(home, named.slice(2))
      : join(named.startsWith('/') ? system : project, named);
    mkdirSync(dirname(path), { recursive: true });
    return path;
  };
  const isInWorktree = (path: string): boolean => checkout !== project && isInside(checkout, join(project, path));
  const writeFiles = (isWanted: (path: string) => boolean): void => {
    for (const [path, content] of Object.entries(workspace.files ?? {}).filter(([path]) => isWanted(path)))
      writeFileSync(
        prepare(path),
        typeof content === 'string' ? expand(content) : Buffer.from(content.base64, 'base64'),
      );
    for (const [path, target] of Object.entries(workspace.links ?? {}).filter(([path]) => isWanted(path)))
      symlinkSync(expand(target), prepare(path));
  };
  for (const folder of [home, project, temporary]) mkdirSync(folder, { recursive: true });
  writeFiles((path) => !isInWorktree(path));
  const own = Object.entries(workspace.env ?? {}).map(([name, value]) => [name, expand(value)] as const);
  const env = { HOME: home, PATH: SYSTEM_PATH, TMPDIR: temporary, LANG: 'C.UTF-8', SHELL: '/bin/bash' };
  if (workspace.git || workspace.worktree) makeRepository(project, env, history, workspace.worktree);
  writeFiles(isInWorktree);
  mkdirSync(cwd, { recursive: true });
  return {
    scratch,
    home,
    project,
    checkout,
    cwd,
    env: { ...env, CONTEXT_RENT_SYSTEM_ROOT: system, ...Object.fromEntries(own) },
  };
}

function makeRepository(cwd: string, env: Site['env'], history: boolean, worktree?: string): void {
  const date = '2026-01-01T00:00:00Z';
  const options = { cwd, env: { ...env, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date, GIT_CONFIG_NOSYSTEM: '1' } };
  const git = (...args: string[]): unknown => execFileSync('git', args, { ...options, stdio: 'pipe' });
  git('init', '--initial-branch=main', '--template=');
  if (!history && !worktree) return;
  git('config', 'user.name', 'Developer');
  git('config', 'user.email', 'developer@example.com');
  git('add', '--all');
  for (const subject of COMMITS) git('commit', '--allow-empty', '--message', subject);
  if (worktree) git('worktree', 'add', '-b', 'feature', worktree);
}
