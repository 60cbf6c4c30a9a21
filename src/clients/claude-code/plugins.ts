import { join, resolve } from 'node:path';
import { unique } from '../../base/collections';
import { asArray, asObject, asString, asStrings, valueAt } from '../../base/values';
import { isInside } from '../../files/paths';
import type { DataDocument } from '../../formats/document';
import type { Scan } from '../shared/scan';
import type { Settings } from './settings';

export interface Plugin {
  readonly name: string;
  readonly folder: string;
  readonly manifest?: DataDocument;
}

export function enabledPlugins(scan: Scan, settings: Settings): Plugin[] {
  const ids = Object.entries(asObject(settings.value('enabledPlugins')))
    .filter(([, enabled]) => enabled)
    .map(([id]) => id);
  if (ids.length === 0) return [];
  const { tree, cwd } = scan.context;
  const registry = scan.readJson(
    join(settings.folder, 'plugins', 'installed_plugins.json'),
    'json',
    'which then loads no plugin',
  );
  return ids.flatMap((id) => {
    const installs = asArray(valueAt(registry?.value, ['plugins', id])).map(asObject);
    const install =
      installs.find(({ projectPath }) => typeof projectPath === 'string' && isInside(projectPath, cwd)) ?? installs[0];
    const folder = asString(install?.installPath);
    if (folder === undefined || tree.kind(folder) !== 'folder') {
      const reason = 'It is enabled but not installed here, so it costs nothing until it is.';
      if (!id.endsWith('@builtin'))
        scan.add({
          kind: 'plugin',
          name: id,
          load: 'never',
          reason,
          tokens: 0,
          source: settings.sourceOf('enabledPlugins', id),
        });
      return [];
    }
    const manifest = scan.readJson(
      join(folder, '.claude-plugin', 'plugin.json'),
      'json',
      'which then does not load the plugin',
    );
    return { name: asString(valueAt(manifest?.value, ['name'])) ?? id.split('@')[0] ?? id, folder, manifest };
  });
}

/** Where a plugin keeps one kind of thing. The manifest's paths add to the skills folder and replace the others. */
export function pluginPaths(plugin: Plugin, key: string, defaultFolder: string = key): string[] {
  const listed = asStrings(valueAt(plugin.manifest?.value, [key]));
  const written = listed.length === 0 || key === 'skills' ? [defaultFolder, ...listed] : listed;
  return unique(written.map((path) => resolve(plugin.folder, path)));
}
