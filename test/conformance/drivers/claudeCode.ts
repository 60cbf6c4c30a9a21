import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { asObject, mergeDeep, type JsonObject } from '../../../src/base/values';
import { tryParseJson } from '../../../src/formats/json';
import { DUMMY_KEY, PROMPT, type Driver, type Launch, type Run, type Variant } from '../driver';
import { CLAUDE_CODE_FIXTURES } from '../fixtures/claudeCode';
import { CLAUDE_CODE_AGENT_FIXTURES, CLAUDE_CODE_WORKTREE_FIXTURES } from '../fixtures/claudeCodeAgents';
import { CLAUDE_CODE_CONFIG_FIXTURES } from '../fixtures/claudeCodeConfig';
import { CLAUDE_CODE_MANAGED_FIXTURES } from '../fixtures/claudeCodeManaged';
import { CLAUDE_CODE_PLUGIN_FIXTURES } from '../fixtures/claudeCodePlugins';
import { CLAUDE_CODE_SPELLINGS } from '../fixtures/claudeCodeSpellings';
import { CLAUDE_CODE_WINDOWS } from '../fixtures/claudeCodeWindows';
import { EMPTY_PLUGIN, json, ONLY_RESOURCES, serving, withFrontMatter } from '../fixtures/parts';
import { generateClaudeCode } from '../generators/claudeCode';
import { withPluginsAndHooks } from '../generators/claudeCodePlugins';
import { withClaudeSpeakers } from '../generators/speakers';
import type { Workspace } from '../workspace';
import type { Content } from '../request';

const STYLE_BODY = 'Answer in short sentences.';
/** Time for a connected server's tool list to reach the interface. */
const SETTLE_MS = 3000;
/** An Enter that arrives with the text is taken for part of a paste. */
const TYPING_MS = 1500;

function withSettings(settings: JsonObject, files: Readonly<Record<string, string>> = {}): Variant {
  return { workspace: { files: { '.claude/settings.json': json(settings), ...files } } };
}

function withStyle(...fields: string[]): Variant {
  const files = { '.claude/output-styles/short.md': withFrontMatter(['name: short', ...fields], STYLE_BODY) };
  return { ...withSettings({ outputStyle: 'short' }, files), ownText: new RegExp(STYLE_BODY) };
}

/** The list of deny rules has a variant of its own. */
function withoutTool(name: string): Variant {
  const ownText = new RegExp(`<system-reminder>\\n[^<]*\\n- ${name}\\n</system-reminder>`);
  return { ...withSettings({ permissions: { deny: [name] } }), ownText };
}

function withServer(catalog: JsonObject, env?: Workspace['env'], more?: Workspace['files']): Variant {
  const mcpServers = { notes: { command: 'node', args: serving('notes.json') } };
  const files = { '~/.claude.json': json({ mcpServers }), 'notes.json': json(catalog), ...more };
  return { workspace: { files, env, hasServers: true } };
}

export const claudeCode: Driver = {
  id: 'claude-code',
  npm: { name: `@anthropic-ai/claude-code-linux-${process.arch}`, version: '2.1.358' },
  launch,
  delegation: (name) => ({ name: 'Agent', input: { description: 'Work', prompt: PROMPT, subagent_type: name } }),
  families: [
    [
      'claude-opus-5-6',
      'claude-sonnet-5-6',
      'claude-haiku-5-5',
      'claude-fable-5-2',
      'claude-opus-5-5',
      'claude-opus-5',
      'claude-opus-4-8',
    ],
    ['claude-opus-4-7', 'claude-sonnet-5'],
    ['claude-sonnet-4-6', 'claude-opus-4-6', 'claude-opus-4-5', 'claude-sonnet-4-5', 'claude-haiku-4-5'],
  ],
  variants: {
    git: { workspace: { git: true } },
    noGitInstructions: withSettings({ includeGitInstructions: false }),
    noMemory: withSettings({ autoMemoryEnabled: false }),
    noToolSearch: { workspace: { env: { ENABLE_TOOL_SEARCH: 'false' } } },
    noBundledSkills: withSettings({ disableBundledSkills: true }),
    noAutoMode: { ...withSettings({ permissions: { defaultMode: 'default' } }), perModel: true },
    denySkill: withoutTool('Skill'),
    denyAgent: withoutTool('Agent'),
    denyBash: withoutTool('Bash'),
    // Only a model that has auto mode is told of the rules.
    denyRules: {
      ...withSettings({ permissions: { deny: ['Bash(rm:*)'] } }),
      ownText: /- Bash\(rm:\*\)/,
      perModel: true,
    },
    resources: withServer(ONLY_RESOURCES),
    resourcesInFull: withServer(ONLY_RESOURCES, { ENABLE_TOOL_SEARCH: 'false' }),
    noToolSearchWithPlugin: withServer(
      { tools: [] },
      { ENABLE_TOOL_SEARCH: 'false' },
      { ...EMPTY_PLUGIN, '~/.claude/settings.json': json({ enabledPlugins: { 'kit@market': true } }) },
    ),
    outputStyle: withStyle('keep-coding-instructions: true'),
    outputStyleWithoutCoding: withStyle(),
    styleExplanatory: withSettings({ outputStyle: 'Explanatory' }),
    styleLearning: withSettings({ outputStyle: 'Learning' }),
    styleConcise: withSettings({ outputStyle: 'Concise' }),
    styleProactive: withSettings({ outputStyle: 'Proactive' }),
  },
  lines,
  fixtures: [
    ...CLAUDE_CODE_FIXTURES,
    ...CLAUDE_CODE_CONFIG_FIXTURES,
    ...CLAUDE_CODE_MANAGED_FIXTURES,
    ...CLAUDE_CODE_SPELLINGS,
    ...CLAUDE_CODE_WINDOWS,
    ...CLAUDE_CODE_PLUGIN_FIXTURES,
    ...CLAUDE_CODE_AGENT_FIXTURES,
    ...CLAUDE_CODE_WORKTREE_FIXTURES,
  ],
  generate(random, seed) {
    const workspace = withClaudeSpeakers(generateClaudeCode(random), random, seed);
    return seed < 1000 ? workspace : withPluginsAndHooks(workspace, random);
  },
};

function launch(run: Run): Launch {
  answerFirstRun(run);
  const { installed, workspace, scratch, url } = run;
  const command = [join(installed, 'claude'), ...(workspace.model === 'default' ? [] : ['--model', workspace.model])];
  const env = {
    DISABLE_AUTOUPDATER: '1',
    CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: '1',
    ANTHROPIC_API_KEY: DUMMY_KEY,
    ANTHROPIC_BASE_URL: url,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    // Older releases take the mock for a gateway, and turn off the tool search that most users have.
    ...(!installed.includes(`@${claudeCode.npm.version}`) && {
      ENABLE_TOOL_SEARCH: run.env.ENABLE_TOOL_SEARCH ?? 'true',
    }),
  };
  const passSettingsError: Launch['converse'] = async (terminal, until) => {
    if (!hasInvalidSettings(run)) return;
    await until(() => /Continue\s*without/.test(terminal.output));
    await sleep(TYPING_MS);
    terminal.type('3');
  };
  if (!workspace.hasServers) return { command: [...command, PROMPT], env, converse: passSettingsError };
  const log = join(scratch, 'debug.log');
  return {
    command: [...command, '--debug-file', log],
    env,
    async converse(terminal, until): Promise<void> {
      await passSettingsError(terminal, until);
      await until(() => haveConnected(log));
      await sleep(SETTLE_MS);
      await until(() => haveConnected(log));
      terminal.type(PROMPT);
      await sleep(TYPING_MS);
      terminal.type('\r');
    },
  };
}

function hasInvalidSettings({ workspace }: Run): boolean {
  return Object.entries(workspace.files ?? {}).some(
    ([path, content]) =>
      /settings(\.local)?\.json$/.test(path) &&
      typeof content === 'string' &&
      tryParseJson(content.trim()) === undefined,
  );
}

/** Servers connect in the background, and a prompt that is typed early goes without them. */
function haveConnected(log: string): boolean {
  const text = existsSync(log) ? readFileSync(log, 'utf8') : '';
  const started = text.match(/MCP server "[^"]*": Starting connection/g)?.length ?? 0;
  const settled = text.match(/MCP server "[^"]*":? (Connection established|Connection failed after)/g)?.length ?? 0;
  return started > 0 && settled >= started;
}

/** The theme, the dummy key and trust in the folder. Imports from outside are declined, unless a fixture approves. */
function answerFirstRun({ home, project, cwd, env }: Run): void {
  const path = join(env.CLAUDE_CONFIG_DIR ?? home, '.claude.json');
  const trusted = { hasTrustDialogAccepted: true, hasClaudeMdExternalIncludesWarningShown: true };
  const answers = {
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: [DUMMY_KEY.slice(-20)], rejected: [] },
    projects: { [project]: trusted, [cwd]: trusted },
  };
  writeFileSync(
    path,
    json(mergeDeep(answers, existsSync(path) ? asObject(JSON.parse(readFileSync(path, 'utf8'))) : {})),
  );
}

/** Each listing: the prefix of its keys, a pattern for the paragraph after its heading, and one for an entry. */
const LISTINGS = [
  ['skill', /^.*skills are available.*:\n+((?:[^\n<].*\n)+)/m, /^- ([\w-]+).*\n(?:(?!- ).+\n)*/gm],
  ['agent', /^.*agent types.*:\n+((?:[^\n<].*\n)+)/m, /^- ([\w-]+).*\n(?:(?!- ).+\n)*/gm],
  ['deferred', /^.*deferred tools are now.*:\n+((?:[^\n<].*\n)+)/m, /^(\w+).*\n/gm],
] as const;

function lines({ texts }: Content): Record<string, string> {
  const text = `${texts.join('\n\n')}\n`;
  return Object.fromEntries(
    LISTINGS.flatMap(([prefix, listing, entry]) => {
      const paragraph = listing.exec(text)?.[1];
      if (!paragraph) throw new Error(`the request has no ${prefix} listing where the driver expects one`);
      return [...paragraph.matchAll(entry)].map(([line, name]) => [`${prefix}:${name}`, line] as const);
    }),
  );
}
