import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { writeChanges } from '../../src/files/write';
import { measureServer } from '../../src/mcp/measure';
import { definitionOf, local } from '../support/mcp/servers';
import { ROOT, type Scratch } from '../support/workspace';
import { windowsProject } from './project';

const AWKWARD = path.join(ROOT, 'test/support/mcp/awkwardServer.mjs');
/** Wine's taskkill cannot follow a tree, so there a child that has detached itself is out of reach. */
const IS_WINE = process.env.WINELOADER !== undefined;

function isRunning(pid: number) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

const measure = (project: Scratch, command: string, args: string[], { env = {}, ...options } = {}) =>
  measureServer(definitionOf(local(command, args, { cwd: project.dir, env }), { inheritedEnv: project.host.env }), {
    timeoutMs: 60_000,
    ...options,
  });

async function assertTreeEnds(project: Scratch) {
  const [server, child, detached] = JSON.parse(project.read('pids'));
  if (IS_WINE) process.kill(detached);
  for (let tries = 0; tries < 200 && [server, child, detached].some(isRunning); tries++) await sleep(50);
  assert.deepEqual([server, child, detached].filter(isRunning), []);
}

describe('processes on Windows', () => {
  it('ends a server and its children on finishing', async () => {
    const project = windowsProject();
    assert.equal((await measure(project, 'node', [AWKWARD, 'children'])).catalog?.tools.length, 1);
    await assertTreeEnds(project);
  });

  it('ends them on cancel', async () => {
    const [project, controller] = [windowsProject(), new AbortController()];
    const pending = measure(project, 'node', [AWKWARD, 'children,hang'], { signal: controller.signal });
    while (!project.exists('pids')) await sleep(25);
    controller.abort('enough');
    await assert.rejects(pending, (reason) => reason === 'enough');
    await assertTreeEnds(project);
  });

  it('passes arguments whole, and lets a configured Path replace PATH', async () => {
    const args = ['a b', '"c"', 'd&e', '', 'C:\\Program Files\\', 'é'];
    const options = { env: { Path: 'C:\\tools' } };
    const { catalog } = await measure(windowsProject(), process.execPath, [AWKWARD, 'plain', ...args], options);
    const seen = JSON.parse(catalog!.tools[0]!.description!);
    assert.deepEqual(seen.args, args);
    assert.deepEqual(
      Object.entries(seen.env).filter(([name]) => /^path$/i.test(name)),
      [['Path', 'C:\\tools']],
    );
  });

  it('starts a batch file from a folder with spaces', async () => {
    const project = windowsProject({ 'my tools/serve.cmd': `@node "${AWKWARD}" plain %*\n` });
    const { catalog, failure } = await measure(project, project.path('my tools/serve'), ['a b']);
    assert.equal(failure, undefined);
    assert.deepEqual(JSON.parse(catalog!.tools[0]!.description!).args, ['a b']);
  });

  it('waits for a program that has a file open before replacing it', async () => {
    const project = windowsProject({ a: 'old', other: '' });
    const script = `fs.openSync('a'); console.log('open'); process.stdin.on('data', () => setTimeout(process.exit, 300))`;
    const scanner = spawn(process.execPath, ['-e', script], { cwd: project.dir });
    await once(scanner.stdout, 'data');
    assert.throws(() => fs.renameSync(project.path('other'), project.path('a')), /EPERM/);
    await new Promise((resolve) => scanner.stdin.write('\n', resolve));
    writeChanges([{ path: project.path('a'), before: 'old', after: 'new' }]);
    assert.equal(project.read('a'), 'new');
  });
});
