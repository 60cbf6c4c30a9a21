import { join } from 'node:path';
import { asString, type JsonObject } from '../../base/values';
import { isInside, relativeSlashed, stemOf } from '../../files/paths';
import type { TextFile } from '../../files/tree';
import type { Start } from '../../report/item';
import type { BuiltIn } from '../shared/builtIn';
import {
  addListed,
  addRejected,
  addUnlisted,
  isMarkdownInAnyCase,
  withoutShadowed,
  type Described,
} from '../shared/listed';
import type { Scan } from '../shared/scan';
import { markdownAt, projectFolders, unlocked } from './folders';
import { claudeFault, claudeFrontMatter } from './frontMatter';
import { pluginPaths, type Plugin } from './plugins';
import type { Settings } from './settings';
import { toolRules } from './speaker';

export interface Subagent extends Described {
  readonly fields: JsonObject;
}

/** Highest precedence first. */
export function findSubagents(scan: Scan, settings: Settings, plugins: readonly Plugin[]): Subagent[] {
  const folders = projectFolders(scan, 'agents');
  const isAboveHome = (folder: string): boolean => isInside(join(folder, '..', '..'), scan.context.host.home);
  const ranked = [
    settings.managedPath('agents'),
    ...folders.filter((folder) => !isAboveHome(folder)),
    join(settings.folder, 'agents'),
    ...folders.filter(isAboveHome),
  ];
  // Within one folder, the later of two files with the same name wins.
  const own = ranked.flatMap((folder) => markdownAt(scan, folder).reverse());
  const installed = plugins.flatMap((plugin) =>
    pluginPaths(plugin, 'agents').flatMap((path) =>
      markdownAt(scan, path, isMarkdownInAnyCase).map((file) => pluginSubagent(file, plugin, path)),
    ),
  );
  return unlocked(scan, settings, 'agents', [...own.flatMap((file) => ownSubagent(scan, file) ?? []), ...installed]);
}

export function scanSubagents(
  scan: Scan,
  settings: Settings,
  builtIn: BuiltIn,
  plugins: readonly Plugin[],
  startOf: (agent: Subagent) => () => Start,
): void {
  const agents = withoutShadowed(scan, findSubagents(scan, settings, plugins));
  const { speaker } = settings;
  const isDenied = (name: string): boolean =>
    speaker?.hides(name) === true ||
    settings.denied.some((rule) => rule === `Agent(${name})` || rule === `Task(${name})`);
  const isGone = (name: string): boolean => settings.removed.includes(`agent:${name}`) || agents.has(name);
  const hasNoTool = settings.deniesTool('Agent');

  if (hasNoTool) builtIn.apply('denyAgent');
  else builtIn.keepLines('agent:', (name) => !isDenied(name) && !isGone(name));
  for (const agent of agents.kept) {
    const { name, description, fields, file } = agent;
    const text = `- ${name}: ${description} (Tools: ${toolsOf(fields)})`;
    const offSwitch = settings.deny(scan.scopeOf(file.path), `Agent(${name})`);
    const denier = speaker?.hides(name) ? `the tool list of ${speaker.name}` : settings.denierOf('Agent');
    if (hasNoTool || isDenied(name)) addUnlisted(scan, agent, 'never', `Removed by ${denier}.`);
    else
      addListed(scan, agent, { description, text, tokens: scan.count(`${text}\n`), offSwitch, start: startOf(agent) });
  }
  agents.addShadowed();
}

function ownSubagent(scan: Scan, file: TextFile): Subagent | undefined {
  const { fields = {}, present } = claudeFrontMatter(file);
  const [name, description] = [asString(fields.name), asString(fields.description)];
  if (name && description)
    return { kind: 'subagent', name, file, fields, description: description.replaceAll('\\n', '\n') };
  // A file without front matter is a note beside the subagents, not a broken one.
  const why = claudeFault(file) ?? `it has no ${name ? 'description' : 'name'}`;
  if (present || file.utf16Text !== undefined)
    addRejected(scan, { kind: 'subagent', name: name ?? stemOf(file.path), file }, why);
  return undefined;
}

function pluginSubagent(file: TextFile, plugin: Plugin, folder: string): Subagent {
  const { fields = {} } = claudeFrontMatter(file);
  const groups = relativeSlashed(folder, file.path).split('/').slice(0, -1);
  const name = [plugin.name, ...groups, asString(fields.name) ?? stemOf(file.path)].join(':');
  const description = asString(fields.description)?.trim() ?? `Agent from ${plugin.name} plugin`;
  return { kind: 'subagent', name, file, fields, plugin: plugin.name, description };
}

function toolsOf(fields: JsonObject): string {
  const [allowed, disallowed] = [toolRules(fields.tools), toolRules(fields.disallowedTools)];
  if (allowed.length > 0 && !allowed.includes('*'))
    return allowed.filter((name) => !disallowed.includes(name)).join(', ') || 'None';
  return disallowed.length > 0 ? `All tools except ${disallowed.join(', ')}` : 'All tools';
}
