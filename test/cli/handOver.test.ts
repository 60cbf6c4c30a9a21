import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { installedAgents, startOf } from '../../src/features/handover';
import { findProgram } from '../../src/files/programs';
import { CLI, prose, Scratch } from '../support/workspace';

const REPORTS = 'console.log(JSON.stringify({ args: process.argv.slice(2), cwd: process.cwd() }));';

/** A project whose PATH has only git and these stand-ins. */
function projectWith(programs: Record<string, string>): Scratch {
  const project = new Scratch({ 'CLAUDE.md': `# WORKSPACE_WORD\n\n${prose(40)}\n` }).commit();
  project.write({ '~/bin/git': { link: findProgram(project.host, 'git')! } });
  project.env.PATH = project.path('~/bin');
  for (const [name, script] of Object.entries(programs)) install(project, `~/bin/${name}`, script);
  return project;
}

function install(project: Scratch, name: string, script: string): void {
  fs.chmodSync(project.write({ [name]: `#!${process.execPath}\n${script}\n` }).path(name), 0o755);
}

describe('handing a job to an installed agent', () => {
  it('finds programs, and not folders, plain files or dead links', () => {
    const project = projectWith({ claude: '', 'cursor-agent': '' });
    project.write({ '~/bin/codex/file': '', '~/bin/gemini': '', '~/bin/copilot': { link: 'gone' } });
    assert.deepEqual(
      installedAgents(project.host).map(({ id }) => id),
      ['claude-code', 'cursor'],
    );
  });

  it('keeps the lines of a prompt, and lets nothing in it attach a file or run a command', () => {
    const { host } = projectWith({ claude: '', gemini: '' });
    assert.deepEqual(startOf('gemini', host, 'Run node@22.\n\nStop.').args, ['-i', 'Run node@22.\n\nStop.']);
    assert.deepEqual(startOf('claude-code', host, '@a.md\n@b.md').args, ['Task: \\@a.md\n\\@b.md']);
    for (const prompt of ['/clear', '!ls', '--help'])
      assert.deepEqual(startOf('claude-code', host, `\n${prompt}`).args, [`Task: ${prompt}`]);
  });

  it("starts the agent in the folder with only the prompt, and ends with the agent's status", async () => {
    const project = projectWith({ claude: `${REPORTS} process.exitCode = 7;` });
    const { status, stdout } = await project.cli('slim', '--with', 'claude-code');
    const { args, cwd } = JSON.parse(stdout);
    assert.deepEqual([status, cwd, args.length], [7, project.dir, 1]);
    assert.match(args[0], /\n.*audit --base/);
    assert.doesNotMatch(args[0], /WORKSPACE_WORD/);
  });

  it('names what the figures of the job leave out', async () => {
    const project = projectWith({}).write({ '.mcp.json': { mcpServers: { parcels: { command: 'parcels' } } } });
    assert.match((await project.commit().cli('slim')).stdout, /Not measured, and in none of these figures: parcels/);
  });

  it('does not start a program that the workspace supplies', async () => {
    const project = projectWith({});
    for (const name of ['claude', 'tools/claude']) install(project, name, REPORTS);
    project.env.PATH = `.::tools:${project.env.PATH}`;
    const { status, stdout, stderr } = await project.cli('slim', '--with', 'claude-code');
    assert.deepEqual([status, stdout], [2, '']);
    assert.match(stderr, /Claude Code is not installed: "claude" is not on PATH; print the job/);
  });

  it('says why an agent cannot be started, and which can', async () => {
    const project = projectWith({ codex: '' });
    const causes = { nobody: 'unknown agent "nobody"', 'vscode-chat': 'has no command line', gemini: 'not on PATH' };
    for (const [id, cause] of Object.entries(causes))
      assert.throws(() => startOf(id, project.host, 'Go.'), {
        name: 'InputError',
        message: new RegExp(`${cause}; choose an installed agent \\(codex\\)`),
      });
    project.write({ '~/bin/codex': '#!/no/such/interpreter\n' });
    const { status, stderr } = await project.cli('slim', '--with', 'codex');
    assert.equal(status, 2);
    assert.match(stderr, /bin\/codex cannot be started/);
  });

  it('outlives Ctrl+C, and passes on a request to end', async () => {
    const project = projectWith({ claude: `console.log('ready'); process.stdin.resume();` });
    const slim = spawn(process.execPath, [CLI, 'slim', '--with', 'claude-code'], {
      cwd: project.dir,
      env: project.host.env,
    });
    await once(slim.stdout, 'data');
    slim.kill('SIGINT');
    slim.kill('SIGTERM');
    assert.deepEqual(await once(slim, 'exit'), [143, null]);
  });

  it('names this very program in words that a shell can run', () => {
    const project = projectWith({ 'context-rent': 'console.log("another program");' });
    const script = project.write({ "~/it's here/cli.js": { link: CLI } }).path("~/it's here/cli.js");
    const run = (program: string, ...args: string[]): string =>
      execFileSync(program, args, { cwd: project.dir, env: project.host.env, encoding: 'utf8' });
    const command = (): string => /run: (.*) audit --base/.exec(run(process.execPath, script, 'slim'))![1]!;
    assert.match(run('/bin/sh', '-c', `${command()} --version`), /^\d+\.\d+\.\d+/);
    fs.rmSync(project.path('~/bin/context-rent'));
    project.write({ '~/bin/context-rent': { link: CLI } });
    assert.equal(command(), 'context-rent');
  });
});
