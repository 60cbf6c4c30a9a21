// Finds the commit that a workflow's event should be compared with, and fetches it into a shallow clone.
import { spawnSync } from 'node:child_process';

export class Checkout {
  constructor(folder) {
    this.folder = folder;
  }

  /** The output, or undefined if git fails. */
  git(args, variables = {}) {
    const env = { ...process.env, GIT_TERMINAL_PROMPT: '0', ...variables };
    // With -C and not `cwd`, since Windows would look for git.exe in the workspace first.
    const run = spawnSync('git', ['-C', this.folder, ...args], { env, encoding: 'utf8' });
    this.complaint = run.error?.message ?? run.stderr.trim();
    return run.status === 0 ? run.stdout.trim() : undefined;
  }

  commit(name) {
    return this.git(['rev-parse', '--verify', '--quiet', '--end-of-options', `${name}^{commit}`]);
  }

  isShallow() {
    return this.git(['rev-parse', '--is-shallow-repository']) === 'true';
  }

  /** Gives the commit of the first name. A full clone gets no depth, which would cut its history off. */
  fetch(depth, ...names) {
    const flags = ['--quiet', '--no-tags', '--no-recurse-submodules', ...(this.isShallow() ? [depth] : [])];
    const args = ['fetch', ...flags, '--', 'origin', ...names];
    if ((this.git(args) ?? this.git(args, jobCredentials())) !== undefined) return this.commit('FETCH_HEAD');
    throw new Error(`${names[0]} cannot be fetched: ${this.complaint}`);
  }

  obtain(name) {
    // actions/checkout makes no branch of origin but the one that it checks out.
    return this.commit(name) ?? this.fetch('--depth=1', name.replace(/^origin\//, ''));
  }

  /** Where HEAD left a branch. The branch's tip would show its later changes as undone by HEAD. */
  forkPoint(branch) {
    const tip = this.obtain(branch);
    const found = () => this.git(['merge-base', tip, 'HEAD']);
    for (const depth of ['--deepen=50', '--deepen=1000', '--unshallow']) {
      if (!found() && this.isShallow()) this.fetch(depth, tip, this.commit('HEAD'));
    }
    return found();
  }

  /** Undefined where there is nothing earlier, as on a repository's first push or a scheduled run. */
  baseOf({ pull_request: pull, merge_group: group, before, forced, ref, repository }) {
    if (pull) {
      // A shallow clone hides the parents from rev-parse. The event's base can be older than the one that was merged.
      const [header] = this.git(['cat-file', 'commit', 'HEAD']).split('\n\n');
      const [first, second] = header.match(/(?<=^parent )\w+/gm) ?? [];
      return second === pull.head.sha ? this.obtain(first) : this.forkPoint(pull.base.sha);
    }
    if (group) return this.obtain(group.base_sha);
    if (!before) return undefined;
    if (!forced && /[^0]/.test(before)) return this.obtain(before);
    const main = repository.default_branch;
    return ref === `refs/heads/${main}` ? undefined : this.forkPoint(`origin/${main}`);
  }
}

/** For a private repository that was checked out with `persist-credentials: false`. */
function jobCredentials() {
  const { GITHUB_SERVER_URL, FETCH_TOKEN } = process.env;
  return {
    GIT_CONFIG_COUNT: '1',
    GIT_CONFIG_KEY_0: `http.${GITHUB_SERVER_URL}/.extraheader`,
    GIT_CONFIG_VALUE_0: `Authorization: Basic ${btoa(`x-access-token:${FETCH_TOKEN}`)}`,
  };
}
