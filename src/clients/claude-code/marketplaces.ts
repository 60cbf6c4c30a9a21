import { join, resolve } from 'node:path';
import { asArray, asObject, asString, valueAt } from '../../base/values';
import { isInside } from '../../files/paths';
import { valueIn, type Declaration } from '../shared/bundles';
import type { Scan } from '../shared/scan';
import type { Settings } from './settings';

export interface Installation {
  readonly folder: string;
  /** What its marketplace says of it. */
  readonly entry?: Declaration;
  /** Its folder is the whole marketplace, which other plugins may share. */
  readonly isAtTop?: boolean;
}

/** Finds `name@marketplace`. A marketplace that is a local folder is read in place, and any other from the installed copy. */
export function installationOf(scan: Scan, settings: Settings, id: string): Installation | undefined {
  const { tree, cwd } = scan.context;
  const [name, market = ''] = id.split('@');
  const stored = (file: string): ReturnType<Scan['readJson']> =>
    scan.readJson(join(settings.folder, 'plugins', file), 'json', 'which then loads no plugin');
  const registry = stored('installed_plugins.json');
  const installs = asArray(valueAt(registry?.value, ['plugins', id])).map(asObject);
  const here = installs.findIndex(({ projectPath }) => typeof projectPath === 'string' && isInside(projectPath, cwd));
  const install = Math.max(0, here);

  const known = valueAt(stored('known_marketplaces.json')?.value, [market]);
  const top = asString(valueAt(known, ['installLocation']));
  const path = top && (tree.kind(top) === 'file' ? top : join(top, '.claude-plugin', 'marketplace.json'));
  const catalog = path ? scan.readJson(path, 'json', 'which then cannot look up its plugins') : undefined;
  const index = asArray(valueAt(catalog?.value, ['plugins'])).findIndex((plugin) => asObject(plugin).name === name);
  const entry =
    catalog && index >= 0
      ? { document: catalog, keys: ['plugins', index] }
      : registry && { document: registry, keys: ['plugins', id, install, 'entryDeclarations'] };

  const { source, relativeSource = source } = asObject(valueIn(entry));
  const relative = asString(relativeSource);
  const base = relative?.startsWith('.') ? '' : (asString(valueAt(catalog?.value, ['metadata', 'pluginRoot'])) ?? '');
  const isLocal = /^(directory|file)$/.test(asString(valueAt(known, ['source', 'source'])) ?? '');
  const inPlace = isLocal && top && relative !== undefined ? resolve(top, base, relative) : undefined;
  const folder = [inPlace, asString(installs[install]?.installPath)].find((it) => it && tree.kind(it) === 'folder');
  return folder === undefined ? undefined : { folder, entry, isAtTop: /^\.\/?$/.test(relative ?? '') };
}
