import assert from 'node:assert/strict';
import { execFile, execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { Session } from '../../src/analysis/session';
import { LIMITS } from '../../src/base/limits';
import { allClients } from '../../src/clients/registry';
import { Scan } from '../../src/clients/shared/scan';
import { lint, RULES } from '../../src/lint';
import { CLI, Scratch, server, skill, tool, type Files } from '../support/workspace';

const TEXTS = ['CLAUDE.md', 'AGENTS.md', 'GEMINI.md', '.github/copilot-instructions.md', 'prompt.md'];
const SKILLS = ['.claude/skills/bad/SKILL.md', '.agents/skills/bad/SKILL.md', '.claude/agents/bad.md'];
const CONFIGS = ['.mcp.json', '.claude/settings.json', '.gemini/settings.json', 'opencode.json', '.vscode/mcp.json'];
const STORED = ['baseline', 'catalogs', 'evals'].map((name) => `.context-rent/${name}.json`);
const DATA = [...CONFIGS, ...STORED, '.cursor/mcp.json', '~/.codex/config.toml', 'tools.json', 'tools.yaml'];
const EVERY = [...TEXTS, ...SKILLS, ...DATA, 'server.ts', 'server.py'];
const SOUND: Files = {
  '.claude/skills/sound/SKILL.md': skill('sound', 'Packs parcels. Use when an order is ready.'),
  'context-rent.yaml':
    'client: claude-code\nsources: [server.ts, server.py]\nagents: {own: {system: prompt.md, tools: [tools.json, tools.yaml]}}\n',
};

const each = (names: string[], content: Files[string]) => Object.fromEntries(names.map((name) => [name, content]));

/** The built command line, under a cap on time and memory. */
function capped(scratch: Scratch, ...args: string[]): Promise<any> {
  const options = { cwd: scratch.dir, env: scratch.host.env, timeout: 100_000, killSignal: 9, maxBuffer: 2 ** 28 };
  return new Promise((resolve, reject) =>
    execFile(process.execPath, ['--max-old-space-size=512', CLI, ...args, '--json'], options, (error, out, errors) =>
      error && (error.code !== 1 || !out)
        ? reject(new Error(`${args[0]} ended with ${error.signal ?? error.code}: ${errors.slice(0, 500)}`))
        : resolve(JSON.parse(out)),
    ),
  );
}

/** All three commands finish, nothing fails unexpectedly, and the sound skill is still counted. */
async function survives(scratch: Scratch) {
  const [{ clients }, { findings }, plan] = await Promise.all([
    capped(scratch, 'report', '--client', 'all'),
    capped(scratch, 'lint'),
    capped(scratch, 'plan'),
  ]);
  const claude = clients.find(({ client }: any) => client === 'claude-code');
  assert.ok(claude.items.find(({ id }: any) => id === 'skill:sound').tokens > 0);
  assert.equal(plan.before, claude.total);
  const all = [...findings, ...clients.flatMap((report: any) => report.findings)];
  const stopped = all.filter(({ rule }) => rule === 'not-checked').map(({ message }) => message);
  return { clients, claude, stopped, messages: all.map(({ message }) => message).join('\n') };
}

async function stands(files: Files | Scratch) {
  const result = await survives(files instanceof Scratch ? files : new Scratch({ ...SOUND, ...files }));
  assert.deepEqual(result.stopped, []);
  return result;
}

describe('faulty files', () => {
  const runs = ['a', '@', '@a ', '<!--', '[', '`', ' ', '${', '{file:', '.', '\n'].map((unit) =>
    unit.repeat(40_000 / unit.length),
  );

  it('reads huge words and lines as prose', async () => {
    const text = runs.map((run) => `x${run}x`).join('\n\n');
    await stands({ ...each([...TEXTS, 'server.ts', 'server.py', 'tools.yaml', '~/.codex/config.toml'], text) });
  });

  it('reads huge words and lines as descriptions and values', async () => {
    const text = runs.map((run) => `x${run}x`).join(' ');
    const mcpServers = { big: { command: text, env: { KEY: text } } };
    await stands({
      ...each(SKILLS, skill('bad', JSON.stringify(text), '', text)),
      ...each(CONFIGS, { mcpServers, servers: mcpServers, mcp: { big: { type: 'local', command: [text] } } }),
      'tools.json': [tool('one', text), tool('two', text), tool('a'.repeat(100_000))],
    });
  });

  it('refuses deep nesting', async () => {
    const deep = '['.repeat(20_000) + ']'.repeat(20_000);
    const files = {
      ...each(DATA, deep),
      ...each(TEXTS, `${'>'.repeat(20_000)} a\n`),
      ...each(SKILLS, skill('bad', deep)),
      ...each(['~/.codex/config.toml', 'server.ts', 'server.py'], `tool = ${deep}`),
    };
    const { messages, stopped } = await survives(new Scratch({ ...SOUND, ...files }));
    assert.deepEqual(
      [...new Set(stopped)],
      ['ts', 'py'].map(
        (kind) => `The tools in server.${kind} are not checked: it is too large or too deeply nested to parse.`,
      ),
    );
    assert.match(messages, /\.mcp\.json .*nested more than 100 levels/);
  });

  it('refuses alias bombs', async () => {
    const levels = Array.from({ length: 12 }, (_, n) => `k${n + 1}: &k${n + 1} [${Array(9).fill(`*k${n}`).join()}]\n`);
    const bomb = `k0: &k0 [a]\n${levels.join('')}`;
    const { messages } = await stands({
      ...each(SKILLS, skill('bad', 'Bad.', bomb)),
      'context-rent.yaml': bomb,
    });
    assert.match(messages, /context-rent\.yaml: .*alias/i);
  });

  it('names a faulty project file, and counts without it', async () => {
    const faults = [`client: ${'['.repeat(20_000)}`, 'a'.repeat(5 * 2 ** 20), '\0\x01\ufffd', '- 1\n', 'agents: [7]\n'];
    for (const content of faults) {
      const { messages } = await stands({ 'context-rent.yaml': content });
      assert.match(messages, /^context-rent\.yaml: /m);
    }
    const piped = new Scratch(SOUND);
    fs.rmSync(piped.path('context-rent.yaml'));
    execFileSync('mkfifo', [piped.path('context-rent.yaml')]);
    assert.match((await stands(piped)).messages, /context-rent\.yaml: .*pipe, socket or device/);
  });

  it('reads binary files', async () => {
    const bytes = Buffer.from(fc.sample(fc.nat(255), { seed: 1, numRuns: 5000 }));
    assert.match((await stands(each(EVERY, bytes))).messages, /\.mcp\.json is rejected/);
  });

  it('passes over link loops and links to the root', async () => {
    const loops = Object.fromEntries(EVERY.map((name) => [name, { link: path.basename(name) }]));
    await stands({
      ...loops,
      '.claude/rules/up': { link: '..' },
      '.claude/skills/up': { link: '.' },
      'CLAUDE.local.md': { link: '/' },
    });
  });

  for (const [fault, cause, make] of [
    ['pipes', /pipe, socket or device/, (file: string) => execFileSync('mkfifo', [file])],
    ['devices', /pipe, socket or device/, (file: string) => fs.symlinkSync('/dev/zero', file)],
    ['oversized files', /limit of 32 MiB/, (file: string) => oversize(file)],
  ] as const) {
    it(`refuses ${fault}, and calls the total incomplete`, async () => {
      const scratch = new Scratch({ ...SOUND, ...each(EVERY, '') });
      for (const file of EVERY.map((name) => scratch.path(name))) {
        fs.rmSync(file);
        make(file);
      }
      const { claude, clients, stopped } = await survives(scratch);
      for (const message of stopped) assert.match(message, /^The tools in server\.(ts|py) are not checked: .* 32 MiB/);
      assert.match(claude.items.find(({ name }: any) => name === 'CLAUDE.md').reason, cause);
      assert.deepEqual(
        clients.filter(({ complete }: any) => complete).map(({ client }: any) => client),
        [],
      );
    });
  }

  it('calls the total incomplete when only an import is refused', async () => {
    const scratch = new Scratch(each(['CLAUDE.md', 'GEMINI.md', '.github/copilot-instructions.md'], 'See @big.md\n'));
    for (const name of ['big.md', '.github/big.md']) oversize(scratch.path(name));
    for (const client of ['claude-code', 'gemini', 'copilot']) {
      const { summary } = await new Session(scratch.host).analyse({ folder: scratch.dir, client });
      assert.equal(summary.complete, false, client);
    }
  });

  it('refuses patterns that backtrack without end', async () => {
    const [pattern, name] = [`${'*a'.repeat(20)}*b`, 'a'.repeat(100)];
    const scratch = new Scratch({
      ...SOUND,
      [`.claude/rules/${name}.md`]: 'Be brief.',
      [name]: '',
      '.claude/settings.json': { claudeMdExcludes: [`**/${pattern}`] },
      '.gitignore': pattern,
      '.git/HEAD': '',
      'context-rent.yaml': `client: claude-code\nagents: {own: {system: ["${pattern}", "${'{a,b}'.repeat(30_000)}*"]}}`,
    });
    const { clients } = await capped(scratch, 'report', '--client', 'all');
    for (const id of ['claude-code', 'own']) {
      const { items } = clients.find(({ client }: any) => client === id);
      assert.ok(
        items.some(({ tokens, reason }: any) => tokens === null && /too complex/.test(reason)),
        id,
      );
    }
  });

  it('takes any type anywhere in any config', async () => {
    const keys = settingNames();
    const leaves = [null, true, false, 0, -1, 1e99, '', 'a', '*', '(', '${', '\0', [], {}, [null], [''], [{}]];
    const dice = fc.sample(fc.noBias(fc.nat(2 ** 20)), { seed: 9, numRuns: 10_007 });
    let rolls = 0;
    const oneOf = <T>(options: readonly T[]) => options[dice[rolls++ % dice.length]! % options.length]!;
    const some = (count: number, values: readonly unknown[]) =>
      Object.fromEntries(Array.from({ length: count }, () => [oneOf(keys), oneOf(values)]));
    const values = [...leaves, ...leaves.map(() => some(6, leaves))];
    for (let index = 0; index < 10; index++) {
      const [top, entry] = [some(keys.length / 2, values), some(keys.length / 4, leaves)];
      const servers = { a: { ...entry, command: 'a' }, b: { ...entry, url: 'http://127.0.0.1:1' }, c: oneOf(leaves) };
      const value = index % 2 ? top : { mcpServers: servers, servers, mcp: servers, mcp_servers: servers };
      const json = JSON.stringify(value);
      const scratch = new Scratch({
        ...SOUND,
        ...each([...DATA, '~/.claude.json', '~/.copilot/mcp-config.json', '~/.copilot/settings.json'], json),
        ...each(['~/.gemini/settings.json', '.vscode/settings.json'], json),
        ...each(SKILLS, `---\n${JSON.stringify({ name: 'bad', description: 'Bad.', ...entry })}\n---\n`),
        ...each(TEXTS, 'Be brief.'),
        '~/.codex/config.toml': Object.entries(value).map(tomlPair).join('\n'),
      });
      const session = new Session(scratch.host);
      const { project } = await session.analyse({ folder: scratch.dir });
      for (const { id } of allClients(project)) {
        const analysis = await session.analyse({ folder: scratch.dir, client: id, alone: true });
        assert.deepEqual(
          analysis.findings().filter(({ rule }) => rule === 'not-checked'),
          [],
        );
        assert.ok(Number.isInteger(analysis.summary.total), `${id}, sample ${index}`);
      }
    }
  });
});

describe('a fault of our own', () => {
  const fail = (): never => assert.fail('out of order');
  const analysed = () => {
    const scratch = new Scratch({ '.claude/skills/a/SKILL.md': skill('a', 'Helps.') });
    return new Session(scratch.host).analyse({ folder: scratch.dir, client: 'claude-code' });
  };

  it('in a scan leaves a row without a figure', async () => {
    const scan = new Scan((await analysed()).setup.context, 'Other');
    scan.run({ scan: fail });
    assert.deepEqual(
      scan.items.map(({ tokens, reason }) => [tokens, reason]),
      [[null, 'Not measured: out of order.']],
    );
  });

  it('in a rule leaves the other findings', async () => {
    const input = (await analysed()).lintInput();
    const [first, ...rest] = lint(input, [{ id: 'faulty', check: fail }, ...RULES]);
    assert.equal(first?.message, 'The rule faulty could not run: out of order.');
    assert.ok(rest.length > 0);
    assert.deepEqual(rest, lint(input));
  });
});

describe('a faulty cache', () => {
  const withServer = () =>
    new Scratch({ 'a.json': { tools: [tool('ping')] }, '.mcp.json': { mcpServers: { a: server('a.json') } } });
  const MEASURE = ['report', '--client', 'claude-code', '--measure'];
  const hasTool = ({ items }: any) => items.some(({ id }: any) => id === 'tool:a/ping');

  it('is whole after writers at once, and reads as empty when corrupt', async () => {
    const scratch = withServer();
    assert.ok((await Promise.all([1, 2, 3].map(() => capped(scratch, ...MEASURE)))).every(hasTool));
    const folder = scratch.path('~/.cache/context-rent/catalogs');
    const [name, ...leftovers] = fs.readdirSync(folder);
    assert.deepEqual(leftovers, []);
    assert.ok(hasTool(await capped(scratch, 'report')));
    fs.truncateSync(path.join(folder, name!), 30);
    assert.equal((await capped(scratch, 'report')).complete, false);
  });

  it('that cannot be written still gives what was measured', async () => {
    const report = await capped(withServer().write({ '~/.cache': 'not a folder' }), ...MEASURE);
    assert.ok(hasTool(report));
    assert.match(report.notes.join(), /cache cannot be written/);
  });

  it('on a full disk still gives what was measured', function () {
    const scratch = withServer();
    const fill = 'mount -t tmpfs -o size=4k none "$HOME" && head -c 4096 /dev/zero > "$HOME/full" && exec "$@"';
    const onFullDisk = (...command: string[]) =>
      spawnSync('unshare', ['-rm', 'sh', '-c', fill, 'sh', ...command], { cwd: scratch.dir, env: scratch.host.env });
    // Shown as pending where a user may not mount; the test above runs everywhere.
    if (onFullDisk('true').status !== 0) this.skip();
    const report = JSON.parse(String(onFullDisk(process.execPath, CLI, ...MEASURE, '--json').stdout));
    assert.ok(hasTool(report));
    assert.match(report.notes.join(), /cache cannot be written/);
  });
});

function oversize(file: string) {
  fs.writeFileSync(file, '');
  fs.truncateSync(file, LIMITS.fileBytes + 1);
}

/** Every word that the clients' code quotes or reads as a property, so that a new setting is tried too. */
function settingNames(): string[] {
  const folder = path.resolve(CLI, '../../src/clients');
  const code = fs
    .readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.ts'))
    .map((name) => fs.readFileSync(path.join(folder, name), 'utf8'));
  return [...new Set([...(code.join().match(/(?<=['.])[a-z][\w-]+/g) ?? []), '__proto__', 'constructor'])].sort();
}

function tomlPair([key, value]: [string, unknown]): string {
  const written = (part: unknown): string => {
    if (Array.isArray(part)) return `[${part.map(written).join()}]`;
    return part && typeof part === 'object'
      ? `{${Object.entries(part).map(tomlPair).join()}}`
      : JSON.stringify(part ?? 0);
  };
  return `${JSON.stringify(key)} = ${written(value)}`;
}
