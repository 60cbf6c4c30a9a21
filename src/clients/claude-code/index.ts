import { join } from 'node:path';
import { asString } from '../../base/values';
import { resolveModel } from '../../tokens/models';
import { CODING_ABILITIES, type Client, type Configured, type Place } from '../client';
import { BuiltIn } from '../shared/builtIn';
import { versionOnDisk } from '../shared/installed';
import { isYes } from '../shared/listed';
import { yamlEntry } from '../shared/ruleSyntax';
import type { Scan } from '../shared/scan';
import { inFolders } from '../shared/settings';
import { speakAs } from './agentPrompt';
import { scanConnectors } from './connectors';
import { mainAgentModel, scanMainAgent, subagentStarts } from './customAgents';
import { scanMemory, scanOutputStyle } from './extras';
import { scanHooks } from './hooks';
import { scanInstructions } from './instructions';
import { latestLogs, logs } from './logs';
import { allowedModel } from './managed';
import { foreignDensity, hasLongPrompt, usedWindow } from './models';
import { scanPermissions } from './permissions';
import { enabledPlugins } from './plugins';
import { modelOf, tableOf, VERSIONS } from './releases';
import { connection } from './serverConfig';
import { scanServers } from './servers';
import { configFolder, managedFolder, Settings, statePath } from './settings';
import { scanSkills } from './skills';
import type { Speaker } from './speaker';
import { scanSubagents } from './subagents';
import { scanMode, scanSwitches } from './switches';
import { worktreeTokens } from './worktree';

export const claudeCode: Client = {
  id: 'claude-code',
  label: 'Claude Code',
  evidence: 'observed',
  versions: VERSIONS,
  projectMarkers: ['CLAUDE.md', 'CLAUDE.local.md', '.claude', '.mcp.json'],
  leavesBehind: /^(settings(\.local)?\.json|launch\.json|.*\.lock|worktrees|\.DS_Store)$/,
  alsoReads: ['AGENTS.md'],
  ownFiles: /\/CLAUDE(\.\w+)?\.md$|\/\.claude\/(rules|agents?|commands)\/.*\.md$/,
  homeVariables: ['CLAUDE_CONFIG_DIR'],
  connection,
  editorMarkers: { extensions: ['anthropic.claude-code'] },
  modelMaker: 'anthropic',
  serverList: { file: '.mcp.json', key: 'mcpServers' },
  serverFiles: (host) => ({
    user: statePath(host),
    managed: {
      unread: [join(managedFolder(host), 'managed-settings.json')],
      right: join(managedFolder(host), 'managed-mcp.json'),
    },
    unread: [
      '.claude.json',
      ...inFolders(
        ['.claude', configFolder(host)],
        ['settings.json', 'settings.local.json', 'mcp.json', '.mcp.json', 'mcp_servers.json', 'mcp-servers.json'],
      ),
    ],
  }),
  instructionFile: 'CLAUDE.md',
  skillsFolder: '.claude/skills',
  skillMacros: /(?<!\S)!`|```!|\$ARGUMENTS|\$\{CLAUDE_/,
  hasImports: true,
  ruleSyntax: { folder: '.claude/rules', ending: '.md', entriesOf: ({ paths }) => yamlEntry('paths', paths) },
  terminal: { program: 'claude' },
  abilities: CODING_ABILITIES,
  homeMarkers: (host) => [configFolder(host), join(host.home, '.claude.json')],
  installedVersion: (place, mayReadLogs) =>
    versionOnDisk(place, {
      program: 'claude',
      npm: '@anthropic-ai/claude-code',
      extension: 'anthropic.claude-code',
      logs: mayReadLogs ? { format: logs, paths: latestLogs(place) } : undefined,
    }),
  model: configuredModel,
  window: (model, place, _editor, version) => usedWindow(model, new Settings(place), version),
  logs,
  scan: read,
};

function configuredModel(place: Place, version?: string): Configured<string> {
  const settings = new Settings(place);
  const variable = settings.env.ANTHROPIC_MODEL ? 'ANTHROPIC_MODEL' : undefined;
  const named = variable ? settings.env[variable] : (mainAgentModel(place, settings) ?? settings.value('model'));
  const written = allowedModel(settings, asString(named) || 'default');
  const alias = written.replace(/^(default|best)\b/, 'opus').replace(/^opusplan/, 'sonnet');
  const pinned = `ANTHROPIC_DEFAULT_${alias.toUpperCase()}_MODEL`;
  const value = settings.env[pinned] || modelOf(alias, version);
  // A provider's own name for a model, such as a Bedrock profile, hides it unless the settings pair the two.
  const paired = Object.entries(settings.table('modelOverrides')).find(([, name]) => name === value)?.[0];
  return settings.env[pinned]
    ? { value: paired ?? value, variable: pinned }
    : { value: paired ?? value, variable, isDefault: written === 'default' };
}

/** What the main conversation is sent, or else this subagent's. */
function read(scan: Scan, subagent?: Speaker): void {
  const { model, gitRoot, version } = scan.context;
  const settings = new Settings(scan.context, scan);
  const withLongPrompt = model.tokenizer === 'claude-new' ? 'claude-sonnet-5' : 'claude-sonnet-4-5';
  const similar = hasLongPrompt(model) ? withLongPrompt : resolveModel(modelOf('opus', version)).id;
  const builtIn = new BuiltIn(scan, tableOf(version), similar, foreignDensity(model));
  scan.variable('CLAUDE_CONFIG_DIR');
  const mode = scanMode(scan, settings, builtIn);
  if (mode === 'bare') return builtIn.addItem();

  if (!settings.isOn('includeGitInstructions', 'CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS'))
    builtIn.apply('noGitInstructions');
  else if (gitRoot) builtIn.apply('git');
  builtIn.addTokens(worktreeTokens(scan));
  if (!mode) scanCustomisations(scan, settings, builtIn, subagent);
  scanSwitches(scan, settings, builtIn);
  scanPermissions(scan, settings, builtIn);
  builtIn.addItem();
}

function scanCustomisations(scan: Scan, settings: Settings, builtIn: BuiltIn, subagent?: Speaker): void {
  const plugins = enabledPlugins(scan, settings);
  if (subagent) speakAs(scan, settings, builtIn, subagent);
  else scanMainAgent(scan, settings, builtIn, plugins);
  if (!isYes(subagent?.fields.omitClaudeMd)) {
    scanInstructions(scan, settings);
    scanMemory(scan, settings, builtIn);
  }
  if (!subagent) scanOutputStyle(scan, settings, builtIn, plugins);
  scanSkills(scan, settings, builtIn, plugins);
  if (!subagent) scanSubagents(scan, settings, builtIn, plugins, subagentStarts(scan, settings, claudeCode, read));
  scanServers(scan, settings, builtIn, plugins);
  scanConnectors(scan, settings);
  if (!subagent) scanHooks(scan, settings, plugins);
}
