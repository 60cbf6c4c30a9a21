import assert from 'node:assert/strict';
import { EventEmitter, once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { MessageChannel } from 'node:worker_threads';
import { InputError } from '../../src/base/errors';
import { Queue } from '../../src/editor/queue';
import { connect, remote, threadOf } from '../../src/editor/worker/channel';
import type { Core } from '../../src/editor/worker/figure';
import { CLI, Scratch, skill } from '../support/workspace';

describe("the editor's worker", () => {
  const events = new EventEmitter();
  let scratch: Scratch, thread: ReturnType<typeof threadOf>, core: Core;
  const refresh = () => core.budget.refresh({ folder: scratch.dir, client: 'claude-code' });

  beforeEach(async () => {
    scratch = new Scratch({
      'CLAUDE.md': '# Shop\n',
      '.cursor/rules/web/style.mdc': '---\nalwaysApply: true\n---\nBe brief.\n',
      '.claude/skills/a/SKILL.md': skill('a', 'Helps.'),
    });
    const data = { script: path.join(CLI, '../worker.js'), host: scratch.host, isBackground: false };
    thread = threadOf(data, async ({ method }) => events.emit(method));
    core = remote<Core>(thread.call);
    await refresh();
  });
  afterEach(() => thread.dispose());

  it('gives a figure while the linter is at work', async () => {
    const order: string[] = [];
    await Promise.all([
      core.findings.byFile([]).then(() => order.push('findings')),
      refresh().then(() => order.push('figure')),
    ]);
    assert.deepEqual(order, ['figure', 'findings']);
  });

  it('watches what the figure read', async () => {
    const changed = once(events, 'files');
    scratch.write({ 'CLAUDE.md': '# Another shop\n' });
    await changed;
  });

  it('watches what only the linter read, also after the next figure', async () => {
    // Only the findings look into the files of another agent.
    const name = '.cursor/rules/web/style.mdc';
    assert.equal(await core.budget.concerns([scratch.path(name)]), false);
    await core.findings.byFile([]);
    await refresh();
    const changed = once(events, 'files');
    scratch.write({ [name]: 'Be briefer.\n' });
    await changed;
  });

  it('passes on bad input from the background thread as such', async () => {
    await assert.rejects(core.plan.outcome([]), InputError);
  });
});

describe("the extension host's bundle", () => {
  it('leaves the clients and parsers to the worker, since loading them would block the host', () => {
    assert.ok(fs.statSync(path.join(CLI, '../extension.cjs')).size < 200_000);
  });
});

describe("the worker's channel", () => {
  it("carries a run's progress and its cancellation", async () => {
    const { port1, port2 } = new MessageChannel();
    connect(port1, async ({ args: [run] }: any) => {
      run.report('begun');
      await once(run.signal, 'abort');
      run.signal.throwIfAborted();
    });
    const controller = new AbortController();
    const run = { signal: controller.signal, report: (progress: string) => controller.abort(progress) };
    const call = connect(port2, async () => {}).call({ service: '', method: '', args: [run] });
    await assert.rejects(call, { name: 'AbortError' }).finally(() => port1.close());
    assert.equal(controller.signal.reason, 'begun');
  });
});

describe("the editor's queue", () => {
  it('runs one analysis at a time, and merges those that wait', async () => {
    const events = new EventEmitter();
    const log: string[] = [];
    const refresh = new Queue().merging(async (isStale) => {
      log.push('start');
      if (events.emit('begun')) await once(events, 'go');
      log.push(isStale() ? 'stale' : 'fresh');
    });
    const first = refresh();
    await once(events, 'begun');
    const later = [refresh(), refresh()];
    await new Promise(setImmediate);
    events.emit('go');
    await Promise.all([first, ...later]);
    assert.deepEqual(log, ['start', 'stale', 'start', 'fresh']);
  });
});
