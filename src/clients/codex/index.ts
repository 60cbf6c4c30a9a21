import { join } from 'node:path';
import { asString, valueAt } from '../../base/values';
import { isInside } from '../../files/paths';
import { locateKey } from '../../formats/document';
import { CODING_ABILITIES, type Client } from '../client';
import { BuiltIn } from '../shared/builtIn';
import { versionOnDisk } from '../shared/installed';
import type { Scan } from '../shared/scan';
import { inFolders } from '../shared/settings';
import { addSpareToolLevers } from '../shared/spareTools';
import { codexHome, Config, profilesOf } from './config';
import { addUnmeasured, scanConfiguredText } from './extras';
import { scanInstructions } from './instructions';
import { connection } from './launch';
import { latestLogs, logs } from './logs';
import { adjustOwnText } from './ownText';
import { addPluginDirections, readPlugins } from './plugins';
import { defaultModel, SPAWN_TOOL, tableOf, traitsOf, VERSIONS } from './releases';
import { scanRoles } from './roles';
import { scanServers } from './servers';
import { scanSkills } from './skills';
import { usableWindow } from './window';

/** How often Codex's own text names the working folder. The table is measured at a project's root. */
const FOLDER_MENTIONS = 8;
const RETIRED_PROFILE =
  'sets "profile", so Codex will not start. Move the profile to NAME.config.toml, and give --profile NAME';

export const codex: Client = {
  id: 'codex',
  label: 'Codex',
  evidence: 'observed',
  versions: VERSIONS,
  projectMarkers: ['.codex', 'AGENTS.override.md'],
  alsoReads: ['AGENTS.md', '.agents/skills'],
  speaksForSharedFiles: true,
  ownFiles: /\/\.codex\/((rules|agents?|commands)\/.*\.(md|toml)|config\.toml)$/,
  homeVariables: ['CODEX_HOME'],
  connection,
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
  toolNames:
    'apply_patch update_plan view_image exec_command write_stdin spawn_agent web_search request_user_input tool_search',
  hasNamespaces: true,
  homeMarkers: (host) => [codexHome(host)],
  // The editor extension numbers its releases in its own way, so only its logs tell which Codex it holds.
  installedVersion: (place, mayReadLogs) =>
    versionOnDisk(place, {
      program: 'codex',
      npm: '@openai/codex',
      logs: mayReadLogs ? { format: logs, paths: latestLogs(place) } : undefined,
    }),
  profiles: profilesOf,
  model(place, version) {
    const value = asString(new Config(place).value('model'));
    return { value: value ?? defaultModel(version), isDefault: value === undefined };
  },
  window: (model, place, _editor, version) => usableWindow(model, place, version),
  logs,
  scan(scan: Scan): void {
    const config = new Config(scan.context, scan);
    const traits = traitsOf(scan.context.model.id, scan.context.version);
    const builtIn = new BuiltIn(scan, tableOf(traits, scan.context.version), traits.row);
    const retired = config.ofUser.find(({ value }) => valueAt(value, ['profile']));
    if (retired) scan.reportBroken(locateKey(retired, ['profile']), RETIRED_PROFILE);
    adjustOwnText(scan, config, builtIn);
    scanInstructions(scan, config);
    scanConfiguredText(scan, config, builtIn);
    const plugins = readPlugins(scan, config);
    scanSkills(scan, config, plugins, traits, builtIn);
    scanRoles(scan, config, builtIn);
    scanServers(scan, config, plugins, traits, builtIn);
    addPluginDirections(scan, traits);
    addUnmeasured(scan, config, plugins);
    const { cwd, root } = scan.context;
    const top = config.mainCheckout && isInside(config.mainCheckout, cwd) ? config.mainCheckout : root;
    builtIn.addTokens(FOLDER_MENTIONS * scan.count(cwd.slice(top.length)));
    addSpareToolLevers(scan, builtIn, { subagents: [SPAWN_TOOL] }, () => config.edit(['agents', 'enabled'], false));
    builtIn.addItem();
    if (config.isUntrusted) scan.notes.push('The folder is marked as untrusted, so Codex reads only its skills.');
    else if (!config.trust && config.dotFolders.some((folder) => scan.context.tree.kind(folder)))
      scan.notes.push('Codex reads the settings and roles in .codex once you trust the folder. They are counted.');
  },
};
