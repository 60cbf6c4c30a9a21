import assert from 'node:assert/strict';
import fs from 'node:fs';
import type { AnalysisRequest } from '../../../src/analysis/request';
import { usageOf } from '../../../src/features/usage/index';
import { LIMITS } from '../../../src/base/limits';
import { projectSlug } from '../../../src/clients/claude-code/settings';
import { analyse } from '../../support/analyse';
import { FIXTURE_SERVER, prose, Scratch, skill, tool, type Files } from '../../support/workspace';

const MINUTE = 60_000;
const DAY = 24 * 60 * MINUTE;

async function workspace(files: Files = {}, options: Partial<AnalysisRequest> & { measure?: boolean } = {}) {
  const scratch = new Scratch(files);
  const { session, analysis } = await analyse(scratch, { client: 'claude-code', ...options });
  const path = (name: string) => scratch.path(`~/.claude/projects/${projectSlug(scratch.dir)}/${name}.jsonl`);
  fs.mkdirSync(path('x').replace('x.jsonl', ''), { recursive: true });
  const line = (record: object, ago = 0) =>
    `${JSON.stringify({ cwd: scratch.dir, timestamp: new Date(Date.now() - ago).toISOString(), ...record })}\n`;
  const read = (now?: number) => usageOf(session, analysis, { now });
  const tokens = async () => (await read()).conversation?.tokens;
  const append = (name: string, text: string) => fs.appendFileSync(path(name), text);
  return { scratch, analysis, path, line, read, tokens, append };
}

function turn(tokens: number, ...calls: object[]) {
  const content = calls.map((call) => ({ type: 'tool_use', ...call }));
  return {
    type: 'assistant',
    message: { id: `m${tokens}`, model: 'claude-haiku-4-5', usage: { input_tokens: tokens }, content },
  };
}

describe('usage', () => {
  it("follows a conversation against the logged model's window, until it is idle", async () => {
    const { append, line, read, analysis } = await workspace();
    append('a', line(turn(30_000)) + line(turn(30_000)));
    assert.equal((await read()).conversation?.level, 'ok');
    append('a', line(turn(72_000)));
    const [{ conversation, firstTurn }] = await Promise.all([read(), read()]);
    assert.deepEqual(
      [conversation?.turns, conversation?.window, conversation?.level],
      [[30_000, 72_000], 200_000, 'near'],
    );
    assert.equal(firstTurn?.unexplained, 30_000 - analysis.summary.total);
    assert.equal((await read(Date.now() + 31 * MINUTE)).conversation, null);
  });

  it('counts a conversation from a subfolder, but holds no prediction against it', async () => {
    const { scratch, line, read } = await workspace({ 'api/v2/main.ts': '' });
    const start = (cwd: string, tokens: number, ago: number) =>
      scratch.write({ [`~/.claude/projects/${projectSlug(cwd)}/a.jsonl`]: line({ ...turn(tokens), cwd }, ago) });
    start(scratch.path('api/v2'), 100, MINUTE);
    for (const neighbour of ['-old', '-api']) start(scratch.dir + neighbour, 200, 0);
    const { conversation, conversations, firstTurn } = await read();
    assert.deepEqual([conversation?.tokens, conversations, firstTurn], [100, 1, undefined]);
  });

  it('waits for half a line, and skips broken and overlong ones', async () => {
    const { append, line, read, tokens } = await workspace();
    const next = line(turn(200));
    append('a', `\ufeff${line(turn(100))}oops\r\n${next.slice(0, 40)}`);
    assert.equal(await tokens(), 100);
    append('a', next.slice(40) + 'x'.repeat(LIMITS.logLineBytes + 1));
    assert.equal(await tokens(), 200);
    append('a', `xx\n${line({ ...turn(300), padding: 'é'.repeat(300_000) }).trim()}`);
    const { conversation, notes } = await read();
    assert.deepEqual([conversation?.turns, notes], [[100, 200, 300], ['Skipped 1 log line over 8 MiB.']]);
  });

  it('starts over when a log is truncated or rewritten', async () => {
    const { path, line, read } = await workspace();
    for (const turns of [[1, 2], [3], [4, 5, 6]]) {
      fs.writeFileSync(path('a'), turns.map((tokens) => line(turn(tokens))).join(''));
      assert.deepEqual((await read()).conversation?.turns, turns);
    }
  });

  it('drops after a compaction, and when a newer conversation has no turn yet', async () => {
    const { append, line, tokens } = await workspace();
    append('a', line(turn(900), 3 * MINUTE) + line({ type: 'system', subtype: 'compact_boundary' }, 2 * MINUTE));
    assert.equal(await tokens(), undefined);
    append('a', line(turn(100), MINUTE));
    assert.equal(await tokens(), 100);
    append('b', line({ type: 'user', message: { content: 'Hello' } }));
    assert.equal(await tokens(), undefined);
  });

  it("counts a subagent's uses but not its size, and nothing of another workspace", async () => {
    const { append, line, read, scratch } = await workspace({
      '.claude/skills/pack/SKILL.md': skill('pack', 'Packs.'),
    });
    const call = (id: string) => ({ id, name: 'Skill', input: { skill: 'pack' } });
    append('a', line(turn(100), MINUTE));
    append('agent-1', line(turn(500, call('1'))));
    append('b', line({ ...turn(700, call('2')), cwd: `${scratch.dir}-other` }));
    const { conversation, items } = await read();
    assert.deepEqual([conversation?.tokens, items.find(({ id }) => id.includes('pack'))?.uses], [100, 1]);
  });

  it("adds a tool's uses to its server, and ranks results without keeping them", async () => {
    const { append, line, read } = await workspace(
      {
        'tools.json': { tools: [tool('dump'), tool('ping')] },
        '.mcp.json': { mcpServers: { depot: { command: process.execPath, args: [FIXTURE_SERVER, 'tools.json'] } } },
      },
      { measure: true },
    );
    const result = { type: 'tool_result', tool_use_id: '1', content: prose(1000) };
    append(
      'a',
      line(turn(100, { id: '1', name: 'mcp__depot__dump' })) + line({ type: 'user', message: { content: [result] } }),
    );
    const usage = await read();
    assert.deepEqual(
      usage.items.filter(({ id }) => id.includes('depot')).map(({ uses }) => uses),
      [1, 1, 0],
    );
    assert.match(usage.results[0]?.advice.join() ?? '', /limit or paging.*MAX_MCP_OUTPUT_TOKENS.*subagent/);
    assert.doesNotMatch(JSON.stringify(usage), /parcel/);
  });

  it('says "never used" only after ten conversations on three days since the last save', async () => {
    const file = '.claude/skills/pack/SKILL.md';
    const { append, line, read } = await workspace({ [file]: skill('pack', 'Packs.') });
    const neverUsedIn = async () =>
      (await read(Date.now() + 5 * DAY)).items.find(({ id }) => id.includes('pack'))?.neverUsedIn;
    for (let index = 1; index <= 10; index++) append(`before-${index}`, line(turn(100), index * DAY));
    for (let index = 1; index <= 10; index++) append(`after-${index}`, line(turn(100), -DAY));
    assert.equal(await neverUsedIn(), undefined);
    for (const days of [2, 3]) append(`later-${days}`, line(turn(100), -days * DAY));
    assert.equal(await neverUsedIn(), 12);
  });

  it('turns off with a note for an unknown format', async () => {
    const { append, read } = await workspace();
    append('a', '{"shape":"new"}\n');
    assert.match((await read()).notes.join(), /Usage is off for Claude Code/);
  });

  it('learns the model from the log only in place of defaults', async () => {
    const request = { client: 'claude-code', seen: { model: 'claude-haiku-4-5' } };
    const learnt = await analyse({}, request);
    assert.equal(learnt.model, 'claude-haiku-4-5');
    assert.equal(
      (await analyse({ '.claude/settings.json': { model: 'claude-opus-4-5' } }, request)).model,
      'claude-opus-4-5',
    );
    assert.notEqual((await analyse({}, { ...request, scope: 'committed' })).model, 'claude-haiku-4-5');
  });

  it("offers tool-result clearing for the user's own agent", async () => {
    const files = { 'context-rent.yaml': 'version: 1\nagents:\n  mine: { model: claude-haiku-4-5 }\n' };
    const { read } = await workspace(files, { client: 'mine' });
    assert.match(JSON.stringify((await read()).clearing), /clear_tool_uses_20250919.*70000/);
  });

  it('prints JSON and a table', async () => {
    const { append, line, scratch } = await workspace();
    append('a', line(turn(90_000)));
    assert.equal((await scratch.cli('usage', '--json')).json.conversation.level, 'over');
    assert.match((await scratch.cli('usage')).stdout, /90,000 tokens, 45% of 200k/);
  });
});
