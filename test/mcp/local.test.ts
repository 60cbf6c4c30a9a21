import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { measureServer } from '../../src/mcp/measure';
import { listProcesses } from '../../src/mcp/processTable';
import { definitionOf, local, scratchFolder, supportFile } from '../support/mcp/servers';

describe('measuring a local MCP server', () => {
  const at = scratchFolder();
  const node = (file, args, env = {}, rest = {}) =>
    definitionOf(local(process.execPath, [supportFile(file), ...args], { cwd: at(), env }), rest);
  const awkward = (...args) => node('awkwardServer.mjs', args);
  const fixture = (catalog, rest = {}) => {
    fs.writeFileSync(at('catalog.json'), JSON.stringify(catalog));
    return node('fixtureServer.mjs', ['catalog.json', 'marker'], {}, rest);
  };
  const measure = (server, options = {}) => measureServer(server, { timeoutMs: 30_000, ...options });
  const names = ({ catalog, failure }) => catalog?.tools.map(({ name }) => name) ?? failure;
  const until = async (holds) => {
    while (!holds()) await sleep(25, undefined, { ref: false });
  };
  const survivors = () => {
    const started = JSON.parse(fs.readFileSync(at('pids'), 'utf8'));
    return listProcesses().filter(({ pid }) => started.includes(pid));
  };

  for (const legacy of ['serve', 'reject']) {
    it(`lists an SDK server set to ${legacy} the old handshake`, async () => {
      const result = await measure(node('sdkServer.mjs', [legacy]));
      assert.deepEqual(names(result), ['list_notes']);
      assert.equal(result.catalog.instructions, 'Keeps notes.');
      assert.deepEqual(result.catalog.prompts, [{ name: 'tidy', description: 'Tidies the notes.' }]);
    });
  }

  for (const habit of ['silent-at-discover', 'exit-at-discover', 'noise', 'broken-prompts']) {
    it(`copes with ${habit}`, async () => assert.deepEqual(names(await measure(awkward(habit))), ['echo']));
  }

  it('follows pages, and starts a slow server once', async () => {
    const tools = Array.from({ length: 101 }, (_, index) => ({ name: `t${index}` }));
    assert.equal((await measure(fixture({ tools, pageSize: 50, delayMs: 500 }))).catalog.tools.length, 101);
    assert.match(fs.readFileSync(at('marker'), 'utf8'), /^\d+\n$/);
  });

  it('stops at a cursor that never advances', async () => {
    const { catalog } = await measure(awkward('stuck'));
    assert.equal(catalog.tools.length, 8);
    assert.match(catalog.notes.join(), /repeated a cursor/);
  });

  it('keeps a catalog with invalid schemas in either era', async () => {
    assert.deepEqual(names(await measure(fixture([{ name: 'a', inputSchema: 7 }, null, { name: 'b' }]))), ['a', 'b']);
    assert.deepEqual(names(await measure(awkward('new-era'))), ['t0', 'odd']);
  });

  for (const [args, reason] of [
    [['endless'], /more than 1,000 pages/],
    [['teeming'], /more than 10,000 tools/],
    [['flood', 'x'], /more than 32 MiB/],
    [['flood', '{\n'], /floods its output/],
  ]) {
    it(`refuses ${JSON.stringify(args)}`, async () => assert.match((await measure(awkward(...args))).failure, reason));
  }

  it('passes exactly the environment, folder and arguments', async () => {
    const args = ['a b', '"c"', 'd&e', '', 'C:\\Program Files\\'];
    const inheritedEnv = { A: 'old', B: 'kept' };
    const { catalog } = await measure(node('awkwardServer.mjs', ['plain', ...args], { A: 'new' }, { inheritedEnv }));
    const seen = JSON.parse(catalog.tools[0].description);
    delete seen.env.__CF_USER_TEXT_ENCODING; // macOS adds it inside the process.
    assert.deepEqual(seen, { env: { A: 'new', B: 'kept' }, cwd: at(), args });
  });

  it('starts a command from a folder with spaces, by path or through the configured PATH', async () => {
    fs.symlinkSync(process.execPath, at('my node'));
    for (const command of [at('my node'), 'my node']) {
      const launch = local(command, [supportFile('awkwardServer.mjs'), 'plain'], { env: { PATH: at() } });
      assert.deepEqual(names(await measure(definitionOf(launch))), ['echo']);
    }
  });

  it('starts nothing while a variable has no value', async () => {
    assert.deepEqual(await measure(fixture([], { unresolved: ['${KEY}'] })), { failure: 'No value for ${KEY}' });
    assert.equal(fs.existsSync(at('marker')), false);
  });

  it('says what was not found', async () => {
    const missing = definitionOf(local('absent', [], { env: { PATH: at() } }));
    assert.equal((await measure(missing)).failure, `Command not found: absent. PATH searched: ${at()}`);
    assert.match((await measure(definitionOf(local('x', [], { cwd: at('gone') })))).failure, /working folder/);
    assert.ok((await measure(definitionOf(local('a\0b')))).failure);
  });

  it('reports a crash without its secrets, and ends the orphans', async () => {
    const { failure } = await measure(node('awkwardServer.mjs', ['children,crash'], { API_KEY: 'swordfish' }));
    assert.equal(failure, 'The server exited with code 3. It wrote: Bad key ‹hidden›');
    assert.deepEqual(survivors(), []);
  });

  it('leads with the error that ended the server', async () => {
    assert.match((await measure(node('absent.mjs', []))).failure, /^Error: Cannot find module .*\. The server exited/);
    const script = 'console.error("Starting\\nTEAM is required\\nBye"); process.exit(2)';
    const { failure } = await measure(definitionOf(local(process.execPath, ['-e', script])));
    assert.equal(failure, 'TEAM is required. The server exited with code 2. It wrote: Starting Bye');
  });

  it('takes null instructions only where the client does', async () => {
    const server = awkward('null-instructions');
    assert.deepEqual(names(await measure({ ...server, allowsNullInstructions: true })), ['echo']);
    assert.match(
      (await measure(server)).failure,
      /^The server's answer is not valid MCP, because "instructions" is null/,
    );
  });

  it('ends the tree on finishing', async () => {
    assert.deepEqual(names(await measure(awkward('children'))), ['echo']);
    assert.deepEqual(survivors(), []);
  });

  it('ends the tree on time-out', async () => {
    assert.equal((await measure(awkward('children,hang'), { timeoutMs: 3000 })).failure, 'No answer within 3 s');
    assert.deepEqual(survivors(), []);
  });

  it('ends the tree on cancel, and throws the reason', async () => {
    const controller = new AbortController();
    const pending = measure(awkward('children,hang'), { signal: controller.signal });
    await until(() => fs.existsSync(at('pids')));
    controller.abort('enough');
    await assert.rejects(pending, (reason) => reason === 'enough');
    assert.deepEqual(survivors(), []);
  });

  it('works in a worker', async () => {
    const worker = new Worker(supportFile('measureInWorker.mjs'), { workerData: awkward('plain'), execArgv: [] });
    assert.deepEqual(names((await once(worker, 'message'))[0]), ['echo']);
  });

  it('ends the tree when its worker is terminated', async () => {
    const workerData = awkward('children,hang');
    const worker = new Worker(supportFile('measureInWorker.mjs'), { workerData, execArgv: [] });
    await until(() => fs.existsSync(at('pids')));
    assert.equal(survivors().length, 3);
    await sleep(1000);
    await worker.terminate();
    await until(() => survivors().length === 0);
  });
});
