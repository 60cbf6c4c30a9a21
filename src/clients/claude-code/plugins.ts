import { join, resolve } from 'node:path';
import { unique, uniqueBy } from '../../base/collections';
import { asArray, asObject, asString, asStrings } from '../../base/values';
import { isInside } from '../../files/paths';
import { locate } from '../../formats/text';
import { addPluginSwitch, valueIn, type Declaration } from '../shared/bundles';
import type { Scan } from '../shared/scan';
import { projectFolders } from './folders';
import { faultOf } from './manifest';
import { installationOf, type Installation } from './marketplaces';
import type { Settings } from './settings';

export interface Plugin extends Installation {
  /** Its key in `enabledPlugins`. */
  readonly id: string;
  readonly name: string;
  readonly manifest?: Declaration;
}

const MANIFEST = join('.claude-plugin', 'plugin.json');
const IN_SKILLS = '@skills-dir';

/** The plugins that load, each with its off switch among the levers. The others are added to the scan, with the reason. */
export function enabledPlugins(scan: Scan, settings: Settings): Plugin[] {
  const leaveOut = (id: string, reason: string, source = settings.sourceOf('enabledPlugins', id)): [] => {
    scan.addIdle('plugin', id, reason, source);
    return [];
  };
  const installed = Object.entries(asObject(settings.value('enabledPlugins')))
    .filter(([id, enabled]) => enabled && !id.endsWith('@builtin') && !id.endsWith(IN_SKILLS))
    .flatMap(([id]): Plugin[] => {
      const installation = installationOf(scan, settings, id);
      if (!installation) return leaveOut(id, 'It is enabled but not installed here, so it costs nothing until it is.');
      const path = join(installation.folder, MANIFEST);
      const manifest = manifestAt(scan, path);
      if (!manifest && scan.context.tree.kind(path)) return leaveOut(id, 'Its manifest cannot be read.');
      return [{ ...installation, id, name: asString(valueIn(manifest, 'name')) ?? id.replace(/@.*/, ''), manifest }];
    });
  const sound = [...installed, ...pluginsAmongSkills(scan, settings)].flatMap((plugin) => {
    const fault = faultOf(plugin.manifest, plugin.entry);
    const source = plugin.manifest && locate(plugin.manifest.document.file);
    return fault ? leaveOut(plugin.id, `Claude Code leaves it out: ${fault}.`, source) : plugin;
  });
  const withDependencies = (plugins: Plugin[]): Plugin[] => {
    const kept = plugins.flatMap((plugin) => {
      const missing = dependenciesOf(plugin).find((name) => !plugins.some(({ id }) => id.startsWith(`${name}@`)));
      return missing ? leaveOut(plugin.id, `Claude Code leaves it out: it needs the plugin ${missing}.`) : plugin;
    });
    return kept.length < plugins.length ? withDependencies(kept) : kept;
  };
  const plugins = withDependencies(sound);
  for (const plugin of plugins) addOffSwitch(scan, settings, plugin);
  return plugins;
}

function manifestAt(scan: Scan, path: string): Declaration | undefined {
  const document = scan.readJson(path, 'json', 'which then does not load the plugin');
  return document && { document, keys: [] };
}

/** A folder with a manifest in a skills folder is a plugin, which needs no installing. */
function pluginsAmongSkills(scan: Scan, settings: Settings): Plugin[] {
  if (settings.locks('skills')) return [];
  const { tree } = scan.context;
  const plugins = [join(settings.folder, 'skills'), ...projectFolders(scan, 'skills')]
    .flatMap((parent) => tree.list(parent).map((name) => join(parent, name)))
    .filter((folder) => tree.list(folder).includes('.claude-plugin'))
    .flatMap((folder) => {
      const manifest = manifestAt(scan, join(folder, MANIFEST));
      const name = asString(valueIn(manifest, 'name'));
      return name ? { id: name + IN_SKILLS, name, folder, manifest } : [];
    });
  return uniqueBy(plugins, ({ id }) => id).filter(
    ({ id, manifest }) => (settings.value('enabledPlugins', id) ?? valueIn(manifest, 'defaultEnabled')) !== false,
  );
}

function dependenciesOf({ manifest, entry }: Plugin): string[] {
  return asArray(valueIn(manifest ?? entry, 'dependencies'))
    .flatMap((dependency) => asString(dependency) ?? asString(asObject(dependency).name) ?? [])
    .map((name) => name.replace(/@.*/, ''));
}

/** What the project enables for everyone is turned off for everyone; anything else in the local settings. */
function addOffSwitch(scan: Scan, settings: Settings, { id, name, folder }: Plugin): void {
  const keys = ['enabledPlugins', id];
  const path = settings.sourceOf(...keys)?.path ?? folder;
  const edits = settings.edit(path.endsWith('.local.json') ? 'user' : scan.scopeOf(path), 'set', keys, false);
  const givesUp = 'All of its skills, commands, subagents, servers and hooks, in this project.';
  if (edits) addPluginSwitch(scan, name, edits, givesUp);
}

/**
 * Where a plugin keeps one kind of thing. The manifest's paths add to the skills folder and replace the others.
 * The entry's paths add to those, but choose among the skills where the plugin is the whole marketplace.
 */
export function pluginPaths(plugin: Plugin, key: string, defaultFolder: string = key): string[] {
  const own = valueIn(plugin.manifest, key);
  const listed = asStrings(valueIn(plugin.entry, key));
  const hasDefault = key === 'skills' ? !plugin.isAtTop || listed.length === 0 : own === undefined;
  const written = [...(hasDefault ? [defaultFolder] : []), ...asStrings(own), ...listed];
  return unique(written.map((path) => resolve(plugin.folder, path))).filter((path) => isInside(plugin.folder, path));
}
