import { join } from 'node:path';
import { valueAt } from '../../base/values';
import type { ServerDefinition } from '../../mcp/definition';
import { copilotHome } from '../copilot/settings';
import { defineEditorServers } from '../shared/editorServers';
import type { Scan } from '../shared/scan';
import { addInactiveServer, LOSES_SERVERS, serverEntries, type ServerEntry } from '../shared/servers';
import { addUnknowable } from '../shared/unmeasured';
import type { Connection } from '../shared/variables';
import type { Settings } from './settings';

/** From VS Code's source. */
export const connection: Connection = {
  allowsNullInstructions: true,
  capabilities: {
    roots: { listChanged: true },
    sampling: {},
    elicitation: { form: {}, url: {} },
    tasks: { list: {}, cancel: {}, requests: { sampling: { createMessage: {} }, elicitation: { create: {} } } },
    extensions: { 'io.modelcontextprotocol/ui': { mimeTypes: ['text/html;profile=mcp-app'] } },
  },
  redirectUrl: 'http://127.0.0.1:33418/',
};
/** The sources that `chat.mcp.discovery.enabled` can add. Only Copilot CLI's is read here. */
const OTHER_APPS = ['claude-desktop', 'windsurf', 'cursor-global', 'cursor-workspace'];

/** The Copilot harness reads `.mcp.json` and Copilot CLI's file itself, so those are left out for it. */
export function declaredServers(scan: Scan, settings: Settings, isLocal: boolean): ServerDefinition[] {
  const { cwd, host } = scan.context;
  const read = (path: string, key: string): ServerEntry[] =>
    serverEntries(scan.readJson(path, 'jsonc', LOSES_SERVERS), [key]);
  const discovery = settings.value('chat.mcp.discovery.enabled');
  const discovers = (source: string): unknown =>
    typeof discovery === 'boolean' ? discovery : valueAt(discovery, [source]);
  const entries = [
    ...read(join(cwd, '.vscode', 'mcp.json'), 'servers'),
    ...(isLocal && settings.isOn('chat.mcp.workspaceRootConfig.enabled')
      ? read(join(cwd, '.mcp.json'), 'mcpServers')
      : []),
    ...devContainerEntries(scan),
    ...read(settings.profile.mcp, 'servers'),
    ...(isLocal && discovers('copilot') !== false
      ? read(join(copilotHome(host), 'mcp-config.json'), 'mcpServers')
      : []),
  ];
  if (settings.value('chat.mcp.access') === 'none') {
    for (const entry of entries) addInactiveServer(scan, entry, 'Turned off with chat.mcp.access.');
    return [];
  }
  for (const source of OTHER_APPS.filter((name) => discovers(name) === true))
    addUnknowable(scan, `Servers of ${source}`, 'chat.mcp.discovery.enabled adds them, and they are not read.');
  const isTaken = ({ name }: ServerEntry): boolean => scan.servers.some(({ definition }) => definition.name === name);
  for (const entry of entries.filter(isTaken))
    addInactiveServer(scan, entry, "Counted once, with the server of the same name in Copilot's own files.");
  const own = entries.filter((entry) => !isTaken(entry));
  return defineEditorServers(scan, own, { connection, unsetInEnv: 'empty' });
}

/** VS Code adds these servers when it opens the folder in its dev container. Of several containers, the first with servers counts. */
function devContainerEntries(scan: Scan): ServerEntry[] {
  const folder = join(scan.context.cwd, '.devcontainer');
  const paths = [
    join(folder, 'devcontainer.json'),
    `${folder}.json`,
    ...scan.context.tree.list(folder).map((name) => join(folder, name, 'devcontainer.json')),
  ];
  const withServers = paths.filter((path) => scan.read(path)?.text.includes('"mcp"'));
  const [document] = withServers.flatMap((path) => scan.readJson(path, 'jsonc', LOSES_SERVERS) ?? []);
  const entries = serverEntries(document, ['customizations', 'vscode', 'mcp', 'servers']);
  if (document && entries.length > 0)
    scan.notes.push(`The servers in ${scan.nameOf(document.file.path)} are sent only inside the dev container.`);
  return entries;
}
