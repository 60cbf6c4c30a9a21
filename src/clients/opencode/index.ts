import { join } from 'node:path';
import { asString, isObject } from '../../base/values';
import { relativeSlashed } from '../../files/paths';
import type { Start } from '../../report/item';
import { CODING_ABILITIES, type Client, type Configured, type Place } from '../client';
import { BuiltIn } from '../shared/builtIn';
import { versionOnDisk } from '../shared/installed';
import type { Scan } from '../shared/scan';
import { inFolders } from '../shared/settings';
import { addSpareToolLevers } from '../shared/spareTools';
import { itemsApart, startOf, subagentContext } from '../shared/start';
import { addAgents, readAgents, type Agent } from './agents';
import table from './builtIn.json';
import { Config, globalFolder } from './config';
import { addCode, addUnread } from './extras';
import { scanInstructions } from './instructions';
import { openCodeLogs } from './logs';
import { permissionsOf } from './permissions';
import { connection, scanServers } from './servers';
import { scanSkills } from './skills';
import { contextLimit } from './window';

const DEFAULT_MODEL = 'claude-sonnet-4-6';
/** Each of these adds a tool for searching the web, as OpenCode's own providers do. */
const WEB_SEARCH = ['EXPERIMENTAL', 'ENABLE_EXA', 'EXPERIMENTAL_EXA', 'ENABLE_PARALLEL', 'EXPERIMENTAL_PARALLEL'].map(
  (name) => `OPENCODE_${name}`,
);
const SPARE = {
  questions: ['question'],
  todos: ['todowrite'],
  web: ['webfetch'],
  skills: ['skill'],
  subagents: ['task'],
};

export const openCode: Client = {
  id: 'opencode',
  label: 'OpenCode',
  evidence: 'observed',
  versions: Object.keys(table),
  installedVersion: (place) => versionOnDisk(place, { program: 'opencode', npm: 'opencode' }),
  projectMarkers: ['opencode.json', 'opencode.jsonc', '.opencode'],
  alsoReads: ['AGENTS.md', '.agents/skills'],
  ownFiles: /\/opencode\.jsonc?$|\/\.opencode\/(rules|agents?|commands)\/.*\.md$/,
  homeVariables: ['OPENCODE_CONFIG', 'OPENCODE_CONFIG_DIR'],
  connection,
  editorMarkers: { extensions: ['sst-dev.opencode'] },
  serverList: { file: 'opencode.json', key: 'mcp', entry: { type: 'local', command: ['server'] } },
  serverFiles: (host) => ({
    user: join(globalFolder(host), 'opencode.json'),
    alsoRead: inFolders(['.', '.opencode', globalFolder(host)], ['opencode.json', 'opencode.jsonc']),
    unread: ['.opencode.json', ...inFolders(['.opencode', globalFolder(host)], ['mcp.json', '.mcp.json'])],
  }),
  instructionFile: 'AGENTS.md',
  skillsFolder: '.agents/skills',
  terminal: { program: 'opencode', promptFlag: '--prompt' },
  logs: openCodeLogs,
  abilities: CODING_ABILITIES,
  homeMarkers: (host) => [globalFolder(host), join(host.home, '.opencode')],
  model(place: Place): Configured<string> {
    const config = new Config(place);
    const value = config.text('agent', mainAgentName(config), 'model') || config.text('model');
    return value ? { value } : { value: DEFAULT_MODEL, isDefault: true };
  },
  window: (model, place) => contextLimit(model, new Config(place), openCode.model(place).value),
  scan: read,
};

/** What the main conversation is sent, or else this subagent's. */
function read(scan: Scan, subagent?: Agent): void {
  const config = new Config(scan.context, scan);
  const builtIn = new BuiltIn(scan, table, similarModel(scan.context.model.id));
  const agents = readAgents(scan, config);
  const name = subagent?.name ?? mainAgentName(config);
  const main = agents.find((agent) => agent.name === name);
  const permissions = permissionsOf(config.merged, name, main?.fields ?? {}, subagent !== undefined);
  scanInstructions(scan, config);
  scanSkills(scan, config, permissions, builtIn);
  addAgents(scan, config, permissions, builtIn, { agents, main, startOf: (agent) => subagentStart(scan, agent) });
  scanServers(scan, config, permissions, builtIn);
  addCode(scan, config);
  addUnread(scan, config);
  if (config.isSet(...WEB_SEARCH) || /^opencode(-go)?\//.test(openCode.model(scan.context).value))
    builtIn.apply('webSearch');
  builtIn.removeTools((tool) => permissions.removesTool(tool));
  // A plain denial would overwrite the user's own rules for that tool.
  addSpareToolLevers(scan, builtIn, SPARE, (tool) =>
    isObject(config.value('permission', tool)) ? [] : config.edit(['permission', tool], 'deny'),
  );
  builtIn.addItem();
  scan.canRead = (path): boolean =>
    ![path, relativeSlashed(scan.context.root, path)].some((written) => permissions.denies('read', written));
}

function subagentStart(scan: Scan, agent: Agent): Start {
  const context = subagentContext(scan, openCode, asString(agent.fields.model));
  const items = itemsApart(scan, context, (apart) => read(apart, agent));
  return startOf(context, items);
}

function mainAgentName(config: Config): string {
  return asString(config.value('default_agent')) ?? 'build';
}

/** OpenCode picks its prompt by what the model's id contains. */
function similarModel(id: string): string {
  if (/gpt-4|o1|o3/.test(id)) return 'gpt-4.1';
  if (id.includes('gpt'))
    return id.includes('gpt-6') ? 'gpt-6.2-sol' : id.includes('codex') ? 'gpt-5.3-codex' : 'gpt-5.6-terra';
  if (id.includes('gemini-')) return 'gemini-3.1-pro';
  if (!id.includes('claude')) return 'other';
  return /-(3|4(-[1-6])?)(-[a-z]|$)/.test(id) ? DEFAULT_MODEL : 'claude-opus-5';
}
