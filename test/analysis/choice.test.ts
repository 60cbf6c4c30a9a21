import assert from 'node:assert/strict';
import type { AnalysisRequest } from '../../src/analysis/request';
import { Session } from '../../src/analysis/session';
import { CLIENTS } from '../../src/clients/registry';
import { everyClient } from '../../src/features/trial';
import { parseWindow } from '../../src/tokens/window';
import { Scratch, skill, type Files } from '../support/workspace';

const GUIDE = { 'AGENTS.md': 'Use tabs.' };
const SHARED = { ...GUIDE, '.agents/skills/pack/SKILL.md': skill('pack', 'Packs a parcel.') };
const TWO = { 'CLAUDE.md': 'Hi.', '.cursorrules': 'Hi.' };
const editor = (appName: string, ...extensions: string[]) => ({ appName, extensions, tools: [], inputs: {} });

async function analysed(files: Files, request: Partial<AnalysisRequest> = {}) {
  const scratch = new Scratch(files);
  const session = new Session(scratch.host);
  return { session, ...(await session.analyse({ folder: scratch.dir, ...request })) };
}

describe('choosing the agent', () => {
  const cases: [string, Files, AnalysisRequest['editor'], string, boolean, number?][] = [
    ['shared skills', SHARED, undefined, 'opencode', true, 5],
    ['a bare AGENTS.md', GUIDE, undefined, 'claude-code', true, 6],
    ['a home folder', { ...SHARED, '~/.claude.json': {}, '~/.codex/config.toml': '' }, undefined, 'codex', false],
    ['an extension', { ...GUIDE, '~/.claude.json': {} }, editor('Code', 'openai.chatgpt'), 'codex', false],
    ['an extension that misses files', SHARED, editor('Code', 'anthropic.claude-code'), 'opencode', true, 5],
    ['two extensions', SHARED, editor('Code', 'openai.chatgpt', 'github.copilot-chat'), 'codex', false, 2],
    ['the files of two agents', TWO, undefined, 'claude-code', false, 2],
    [
      'settings beside rules',
      { '.claude/settings.local.json': {}, '.cursorrules': 'Hi.' },
      undefined,
      'cursor',
      false,
      2,
    ],
    ['settings alone', { '.claude/settings.local.json': {} }, undefined, 'claude-code', false],
    ['the files of two agents in Cursor', TWO, editor('Cursor'), 'cursor', false],
    ["another agent's files in Cursor", { 'CLAUDE.md': 'Hi.' }, editor('Cursor'), 'claude-code', false],
    [
      'Copilot Chat',
      { '.github/copilot-instructions.md': 'Hi.' },
      editor('Code', 'github.copilot-chat'),
      'vscode-chat',
      false,
    ],
    ['a named agent', { ...TWO, 'context-rent.yaml': 'client: gemini' }, editor('Cursor'), 'gemini', false],
    [
      'a ceiling',
      { ...TWO, 'context-rent.yaml': 'ceilings:\n  codex: { tokens: 900, reason: Start }' },
      editor('Cursor'),
      'codex',
      false,
    ],
  ];
  for (const [name, files, facts, client, assumed, candidates] of cases) {
    it(`takes ${client} for ${name}`, async () => {
      const { summary } = await analysed(files, { editor: facts });
      assert.deepEqual(
        [summary.client, summary.clientAssumed, summary.clientCandidates?.length],
        [client, assumed, candidates],
      );
    });
  }

  it('finds the model behind a Bedrock profile that the settings pair with one', async () => {
    const model = 'arn:aws:bedrock:eu-west-1:123456789012:application-inference-profile/a1b2c3';
    const settings = { model, modelOverrides: { 'claude-sonnet-4-6': model } };
    assert.equal((await analysed({ '.claude/settings.json': settings })).summary.model, 'claude-sonnet-4-6');
  });

  for (const { id, alsoReads = [] } of CLIENTS) {
    it(`knows which shared files ${id} reads`, async () => {
      const { items } = await analysed(SHARED, { client: id });
      for (const path of ['AGENTS.md', '.agents/skills']) {
        const isRead = items.some(({ source, load }) => source?.path.includes(path) && load !== 'never');
        assert.equal(alsoReads.includes(path), isRead, path);
      }
    });
  }
});

describe('choosing the model and the window', () => {
  it("keeps one agent's log from the others", async () => {
    const models = async (seen?: { model: string }) => {
      const analysis = await analysed(GUIDE, { seen });
      return (await everyClient(analysis.session, analysis)).map(({ summary }) => summary.model);
    };
    assert.deepEqual(await models({ model: 'claude-haiku-4-5' }), ['claude-haiku-4-5', ...(await models()).slice(1)]);
  });

  it('follows the setting only where the agent can run the model, and an explicit model always', async () => {
    const model = 'claude-haiku-4-5';
    const { summary } = await analysed(GUIDE, { client: 'gemini', preferred: { model } });
    assert.match(summary.model, /^gemini/);
    assert.match(summary.notes.join(), /cannot run claude-haiku-4-5/);
    for (const request of [
      { client: 'opencode', preferred: { model } },
      { client: 'gemini', model },
    ])
      assert.equal((await analysed(GUIDE, request)).summary.model, model);
    assert.equal((await analysed(GUIDE, { preferred: { model: 'qwen3' } })).summary.model, 'qwen3');
  });

  it('reads a window as people write it', async () => {
    const good = ['128k', '1M', '1.5m', '1.1k', ' 200,000 ', '1_000_000'];
    assert.deepEqual(good.map(parseWindow), [128_000, 1e6, 1.5e6, 1100, 200_000, 1e6]);
    for (const bad of ['', '0', '0k', '-1', '1.5', '128.000', '1,5m', '1e3', 'k', '1.2345k'])
      assert.equal(parseWindow(bad), undefined, bad);
    assert.equal((await new Scratch(GUIDE).cli('report', '--window', '128k', '--json')).json.window, 128_000);
  });
});
