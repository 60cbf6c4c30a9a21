import { join } from 'node:path';
import { asString } from '../../base/values';
import { isInside } from '../../files/paths';
import { CODING_ABILITIES, type Client } from '../client';
import { BuiltIn, type BuiltInTable } from '../shared/builtIn';
import { inFolders } from '../shared/misplacedServers';
import type { Scan } from '../shared/scan';
import { addSpareToolLevers } from '../shared/spareTools';
import table from './builtIn.json';
import { codexHome, Config } from './config';
import { addUnmeasured, scanConfiguredText } from './extras';
import { scanInstructions } from './instructions';
import { logs } from './logs';
import { defaultModel, LATEST, traitsOf, WITH_DESCRIPTIONS } from './models';
import { addPluginDirections, readPlugins } from './plugins';
import { scanRoles } from './roles';
import { scanServers } from './servers';
import { scanSkills } from './skills';
import { usableWindow } from './window';

/** How often Codex's own text names the working folder. The table is measured at a project's root. */
const FOLDER_MENTIONS = 8;

export const codex: Client = {
  id: 'codex',
  label: 'Codex',
  evidence: 'observed',
  versions: [LATEST, WITH_DESCRIPTIONS],
  projectMarkers: ['.codex', 'AGENTS.override.md'],
  alsoReads: ['AGENTS.md', '.agents/skills'],
  editorMarkers: { extensions: ['openai.chatgpt'] },
  modelMaker: 'openai',
  serverList: { file: '.codex/config.toml', key: 'mcp_servers' },
  serverFiles: (host) => ({
    user: join(codexHome(host), 'config.toml'),
    unread: inFolders(['.codex', codexHome(host)], ['mcp.json', '.mcp.json', 'mcp.toml', 'config.json']),
  }),
  instructionFile: 'AGENTS.md',
  skillsFolder: '.agents/skills',
  terminal: { program: 'codex' },
  abilities: CODING_ABILITIES,
  homeMarkers: (host) => [codexHome(host)],
  model(place, version) {
    const value = asString(new Config(place).value('model'));
    return { value: value ?? defaultModel(version), isDefault: value === undefined };
  },
  window: usableWindow,
  logs,
  scan(scan: Scan): void {
    const config = new Config(scan.context, scan);
    const traits = traitsOf(scan.context.model.id, scan.context.version);
    const rows = (table as BuiltInTable)[scan.context.version ?? LATEST];
    const builtIn = new BuiltIn(scan, table, rows?.[traits.row] ? traits.row : defaultModel(scan.context.version));
    scanInstructions(scan, config);
    scanConfiguredText(scan, config, builtIn);
    const plugins = readPlugins(scan, config);
    scanSkills(scan, config, plugins, traits, builtIn);
    scanRoles(scan, config, builtIn);
    scanServers(scan, config, plugins, traits);
    addPluginDirections(scan, traits);
    addUnmeasured(scan, config, plugins);
    const { cwd, root } = scan.context;
    const top = config.mainCheckout && isInside(config.mainCheckout, cwd) ? config.mainCheckout : root;
    const belowRoot = cwd.slice(top.length);
    builtIn.apply({ text: FOLDER_MENTIONS * scan.count(belowRoot), tools: {} });
    const subagents = builtIn.toolNames.filter((name) => name.endsWith('.spawn_agent'));
    addSpareToolLevers(scan, builtIn, { subagents }, () => config.edit(['agents', 'enabled'], false));
    builtIn.addItem();
    if (config.isUntrusted) scan.notes.push('The folder is marked as untrusted, so Codex reads only its skills.');
    else if (!config.trust && config.dotFolders.some((folder) => scan.context.tree.kind(folder)))
      scan.notes.push('Codex reads the settings and roles in .codex once you trust the folder. They are counted.');
  },
};
