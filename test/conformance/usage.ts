import { isDeepStrictEqual } from 'node:util';
import type { Analysis } from '../../src/analysis/analysis';
import { measureServers } from '../../src/features/servers/measure';
import { Session } from '../../src/analysis/session';
import { usageOf } from '../../src/features/usage/index';
import type { JsonObject } from '../../src/base/values';
import type { Usage as Logged } from '../../src/features/usage/usage';
import { capture } from './capture';
import type { Driver } from './driver';
import { described, json, REAL_SERVERS } from './fixtures/parts';
import type { ToolCall, Usage } from './mock/wire';
import { withSite, type Workspace } from './workspace';

interface Scenario {
  readonly model: string;
  readonly skillsFolder: string;
  readonly config: Readonly<Record<string, string>>;
  /** The tool twice and the skill once. */
  readonly calls: readonly ToolCall[];
}

export const USAGE_PACKAGES = { FILESYSTEM: REAL_SERVERS.packages.FILESYSTEM };

const TOOL = 'list_allowed_directories';
const SERVER = { command: 'node', args: REAL_SERVERS.args.filesystem };
const MEASURING_MS = 120_000;
/** How long a client may take to log its last reply. */
const LOGGING_MS = 15_000;
const USES = { files: 2, [TOOL]: 2, read_text_file: 0, release: 1, unused: 0 };

function twice(name: string, input: JsonObject = {}): ToolCall[] {
  return [
    { name, input },
    { name, input },
  ];
}

const SCENARIOS: Readonly<Record<string, Scenario>> = {
  'claude-code': {
    model: 'claude-sonnet-4-6',
    skillsFolder: '.claude/skills',
    config: {
      '~/.claude.json': json({ mcpServers: { files: SERVER } }),
      '~/.claude/settings.json': json({ permissions: { allow: ['mcp__files', 'Skill'] } }),
    },
    calls: [
      { name: 'ToolSearch', input: { query: `select:mcp__files__${TOOL}` } },
      ...twice(`mcp__files__${TOOL}`),
      { name: 'Skill', input: { skill: 'release' } },
    ],
  },
  opencode: {
    model: 'claude-sonnet-4-6',
    skillsFolder: '.agents/skills',
    config: { 'opencode.json': json({ mcp: { files: { type: 'local', command: ['node', ...SERVER.args] } } }) },
    calls: [...twice(`files_${TOOL}`), { name: 'skill', input: { name: 'release' } }],
  },
  codex: {
    model: 'gpt-6.2-sol',
    skillsFolder: '.agents/skills',
    config: {
      '~/.codex/config.toml': `[mcp_servers.files]\ncommand = "node"\nargs = ${JSON.stringify(SERVER.args)}\nrequired = true\n`,
    },
    calls: [
      { name: 'exec', input: `for (const _ of [1, 2]) text(await tools.mcp__files__${TOOL}({}));` },
      { name: 'exec', input: 'text(await tools.exec_command({ cmd: "cat .agents/skills/release/SKILL.md" }));' },
    ],
  },
  gemini: {
    model: 'gemini-3.1-pro-preview',
    skillsFolder: '.agents/skills',
    config: {
      '~/.gemini/settings.json': json({
        mcpServers: { files: { ...SERVER, trust: true } },
        tools: { allowed: ['activate_skill'] },
      }),
    },
    calls: [...twice(`mcp_files_${TOOL}`), { name: 'activate_skill', input: { name: 'release' } }],
  },
  copilot: {
    model: 'claude-sonnet-4.6',
    skillsFolder: '.github/skills',
    config: { '.mcp.json': json({ mcpServers: { files: SERVER } }) },
    calls: [...twice(`files-${TOOL}`), { name: 'skill', input: { skill: 'release' } }],
  },
};

/** No sum of the wrong parts, and no other turn, gives the same figure. */
export function usageAt(turn: number): Usage {
  return { input: 35_211 + 1009 * turn, cacheRead: 30_000 + 500 * turn, cacheWrite: 2200, output: 67 };
}

/** Runs the client through its scenario, and says whether its log gives the mock's figures and calls. */
export async function checkUsage(driver: Driver, vocabulary: string): Promise<boolean> {
  const scenario = SCENARIOS[driver.id];
  if (!scenario) throw new Error(`${driver.id} has no scenario for its log`);
  const { calls } = scenario;
  const workspace = workspaceOf(scenario);
  const turns = Array.from({ length: calls.length + 1 }, (_, turn) => usageAt(turn).input);
  const expected = { conversations: 1, tokens: turns.at(-1), turns, uses: USES, results: 2 };
  const found = await withSite(workspace, async (site) => {
    const session = new Session({ home: site.home, env: site.env, platform: process.platform });
    const request = { folder: site.project, client: driver.id, vocabulary };
    const servers = (await session.analyse(request)).setup.servers.map(({ definition }) => definition);
    await measureServers(session, servers, { timeoutMs: MEASURING_MS });
    const read = async (): Promise<JsonObject> => {
      const analysis = await session.analyse(request);
      return figuresOf(await usageOf(session, analysis), analysis);
    };
    let deadline: number | undefined;
    const isFinished = async (): Promise<boolean> =>
      Date.now() > (deadline ??= Date.now() + LOGGING_MS) || isDeepStrictEqual(await read(), expected);
    await capture(driver, workspace, site, { calls, usage: usageAt, isFinished });
    return read();
  });
  const holds = isDeepStrictEqual(found, expected);
  console.log(`${holds ? 'ok  ' : 'FAIL'} ${driver.id} ${driver.npm.version}: ${JSON.stringify(found)}`);
  if (!holds) console.log(`     expected ${JSON.stringify(expected)}`);
  return holds;
}

function workspaceOf({ model, skillsFolder, config }: Scenario): Workspace {
  const skills = ['release', 'unused'].map(
    (name) => [`${skillsFolder}/${name}/SKILL.md`, described(name, name)] as const,
  );
  const files = { ...config, ...Object.fromEntries(skills) };
  return { name: 'usage', model, files, packages: USAGE_PACKAGES, hasServers: true };
}

function figuresOf({ conversations, conversation, items, results }: Logged, analysis: Analysis): JsonObject {
  const usesOf = (name: string): number | undefined =>
    items.find(({ id }) => id === analysis.items.find((item) => item.name === name)?.id)?.uses;
  return {
    conversations,
    tokens: conversation?.tokens,
    turns: conversation?.turns,
    uses: Object.fromEntries(Object.keys(USES).map((name) => [name, usesOf(name)])),
    results: results.find(({ tool, total }) => tool.includes(TOOL) && total > 0)?.calls,
  };
}
