import assert from 'node:assert/strict';
import { managedFolder } from '../../src/clients/claude-code/settings';
import { planOf } from '../../src/features/plan/plan';
import { readoutOf } from '../../src/views/readout';
import { analyse as analyseAny } from '../support/analyse';
import { prose, Scratch, skill, type Files } from '../support/workspace';

const POLICY = 'managed-settings.json';
const local = { command: 'node', args: ['server.js'] };

function analyse(managed: Files, files: Files = {}, options = {}, env = {}) {
  const scratch = new Scratch(files);
  scratch.env = { CONTEXT_RENT_SYSTEM_ROOT: scratch.base, ...env };
  const folder = managedFolder(scratch.host).replace(scratch.base, '..');
  scratch.write(Object.fromEntries(Object.entries(managed).map(([name, content]) => [`${folder}/${name}`, content])));
  return analyseAny(scratch, { client: 'claude-code', ...options });
}

const started = ({ analysis }: Awaited<ReturnType<typeof analyse>>) =>
  analysis.setup.servers.map(({ definition }) => definition.name);

describe('Claude Code under an administrator', () => {
  it('takes the managed model, instructions and servers, and keeps them out of a ceiling', async () => {
    const managed = {
      [POLICY]: '\ufeff{\r\n"model": "claude-sonnet-4-6"}',
      'CLAUDE.md': 'Keep the café open.',
      'managed-mcp.json': { mcpServers: {} },
    };
    const files = {
      'CLAUDE.md': 'Run the tests.',
      '.claude/settings.json': { model: 'opus' },
      '~/.claude.json': { mcpServers: { lending: local } },
    };
    const report = await analyse(managed, files);
    assert.deepEqual([report.model, report.window, report.complete], ['claude-sonnet-4-6', 200_000, true]);
    assert.match(report.sent, /café/);
    assert.match(report.item('server:lending').reason ?? '', /managed-mcp\.json/);
    assert.match(readoutOf(report.analysis).own.join(' '), /tokens\. Your organisation's take/);
    const gated = { scope: 'committed' };
    assert.equal((await analyse(managed, files, gated)).total, (await analyse({}, files, gated)).total);
  });

  it('finds the folder on each system', () => {
    const on = (platform: NodeJS.Platform) => managedFolder({ home: '', env: {}, platform });
    assert.deepEqual(
      [on('linux'), on('darwin'), on('win32')],
      ['/etc/claude-code', '/Library/Application Support/ClaudeCode', 'C:\\Program Files\\ClaudeCode'],
    );
  });

  it('replaces a model that is not available', async () => {
    const modelWith = async (policy: object, model?: string) =>
      (await analyse({ [POLICY]: { availableModels: ['sonnet'], ...policy } }, { '.claude/settings.json': { model } }))
        .model;
    assert.match(await modelWith({}, 'haiku'), /opus/);
    assert.match(await modelWith({}, 'claude-sonnet-4-6'), /sonnet-4-6/);
    assert.match(await modelWith({ enforceAvailableModels: true }), /sonnet/);
  });

  it('matches servers by command and by address', async () => {
    const remote = (host: string) => ({ type: 'http', url: `https://${host}/mcp` });
    const mcpServers = {
      listed: local,
      named: { command: 'other' },
      inside: remote('a.example.com'),
      denied: remote('b.example.com'),
      outside: remote('example.org'),
    };
    const policy = {
      allowedMcpServers: [
        { serverCommand: ['node', 'server.js'] },
        { serverName: 'named' },
        { serverUrl: 'https://*.example.com/*' },
      ],
      deniedMcpServers: [{ serverUrl: 'https://b.example.com' }],
      managedMcpServers: { company: remote('example.net'), program: local },
    };
    const report = await analyse({ [POLICY]: policy }, { '.mcp.json': { mcpServers } });
    assert.deepEqual(started(report), ['company', 'listed', 'inside']);
    assert.equal(report.analysis.items.find(({ name }) => name === 'company')?.offSwitch, undefined);
  });

  it('keeps the managed hooks, which nobody else can turn off', async () => {
    const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: 'date' }] }] };
    const scopes = async (policy: object, own: object) =>
      (await analyse({ [POLICY]: { hooks, ...policy } }, { '.claude/settings.json': { hooks, ...own } })).items
        .filter(({ kind }) => kind === 'hook')
        .map(({ scope }) => scope)
        .sort();
    assert.deepEqual(await scopes({}, { allowManagedHooksOnly: true }), ['project', 'user']);
    assert.deepEqual(await scopes({}, { disableAllHooks: true }), ['user']);
    assert.deepEqual(await scopes({ allowManagedHooksOnly: true }, {}), ['user']);
    assert.deepEqual(await scopes({ disableAllHooks: true }, {}), []);
  });

  it('offers no edit of a managed file', async () => {
    const report = await analyse({
      [POLICY]: '{"model": "opus",}',
      '.claude/rules/tests.md': '---\nglobs: test/**\n---\nKeep tests quick.\n',
      '.claude/skills/ship/SKILL.md': skill('ship', 'This skill helps you to ship parcels.'),
      '.claude/skills/send/SKILL.md': skill('send', 'This skill helps you to ship parcels.'),
    });
    assert.match(report.finding('broken-file').message, /will not start/);
    assert.ok(report.finding('always-loaded'));
    const paths = report.findings.flatMap(({ fixes = [] }) =>
      fixes.flatMap(({ edits }) => edits.map(({ path }) => path)),
    );
    assert.deepEqual(
      paths.filter((path) => !path.startsWith(report.scratch.dir)),
      [],
    );
  });

  it('plans no step that the managed settings overrule', async () => {
    const stepsWith = async (managed: Files) => {
      const files = { 'CLAUDE.md': prose(5), '.claude/settings.json': { env: { ENABLE_TOOL_SEARCH: 'false' } } };
      const { session, analysis } = await analyse(managed, files, { window: 40_000 });
      const { steps, optional } = await planOf(session, analysis);
      return [...steps, ...optional].map(({ id }) => id).join();
    };
    assert.match(await stepsWith({}), /defer:tools.*built-in:/);
    const policy = { allowManagedPermissionRulesOnly: true, env: { ENABLE_TOOL_SEARCH: 'false' } };
    assert.doesNotMatch(await stepsWith({ [POLICY]: policy }), /defer:tools|built-in:/);
  });

  it('is not complete with a setting whose effect is not counted', async () => {
    const settings = '.claude/settings.json';
    const isComplete = async (...args: Parameters<typeof analyse>) => (await analyse(...args)).complete;
    assert.equal(await isComplete({}, { [settings]: { sandbox: { enabled: true } } }), false);
    assert.equal(await isComplete({}, {}, {}, { CLAUDE_CODE_SIMPLE: '1' }), false);
    assert.equal(await isComplete({ [POLICY]: { policyHelper: { path: '/bin/policy' } } }), false);
    assert.equal(await isComplete({}, { '~/.claude/remote-settings.json': { model: 'opus' } }), false);
    const quiet = { effortLevel: 'low', sandbox: { enabled: false }, env: { CLAUDE_CODE_SIMPLE: '0' } };
    assert.equal(await isComplete({}, { [settings]: quiet, '~/.claude/remote-settings.json': {} }), true);
  });
});
