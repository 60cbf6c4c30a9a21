import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { pathToFileURL } from 'node:url';
import { npmSettings, provide } from '../support/install';
import { prose, ROOT, Scratch } from '../support/workspace';

describe('the pre-commit hook from a git URL', () => {
  it('lets a commit through, and stops one that is above the ceiling', () => {
    const scratch = new Scratch({
      'AGENTS.md': prose(1),
      'context-rent.yaml': 'version: 1\nceilings:\n  codex: { tokens: 100, reason: Small }\n',
    }).commit();
    const rev = scratch.git('-C', ROOT, 'rev-parse', 'HEAD').trim();
    // Otherwise pre-commit may download a Node of its own.
    const hooks = [{ id: 'context-rent', language_version: 'system' }];
    scratch.write({ '.pre-commit-config.yaml': { repos: [{ repo: pathToFileURL(ROOT).href, rev, hooks }] } });
    const env = { ...scratch.host.env, ...npmSettings() };
    execFileSync(provide('pre-commit'), ['install', '--install-hooks'], { cwd: scratch.dir, env, encoding: 'utf8' });

    scratch.write({ 'AGENTS.md': prose(2) }).commit();
    assert.throws(() => scratch.write({ 'AGENTS.md': prose(40) }).commit(), /codex is \d+ above its ceiling of 100/);
  }).timeout(900_000);
});
