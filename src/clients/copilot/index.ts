import { join } from 'node:path';
import { asString } from '../../base/values';
import type { Model } from '../../tokens/models';
import { CODING_ABILITIES, type Client, type Configured, type Place } from '../client';
import { BuiltIn } from '../shared/builtIn';
import { copilotLimits } from '../shared/copilotLimits';
import { versionOnDisk } from '../shared/installed';
import { GITHUB_RULES } from '../shared/ruleSyntax';
import type { Scan } from '../shared/scan';
import { inFolders } from '../shared/settings';
import table from './builtIn.json';
import { scanExtras } from './extras';
import { scanInstructions } from './instructions';
import { logs } from './logs';
import { readPlugins } from './plugins';
import { scanPluginRules } from './rules';
import { connection } from './serverConfig';
import { scanServers } from './servers';
import { copilotHome, Settings } from './settings';
import { scanSkills } from './skills';
import { scanSubagents } from './subagents';

/** The real default depends on the account, which files cannot tell. */
const ASSUMED_MODEL = 'claude-sonnet-4-6';

export const copilot: Client = {
  id: 'copilot',
  label: 'Copilot CLI',
  evidence: 'observed',
  versions: Object.keys(table),
  installedVersion: (place) => versionOnDisk(place, { program: 'copilot', npm: '@github/copilot' }),
  projectMarkers: ['copilot-instructions.md', 'instructions', 'skills', 'agents', 'copilot', 'mcp.json'].map(
    (name) => `.github/${name}`,
  ),
  alsoReads: ['AGENTS.md', '.agents/skills'],
  ownFiles: /(\/copilot-instructions|\.instructions|\.agent|\/\.github\/(rules|agents?|commands)\/.*)\.md$/,
  homeVariables: ['COPILOT_HOME'],
  connection,
  serverList: { file: '.mcp.json', key: 'mcpServers' },
  serverFiles: (host) => ({
    user: join(copilotHome(host), 'mcp-config.json'),
    unread: [
      '.copilot/mcp-config.json',
      '.github/mcp-config.json',
      ...inFolders([copilotHome(host)], ['mcp.json', 'settings.json', 'config.json']),
    ],
  }),
  instructionFile: 'AGENTS.md',
  skillsFolder: '.github/skills',
  ruleSyntax: GITHUB_RULES,
  terminal: { program: 'copilot', promptFlag: '-i' },
  abilities: CODING_ABILITIES,
  toolNames: 'str_replace',
  homeMarkers: (host) => [copilotHome(host)],
  model(place: Place): Configured<string> {
    const variable = place.host.env.COPILOT_PROVIDER_MODEL_ID ? 'COPILOT_PROVIDER_MODEL_ID' : 'COPILOT_MODEL';
    const named = place.host.env[variable];
    if (named && named !== 'auto') return { value: named, variable };
    const settings = new Settings(place);
    const value = named ? undefined : asString(settings.value('model') ?? settings.managed.model);
    return value && value !== 'auto' ? { value } : { value: ASSUMED_MODEL, assumed: true, isDefault: true };
  },
  window: promptLimit,
  logs,
  scan(scan: Scan): void {
    const { model, cwd, gitRoot, sentPath } = scan.context;
    const builtIn = new BuiltIn(scan, table, similarModel(model));
    builtIn.removeLine('cwd');
    if (gitRoot) builtIn.apply('git');
    builtIn.addTokens(scan.count(sentPath(cwd)) + (gitRoot ? scan.count(sentPath(gitRoot)) : 0));
    scanEngine(scan, builtIn);
    builtIn.addItem('GitHub Copilot');
    scan.notes.push(`${scan.clientLabel} was measured offline. Signed in, it adds web tools and GitHub's MCP server.`);
  },
};

/** What Copilot's engine finds, here and inside an editor. An editor has its own tools, and hands it further servers. */
export function scanEngine(scan: Scan, builtIn: BuiltIn, editor?: { ownTools: BuiltIn; addServers(): void }): void {
  const settings = new Settings(scan.context, scan);
  const plugins = readPlugins(scan, settings);
  scanInstructions(scan, settings, builtIn);
  scanPluginRules(scan, plugins);
  scanSkills(scan, settings, plugins, builtIn);
  scanSubagents(scan, settings, plugins);
  scanServers(scan, settings, plugins, editor?.ownTools ?? builtIn);
  editor?.addServers();
  scanExtras(scan, settings, plugins);
}

function similarModel({ id, tokenizer }: Model): string {
  if (tokenizer === 'claude-old') return ASSUMED_MODEL;
  if (tokenizer === 'claude-new') return id.includes('opus') ? 'claude-opus-5' : 'claude-sonnet-5';
  return /^gpt-[5-9]/.test(id) ? 'gpt-5.5' : 'other';
}

/** The cap on the prompt: the one stated for a provider of the user's own, else that of GitHub's service. */
function promptLimit(model: Model, place: Place): Configured<number> {
  const { env } = place.host;
  const variable = 'COPILOT_PROVIDER_MAX_PROMPT_TOKENS';
  const stated = Number(env[variable]);
  if (env.COPILOT_PROVIDER_BASE_URL && Number.isSafeInteger(stated) && stated > 0)
    return { value: stated, variable, assumed: false };
  const { prompt, longPrompt } = copilotLimits(model);
  return { value: new Settings(place).value('contextTier') === 'long_context' ? longPrompt : prompt, assumed: true };
}
