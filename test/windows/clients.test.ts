import assert from 'node:assert/strict';
import { projectSlug } from '../../src/clients/claude-code/settings';
import { usageOf } from '../../src/features/usage/index';
import { analyse } from '../support/analyse';
import { windowsProject } from './project';

const asInVsCode = (path: string) => path[0]!.toLowerCase() + path.slice(1);
const slashed = (path: string) => path.replaceAll('\\', '/');
const serversOf = ({ analysis }) => analysis.setup.servers.map(({ definition }) => definition);

describe('the agents on Windows', () => {
  for (const hasEmptyTwin of [false, true])
    it(`Claude Code: finds servers under c:/${hasEmptyTwin ? ', beside an empty entry under C:/' : ''}`, async () => {
      const project = windowsProject();
      const projects = {
        ...(hasEmptyTwin && { [slashed(project.dir)]: { mcpServers: {}, disabledMcpServers: [] } }),
        [slashed(asInVsCode(project.dir))]: { mcpServers: { post: { command: 'post' } } },
      };
      const report = await analyse(project.write({ '~/.claude.json': { projects } }), { client: 'claude-code' });
      assert.equal(serversOf(report)[0]?.name, 'post');
      assert.equal(
        report.analysis.setup.notes.filter((note) => /different entries/.test(note)).length,
        Number(hasEmptyTwin),
      );
    });

  for (const start of ['', 'docs'])
    it(`Claude Code: reads a log from c:\\ of the ${start ? 'subfolder' : 'project'}`, async () => {
      const project = windowsProject({ 'docs/a.md': '' });
      const cwd = asInVsCode(project.path(start));
      const message = { id: 'a', usage: { input_tokens: 321 } };
      const record = { type: 'assistant', timestamp: new Date().toISOString(), cwd, message };
      project.write({ [`~/.claude/projects/${projectSlug(cwd)}/a.jsonl`]: `${JSON.stringify(record)}\n` });
      const { session, analysis } = await analyse(project, { client: 'claude-code' });
      assert.deepEqual((await usageOf(session, analysis)).conversation?.turns, [321]);
    });

  it('Codex: finds the trust of a folder however it is spelled', async () => {
    const project = windowsProject({ 'AGENTS.md': 'Be brief.\n' });
    for (const key of [project.dir.toLowerCase(), slashed(project.dir), `\\\\?\\${project.dir}`]) {
      project.write({ '~/.codex/config.toml': `[projects.'${key}']\ntrust_level = "untrusted"\n` });
      assert.doesNotMatch((await analyse(project, { client: 'codex' })).sent, /Be brief/, key);
    }
  });

  it('Gemini CLI: leaves out an extension that is switched off under c:/', async () => {
    const project = windowsProject({
      '~/.gemini/extensions/post/gemini-extension.json': { name: 'post', version: '1.0.0' },
      '~/.gemini/extensions/post/GEMINI.md': 'Weigh each parcel.\n',
    });
    assert.match((await analyse(project, { client: 'gemini' })).sent, /Weigh each/);
    const overrides = [`!/${slashed(asInVsCode(project.dir))}/*`];
    project.write({ '~/.gemini/extensions/extension-enablement.json': { post: { overrides } } });
    assert.doesNotMatch((await analyse(project, { client: 'gemini' })).sent, /Weigh each/);
  });

  it('VS Code: fills in ${env:Path}, and counts unsaved text in a folder that it spells c:\\', async () => {
    const project = windowsProject({
      'AGENTS.md': 'Saved.\n',
      '.vscode/mcp.json': { servers: { post: { command: 'post', args: ['${env:Path}'] } } },
    });
    const overlay = { [asInVsCode(project.path('AGENTS.md'))]: 'Typed.\r\n' };
    const report = await analyse(project, { client: 'vscode-chat', folder: asInVsCode(project.dir), overlay });
    assert.deepEqual(serversOf(report)[0].launch.args, [process.env.PATH]);
    assert.match(report.sent, /Typed/);
  });
});
