import { join } from 'node:path';
import { asString } from '../../base/values';
import type { Model } from '../../tokens/models';
import { CODING_ABILITIES, type Client, type Configured, type Place } from '../client';
import { BuiltIn } from '../shared/builtIn';
import { versionOnDisk } from '../shared/installed';
import { inFolders } from '../shared/misplacedServers';
import { GITHUB_RULES } from '../shared/ruleSyntax';
import type { Scan } from '../shared/scan';
import table from './builtIn.json';
import { scanExtras } from './extras';
import { scanInstructions } from './instructions';
import { logs } from './logs';
import { scanPluginRules } from './pluginRules';
import { readPlugins } from './plugins';
import { connection } from './serverConfig';
import { scanServers } from './servers';
import { copilotHome, Settings } from './settings';
import { scanSkills } from './skills';
import { scanSubagents } from './subagents';
import { promptLimit } from './window';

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
    const settings = new Settings(scan.context, scan);
    const builtIn = new BuiltIn(scan, table, similarModel(model));
    builtIn.removeLine('cwd');
    if (gitRoot) builtIn.apply('git');
    builtIn.apply({ text: scan.count(sentPath(cwd)) + (gitRoot ? scan.count(sentPath(gitRoot)) : 0), tools: {} });
    const plugins = readPlugins(scan, settings);
    scanInstructions(scan, settings, builtIn);
    scanPluginRules(scan, plugins);
    scanSkills(scan, settings, plugins, builtIn);
    scanSubagents(scan, settings, plugins);
    scanServers(scan, settings, plugins, builtIn);
    scanExtras(scan, settings, plugins);
    builtIn.addItem('GitHub Copilot');
    scan.notes.push(`${scan.clientLabel} was measured offline. Signed in, it adds web tools and GitHub's MCP server.`);
  },
};

function similarModel({ id, tokenizer }: Model): string {
  if (tokenizer === 'claude-old') return ASSUMED_MODEL;
  if (tokenizer === 'claude-new') return id.includes('opus') ? 'claude-opus-5' : 'claude-sonnet-5';
  return /^gpt-[5-9]/.test(id) ? 'gpt-5.5' : 'other';
}
