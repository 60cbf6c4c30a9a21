// Runs the Action on the existing build in dist.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { headOf, readYaml, runAction, shallowClone, TOKEN } from '../support/action';
import { prose, Scratch } from '../support/workspace';

const RULE = 'Never ship a parcel without its customs form.';
const KEPT = '# Parcels\n\nWeigh each crate twice.\n';
const NONE = '0'.repeat(40);
const ceiling = (tokens: number) => `version: 1\nceilings:\n  codex: { tokens: ${tokens}, reason: Small }\n`;
const push = (before: string, branch = 'main', forced = false) => ({
  before,
  forced,
  ref: `refs/heads/${branch}`,
  repository: { default_branch: 'main' },
});

/** The branch `topic` deletes a rule, while `main` gains one. */
function diverged() {
  const origin = new Scratch({ 'AGENTS.md': `${KEPT}\n${RULE}\n` }).commit();
  const start = headOf(origin);
  origin.git('checkout', '-b', 'topic');
  const topic = headOf(origin.write({ 'AGENTS.md': KEPT }).commit().commit());
  origin.git('checkout', 'main');
  const main = headOf(origin.write({ 'CLAUDE.md': 'Label every pallet.\n' }).commit());
  return { origin, start, topic, main };
}

function assertCompared({ status, summary, log }: Awaited<ReturnType<typeof runAction>>, base: string) {
  assert.equal(status, 0, log);
  assert.match(summary, new RegExp(`### Context Rent: .*${base.slice(0, 7)}`));
  assert.match(summary, /### Lost[^]*customs form[^]*does not fail this job/);
  assert.doesNotMatch(summary, /pallet/);
}

describe('the GitHub Action', () => {
  it("compares a fork's pull request with what it was merged into, and fetches only that", async () => {
    const { origin, start, topic, main } = diverged();
    origin.git('checkout', '--detach');
    origin.git('merge', topic);
    origin.git('update-ref', 'refs/pull/1/merge', 'HEAD');
    origin.git('branch', '-D', 'topic');
    const clone = shallowClone(origin);
    const result = await runAction(clone, { pull_request: { head: { sha: topic }, base: { sha: start } } });
    assertCompared(result, main);
    assert.match(result.summary, /the check passed[^]*No ceiling is set/);
    assert.deepEqual(result.outputs, { found: 'true', '': undefined });
    assert.throws(() => clone.git('cat-file', '-e', start));
    assert.equal(clone.git('status', '--porcelain', '--ignored'), '');
  });

  it('compares a branch with where it started', async () => {
    const { origin, start, topic, main } = diverged();
    const events = [
      { pull_request: { head: { sha: topic }, base: { sha: main } } },
      { merge_group: { base_sha: start } },
      push(start, 'topic'),
      push(NONE, 'topic'),
      push('1'.repeat(40), 'topic', true),
    ];
    for (const event of events) assertCompared(await runAction(shallowClone(origin, topic), event), start);
  });

  it('leaves a full clone whole', async () => {
    const { origin, start, topic } = diverged();
    const clone = shallowClone(origin, topic);
    clone.git('fetch', '--unshallow', 'origin', topic);
    assertCompared(await runAction(clone, push(NONE, 'topic')), start);
    assert.equal(clone.git('rev-parse', '--is-shallow-repository'), 'false\n');
  });

  it('shows the report on a first push and on a schedule', async () => {
    const clone = shallowClone(new Scratch({ 'AGENTS.md': KEPT }).commit());
    for (const event of [push(NONE), { schedule: '0 0 * * *' }]) {
      const { status, summary, log } = await runAction(clone, event);
      assert.equal(status, 0, log);
      assert.match(summary, /no earlier commit[^]*AGENTS\.md/);
    }
  });

  it('fails above a ceiling, and still writes the summary and the SARIF', async () => {
    const origin = new Scratch({ 'my app/AGENTS.md': KEPT, 'my app/context-rent.yaml': ceiling(100) }).commit();
    const before = headOf(origin);
    origin.write({ 'my app/AGENTS.md': prose(40), 'my app/.agents/skills/a/SKILL.md': '---\nname: a\n---\n' }).commit();
    const clone = shallowClone(origin);
    const inputs = { directory: 'my app', client: 'codex', sarif: 'true' };
    const { status, summary, log, outputs } = await runAction(clone, push(before), inputs);
    assert.equal(status, 1);
    assert.match(log, /^::error::Failed: codex is \d+ above its ceiling/m);
    assert.match(summary, /the check failed[^]*### Context Rent: [^]*## Audit/);
    assert.match(fs.readFileSync(outputs.sarif, 'utf8'), /"uri": "my%20app\/.agents\/skills\/a\/SKILL.md"/);
    assert.equal(outputs.root, clone.dir);
  });

  it('fails when a ceiling is raised without a new reason', async () => {
    const origin = new Scratch({ 'AGENTS.md': KEPT, 'context-rent.yaml': ceiling(100) }).commit();
    origin.git('checkout', '-b', 'topic');
    const clone = shallowClone(origin.write({ 'context-rent.yaml': ceiling(900) }).commit());
    const { status, summary } = await runAction(clone, {}, { base: 'origin/main' });
    assert.equal(status, 1);
    assert.match(summary, /raised from 100 to 900 without a new reason/);
  });

  it('fails on the audit when asked to, until the loss has a reason', async () => {
    const { origin, start, topic } = diverged();
    const clone = shallowClone(origin, topic).write({ 'why.yaml': 'AGENTS.md: We ship only at home.\n' });
    assert.match((await runAction(clone, push(start), { 'fail-on-audit': 'true' })).log, /::error::The audit failed/);
    assert.equal((await runAction(clone, push(start), { 'fail-on-audit': 'true', reasons: 'why.yaml' })).status, 0);
  });

  it('names a wrong input, in the summary too', async () => {
    const clone = shallowClone(new Scratch({ 'AGENTS.md': KEPT }).commit());
    for (const [inputs, message] of [
      [{ base: 'gone' }, /gone cannot be fetched[^]*the check passed/],
      [{ sarif: 'yes' }, /sarif must be true or false/],
      [{ client: 'nobody' }, /check: .*nobody/],
      [{ directory: 'nowhere' }, /nowhere has no commit/],
    ] as const) {
      const { status, summary } = await runAction(clone, {}, inputs);
      assert.equal(status, 1);
      assert.match(summary, message);
    }
  });

  it("fetches with the job's token where the checkout kept no credentials", async () => {
    const { origin, start, topic } = diverged();
    const clone = shallowClone(origin, topic);
    const server = http.createServer(async (request, response) => {
      if (request.headers.authorization !== `Basic ${btoa(`x-access-token:${TOKEN}`)}`)
        return response.writeHead(401).end();
      const isListing = request.method === 'GET';
      const args = ['upload-pack', '--stateless-rpc', ...(isListing ? ['--advertise-refs'] : []), origin.dir];
      const env = { ...origin.host.env, GIT_PROTOCOL: 'version=2' };
      response.setHeader('content-type', `application/x-git-upload-pack-${isListing ? 'advertisement' : 'result'}`);
      response.end(execFileSync('git', args, { env, input: await buffer(request) }));
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    try {
      clone.env.GITHUB_SERVER_URL = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
      clone.git('remote', 'set-url', 'origin', `${clone.env.GITHUB_SERVER_URL}/parcels`);
      assertCompared(await runAction(clone, push(start)), start);
    } finally {
      server.close();
    }
  });

  it('puts no expression into a shell, and nor does the release', () => {
    const jobs = [readYaml('action.yml').runs, ...Object.values(readYaml('.github/workflows/release.yml').jobs)];
    for (const { run = '' } of jobs.flatMap(({ steps }) => steps)) assert.doesNotMatch(run, /\$\{\{/);
  });
});
