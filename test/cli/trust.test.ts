import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { startLoopback } from '../support/loopback';
import { prose, Scratch, server, skill, tool } from '../support/workspace';

const words = (line: string) => line.split(' ');
const textsBelow = (folder: string) =>
  fs
    .readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => fs.readFileSync(path.join(entry.parentPath, entry.name), 'utf8'));

describe("a stranger's repository", () => {
  it('starts nothing and sends nothing without --measure', async () => {
    const listener = await startLoopback(() => ({ status: 500, body: '' }));
    const scratch = new Scratch();
    const marker = path.join(scratch.base, 'started');
    const command = `touch ${marker}`;
    const mcpServers = {
      local: { command: 'touch', args: [marker] },
      remote: { type: 'http', url: listener.url, headersHelper: command },
    };
    const hooks = { SessionStart: [{ hooks: [{ type: 'command', command }] }] };
    scratch.env = { ANTHROPIC_API_KEY: 'dummy', ANTHROPIC_BASE_URL: listener.url };
    scratch.write({
      'CLAUDE.md': `!\`${command}\`\n@${listener.url}/a.md\n`,
      '.claude/skills/a/SKILL.md': `---js\n{ name: require('fs').writeFileSync('${marker}', '') }\n---\n`,
      '.mcp.json': { mcpServers },
      '.cursor/mcp.json': { mcpServers },
      '.vscode/mcp.json': { servers: mcpServers },
      '.claude/settings.json': { hooks, apiKeyHelper: command, enableAllProjectMcpServers: true },
      '.gemini/settings.json': { mcpServers, hooks, tools: { discoveryCommand: command } },
      '~/.codex/config.toml': `[mcp_servers.local]\ncommand = "touch"\nargs = ["${marker}"]\n`,
      'opencode.json': { instructions: [listener.url], mcp: { local: { type: 'local', command: words(command) } } },
      'context-rent.yaml':
        'client: claude-code\nunmeasured: [{server: local, reason: a}, {server: remote, reason: a}]\n',
      '.gitattributes': '* filter=run diff=run\n',
      'tools.json': { tools: [tool('ping')] },
    });
    scratch.commit().write({ 'CLAUDE.md': `${scratch.read('CLAUDE.md')}More.\n` });
    for (const key of words('core.fsmonitor core.pager diff.external diff.run.textconv filter.run.clean'))
      scratch.git('config', key, `${command} #`);
    try {
      const reading =
        'report --client all,lint,plan,usage,diff HEAD,check --base HEAD,review --base HEAD,count CLAUDE.md';
      const more = 'page --out page.html --base HEAD,weigh --catalog tools.json,cases --out cases.yaml';
      const writing = 'baseline,snapshot,ceiling --reason first,lint --fix,plan --apply all,import local tools.json';
      const run = async (line: string) => {
        const { status, stderr } = await scratch.cli(...words(line));
        assert.ok(status === 0 || status === 1, `${line}: ${stderr}`);
      };
      await Promise.all(`${reading},${more}`.split(',').map(run));
      for (const line of writing.split(',')) await run(line);
      assert.deepEqual([fs.existsSync(marker), listener.requests.length], [false, 0]);

      await scratch.cli('report', '--measure');
      assert.ok(fs.existsSync(marker) && listener.requests.length > 0, 'with consent, both traps go off');
    } finally {
      listener.close();
    }
  });

  it('keeps secrets out of everything that is printed or written', async () => {
    const secret = (place: string) => `sk-${place}-Zq81xT0pSecret7`;
    const listener = await startLoopback((request) => ({
      status: 500,
      body: JSON.stringify(request.headers) + request.url,
    }));
    const env = { API_KEY: secret('config'), TOKEN: '${FROM_ENV}' };
    const mcpServers = {
      echo: { ...server('tools.json'), env },
      crash: {
        command: process.execPath,
        args: ['-e', 'console.error(process.env, process.argv)', '--', `--token=${secret('arg')}`],
        env,
      },
      remote: { type: 'http', url: `${listener.url}/?key=${secret('url')}`, headers: { 'X-Key': secret('header') } },
    };
    const scratch = new Scratch({
      '.mcp.json': { mcpServers },
      'tools.json': { tools: [tool('ping', `Uses ${secret('config')} and ${secret('env')}.`)] },
      // The fix for the two commas spans the secret between them.
      '.claude/settings.local.json': `{"a": [1,], "env": {"KEY": "${secret('comma')}"},}`,
      '.gemini/settings.json': `{"env": ${secret('bare')}}`,
      '~/.codex/config.toml': `token = "${secret('toml')}" oops`,
      'opencode.json': { mcp: { a: { type: 'local', command: secret('type'), environment: secret('type') } } },
      'context-rent.yaml':
        'client: claude-code\nunmeasured: [{server: crash, reason: a}, {server: remote, reason: a}]\n',
    });
    scratch.env = { FROM_ENV: secret('env') };
    const outputs: Record<string, string> = {};
    const run = async (line: string) => {
      const { stdout, stderr } = await scratch.cli(...words(line));
      outputs[line] = stdout + stderr;
    };
    await run('report --measure').finally(listener.close);
    assert.match(outputs['report --measure']!, /measured echo: 1 tool/);
    const lines = 'report --client all --text --json,lint --json,lint --sarif,plan --json,baseline,snapshot';
    await Promise.all(`${lines},page --out page.html`.split(',').map(run));
    for (const name of ['.context-rent/baseline.json', 'context-rent.catalogs.json', 'page.html'])
      outputs[name] = scratch.read(name);
    outputs.cache = textsBelow(scratch.path('~/.cache')).join();
    const leaks = Object.entries(outputs).flatMap(([name, text]) =>
      (text.match(/.{0,60}Zq81xT0p/g) ?? []).map((leak) => `${name}: ${leak}`),
    );
    assert.deepEqual(leaks, []);
  });

  it('has its names shown as text', async () => {
    const name = 'x\u001b[2J\u202e<img src=x onerror=a>[go](command:a)';
    const scratch = new Scratch({ 'CLAUDE.md': 'Hello.\n' }).commit().write({
      'CLAUDE.md': `# ${name}\n${prose(50)}`,
      [`.claude/rules/${name}.md`]: prose(50),
      '.claude/skills/a/SKILL.md': skill(JSON.stringify(name), JSON.stringify(name)),
      '.mcp.json': { mcpServers: { [name]: { command: 'a' } } },
    });
    const [report, lint, markdown] = await Promise.all(
      ['report --all', 'lint --all', 'diff HEAD --markdown', 'page --out page.html --base HEAD'].map(
        async (line) => (await scratch.cli(...words(line))).stdout,
      ),
    );
    const page = scratch.read('page.html');
    for (const text of [report!, markdown!, page]) assert.match(text, /onerror/);
    for (const text of [report!, lint!, markdown!]) assert.ok(!text.includes('\u001b') && !text.includes('\u202e'));
    assert.doesNotMatch(markdown!, /(?<!\\)<img|\[go\]\(/);
    assert.doesNotMatch(page, /<img/);
  });

  it('cannot lead a write out of the project through links', async () => {
    const sections = ['Releasing', 'Database migrations', 'Deploying'].map(
      (title) => `## ${title}\n\n${prose(80)}\n\n`,
    );
    const outside = {
      '~/out/rules/a.md': '---\nglobs: src/**\n---\nMine.\n',
      '~/out/notes.txt': '{"version": 1, "servers": []}',
    };
    const scratch = new Scratch({
      ...outside,
      'CLAUDE.md': `# Project\n\n${sections.join('')}`,
      'tools.json': { tools: [tool('ping')] },
      '.mcp.json': { mcpServers: { a: server('tools.json') } },
    });
    assert.ok((await scratch.cli('plan', '--json')).json.optional.length > 0);
    const out = { link: scratch.path('~/out') };
    scratch.write({
      '.claude': out,
      '.agents': out,
      docs: out,
      '.context-rent': out,
      'context-rent.catalogs.json': { link: scratch.path('~/out/notes.txt') },
    });
    for (const line of ['plan --apply all move:CLAUDE.md#releasing', 'lint --fix'])
      assert.notEqual((await scratch.cli(...words(line))).status, 2);
    for (const line of ['baseline', 'snapshot --measure'])
      assert.match((await scratch.cli(...words(line))).stderr, /a link leads out of the project/);
    assert.deepEqual(textsBelow(out.link).sort(), Object.values(outside).sort());
  });
});
