import assert from 'node:assert/strict';
import { usageOf } from '../../src/features/usage/index';
import { projectSlug } from '../../src/clients/claude-code/settings';
import { analyse } from '../support/analyse';
import { Scratch } from '../support/workspace';

const timestamp = new Date().toISOString();
const SKILL = '---\nname: release\ndescription: Cuts a release.\n---\nTag it.\n';

async function read(scratch: Scratch, client: string, logs: Record<string, object[]>) {
  for (const [path, records] of Object.entries(logs))
    scratch.write({ [path]: records.map((record) => `${JSON.stringify({ timestamp, ...record })}\n`).join('') });
  scratch.write({ [`${client === 'claude-code' ? '.claude' : '.agents'}/skills/release/SKILL.md`]: SKILL });
  const { session, analysis, items } = await analyse(scratch, { client });
  const usage = await usageOf(session, analysis);
  const skill = items.find(({ name }) => name === 'release');
  return { turns: usage.conversation?.turns, skillUses: usage.items.find(({ id }) => id === skill?.id)?.uses };
}

describe("the clients' logs", () => {
  it('Claude Code: adds cached tokens, and leaves out sidechains, made-up replies and a colliding folder', async () => {
    const scratch = new Scratch();
    scratch.env.CLAUDE_CONFIG_DIR = scratch.path('~/moved');
    const folder = `~/moved/projects/${projectSlug(scratch.dir)}`;
    const usage = { input_tokens: 1, cache_creation_input_tokens: 20, cache_read_input_tokens: 300 };
    const content = [{ type: 'tool_use', id: 'call', name: 'Skill', input: { skill: 'release' } }];
    const reply = (id: string, model = 'claude-opus-5') => ({
      type: 'assistant',
      cwd: scratch.dir,
      message: { id, model, usage, content },
    });
    const typed = { type: 'user', message: { content: '<command-name>/release</command-name>' } };
    const main = [reply('a'), reply('a'), { ...reply('b'), isSidechain: true }, reply('c', '<synthetic>'), typed];
    const logs = { [`${folder}/a.jsonl`]: main, [`${folder}/b.jsonl`]: [{ ...typed, cwd: `${scratch.base}-project` }] };
    assert.deepEqual(await read(scratch, 'claude-code', logs), { turns: [321], skillUses: 2 });
    const compacted = { [`${folder}/a.jsonl`]: [...main, { type: 'system', subtype: 'compact_boundary' }] };
    assert.equal((await read(scratch, 'claude-code', compacted)).turns, undefined);
  });

  it("Claude Code: takes the last sampling of a turn with an advisor, and the uses of a workflow's agents", async () => {
    const scratch = new Scratch();
    const folder = `~/.claude/projects/${projectSlug(scratch.dir)}`;
    const reply = (id: string, usage: object, content = []) => ({
      type: 'assistant',
      cwd: scratch.dir,
      message: { id, usage, content },
    });
    const sampling = (type: string, cached: number) => ({ type, input_tokens: 2, cache_read_input_tokens: cached });
    const iterations = [sampling('message', 99_000), sampling('advisor_message', 7), sampling('message', 100_000)];
    const call = { type: 'tool_use', id: 'call', name: 'Skill', input: { skill: 'release' } };
    const logs = {
      [`${folder}/a.jsonl`]: [
        reply('a', { input_tokens: 95_002, iterations: [] }),
        reply('b', { input_tokens: 4, cache_read_input_tokens: 199_000, iterations }),
      ],
      [`${folder}/a/subagents/workflows/wf_1/agent-1.jsonl`]: [reply('c', { input_tokens: 9 }, [call])],
      [`${folder}/a/subagents/workflows/wf_1/journal.jsonl`]: [{ type: 'started', cwd: scratch.dir }],
    };
    assert.deepEqual(await read(scratch, 'claude-code', logs), { turns: [95_002, 100_002], skillUses: 1 });
  });

  it('Codex: counts a repeated figure once, and a skill that is read but not one that is only named', async () => {
    const scratch = new Scratch();
    const usage = { input_tokens: 500, cached_input_tokens: 400, total_tokens: 510 };
    const run = (cmd: string) => ({
      type: 'response_item',
      payload: { type: 'custom_tool_call', name: 'exec', input: `tools.exec_command({ cmd: "${cmd}" })` },
    });
    const log = [
      { type: 'session_meta', payload: { cwd: scratch.dir } },
      { type: 'token_usage_record', payload: { usage, thread_token_usage: usage } },
      {
        type: 'event_msg',
        payload: { type: 'token_count', info: { last_token_usage: usage, total_token_usage: usage } },
      },
      run('cat .agents/skills/release/SKILL.md'),
      run('git add .agents/skills/release/SKILL.md'),
    ];
    assert.deepEqual(await read(scratch, 'codex', { '~/.codex/sessions/2026/01/02/a.jsonl': log }), {
      turns: [500],
      skillUses: 1,
    });
  });

  it('Gemini CLI: reads the logs of a subfolder, and not of a neighbour', async () => {
    const scratch = new Scratch();
    const projects = { [scratch.path('api')]: 'api', [`${scratch.dir}-old`]: 'old' };
    scratch.write({ '~/.gemini/projects.json': { projects } });
    const log = (input: number) => [
      { projectHash: 'f', startTime: timestamp },
      {
        id: 'a',
        type: 'gemini',
        tokens: { input },
        toolCalls: [{ name: 'activate_skill', args: { name: 'release' } }],
      },
    ];
    const logs = { '~/.gemini/tmp/api/chats/a.jsonl': log(500), '~/.gemini/tmp/old/chats/a.jsonl': log(900) };
    assert.deepEqual(await read(scratch, 'gemini', logs), { turns: [500], skillUses: 1 });
  });

  it('Gemini CLI: counts a message that is logged again once', async () => {
    const scratch = new Scratch();
    scratch.write({ '~/.gemini/projects.json': { projects: { [scratch.dir]: 'shop' } } });
    const reply = { id: 'a', type: 'gemini', tokens: { input: 500, cached: 400 } };
    const called = { ...reply, toolCalls: [{ id: 'call', name: 'activate_skill', args: { name: 'release' } }] };
    const log = [{ projectHash: 'f', startTime: timestamp }, reply, called, called];
    assert.deepEqual(await read(scratch, 'gemini', { '~/.gemini/tmp/shop/chats/a.jsonl': log }), {
      turns: [500],
      skillUses: 1,
    });
  });

  it("Copilot: leaves out a subagent's turn, and counts a skill once for the model and once for the user", async () => {
    const scratch = new Scratch();
    const log = [
      { type: 'session.start', data: { context: { cwd: scratch.dir } } },
      { type: 'session.usage_record', data: { usage: { inputTokens: 500, cacheReadTokens: 400 } } },
      { type: 'session.usage_record', data: { usage: { inputTokens: 90, interactionType: 'conversation-subagent' } } },
      { type: 'tool.execution_start', data: { toolName: 'skill', arguments: { skill: 'release' } } },
      ...['agent-invoked', 'user-invoked'].map((trigger) => ({
        type: 'skill.invoked',
        data: { name: 'release', trigger },
      })),
    ];
    assert.deepEqual(await read(scratch, 'copilot', { '~/.copilot/session-state/a/events.jsonl': log }), {
      turns: [500],
      skillUses: 2,
    });
  });
});
