import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { Session } from '../../src/analysis/session';
import type { JsonObject } from '../../src/base/values';
import { usageOf } from '../../src/features/usage/index';
import { capture } from './capture';
import { PROMPT, type Driver } from './driver';
import { described, json } from './fixtures/parts';
import type { ToolCall, Usage } from './mock/wire';
import type { Terminal } from './terminal';
import { usageAt } from './usage';
import { withSite } from './workspace';

interface Script {
  readonly model: string;
  readonly files: Readonly<Record<string, string>>;
  /** The main agent calls the subagent `helper`, which opens the skill `release`. */
  readonly calls: readonly ToolCall[];
  readonly compact: string;
  readonly clear: string;
  /** What the client prints once it has cleared, where a prompt that is typed earlier goes to the old conversation. */
  readonly cleared?: RegExp;
}

/** How long a client may take over one step, and to log it. */
const STEP_MS = 30_000;
/** An Enter that arrives with the text is taken for part of a paste. */
const TYPING_MS = 1500;
const SKILL = described('release', 'release');
const HELPER = described('helper', 'helper');
const TASK = { description: 'Release', prompt: 'Cut the release.' };

const SCRIPTS: Readonly<Record<string, Script>> = {
  'claude-code': {
    model: 'claude-sonnet-4-6',
    files: {
      '.claude/skills/release/SKILL.md': SKILL,
      '.claude/agents/helper.md': HELPER,
      // In the background, a subagent's requests would come in no fixed order.
      '~/.claude/settings.json': json({
        permissions: { allow: ['Skill', 'Agent'], defaultMode: 'default' },
        env: { CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1' },
      }),
    },
    calls: [
      { name: 'Agent', input: { ...TASK, subagent_type: 'helper' } },
      { name: 'Skill', input: { skill: 'release' } },
    ],
    compact: '/compact',
    clear: '/clear',
  },
  opencode: {
    model: 'claude-sonnet-4-6',
    files: {
      '.agents/skills/release/SKILL.md': SKILL,
      'opencode.json': json({ agent: { helper: { mode: 'subagent', description: 'Helps.' } } }),
    },
    calls: [
      { name: 'task', input: { ...TASK, subagent_type: 'helper' } },
      { name: 'skill', input: { name: 'release' } },
    ],
    compact: '/compact',
    clear: '/new',
  },
  copilot: {
    model: 'claude-sonnet-4.6',
    files: { '.github/skills/release/SKILL.md': SKILL, '.github/agents/helper.agent.md': HELPER },
    calls: [
      { name: 'task', input: { ...TASK, name: 'helper', agent_type: 'helper', mode: 'sync' } },
      { name: 'skill', input: { skill: 'release' } },
    ],
    compact: '/compact',
    clear: '/clear',
    cleared: /fresh\s*session/,
  },
};

async function patiently(isDone: () => boolean | Promise<boolean>): Promise<void> {
  const deadline = Date.now() + STEP_MS;
  while (!(await isDone()) && Date.now() < deadline) await sleep(200);
}

/** Has the client use a subagent, compact and clear, and says whether its log gives the right figures after each. */
export async function checkConversations(driver: Driver, vocabulary: string): Promise<boolean> {
  const script = SCRIPTS[driver.id];
  if (!script) {
    console.log(`skip ${driver.id}: no script for subagents, compaction and clearing`);
    return true;
  }
  const { model, files, calls } = script;
  const workspace = { name: 'conversations', model, files };
  return withSite(workspace, async (site) => {
    const session = new Session({ home: site.home, env: site.env, platform: process.platform });
    const analysis = await session.analyse({ folder: site.project, client: driver.id, vocabulary });
    const read = async (): Promise<JsonObject> => {
      const { conversation, conversations, items } = await usageOf(session, analysis);
      const uses = items.filter(({ id }) => /\b(helper|release)\b/.test(id)).map((item) => item.uses);
      return { conversations, turns: conversation?.turns ?? null, uses };
    };
    let latest = 0;
    const noted = (turn: number): Usage => usageAt((latest = turn));
    const uses = calls.map(() => 1);
    let holds = true;
    const expect = async (step: string, conversations: number, turns: () => number[] | null): Promise<void> => {
      const expected = (): JsonObject => ({
        conversations,
        turns: turns()?.map((turn) => usageAt(turn).input) ?? null,
        uses,
      });
      await patiently(async () => isDeepStrictEqual(await read(), expected()));
      const found = await read();
      const isRight = isDeepStrictEqual(found, expected());
      console.log(`${isRight ? 'ok  ' : 'FAIL'} ${driver.id}, ${step}: ${JSON.stringify(found)}`);
      if (!isRight) console.log(`     expected ${JSON.stringify(expected())}`);
      holds &&= isRight;
    };
    const isFinished = async (terminal: Terminal): Promise<boolean> => {
      const enter = async (text: string): Promise<void> => {
        await sleep(TYPING_MS);
        terminal.type(text);
        await sleep(TYPING_MS);
        terminal.type('\r');
      };
      // The subagent's two requests come between those of the main agent.
      const first = [0, 3];
      await expect('at first', 1, () => first);
      await enter(script.compact);
      await expect('compacted', 1, () => null);
      const afterCompaction = latest + 1;
      await enter(PROMPT);
      await expect('a turn later', 1, () => [...first, afterCompaction]);
      await enter(script.clear);
      await patiently(() => script.cleared?.test(terminal.output) ?? true);
      await enter(PROMPT);
      await expect('cleared, and a turn later', 2, () => [afterCompaction + 1]);
      return true;
    };
    await capture(driver, workspace, site, { calls, usage: noted, isFinished });
    return holds;
  });
}
