import { join } from 'node:path';
import { unique } from '../../base/collections';
import { asArray, asObject, asString, valueAt } from '../../base/values';
import { resolveWritten } from '../../files/paths';
import { locateKey } from '../../formats/document';
import { addIdlePlugin, addPluginSwitch, pathsWithin, type Declaration } from '../shared/bundles';
import type { Scan } from '../shared/scan';
import { holderOf, inFolders } from '../shared/settings';
import { addUnseen } from '../shared/unmeasured';
import { readParts, type Plugin } from './pluginParts';
import type { Settings } from './settings';

const MARKETPLACES = inFolders(['.', '.plugin', '.github/plugin', '.claude-plugin'], ['marketplace.json']);

/** The plugins that are on: those that settings name with their marketplace, and those installed without one. */
export function readPlugins(scan: Scan, settings: Settings): Plugin[] {
  const { state } = settings;
  const copies = asArray(valueAt(state?.value, ['installedPlugins'])).map(asObject);
  const folderOf = (index: number): string | undefined => {
    const path = asString(copies[index]?.cache_path);
    return path && resolveWritten(path, settings.home, scan.context.host.home);
  };
  const tables = settings.shared.toReversed().map(({ value }) => asObject(valueAt(value, ['enabledPlugins'])));
  const ids = unique(tables.flatMap((table) => Object.keys(table)));
  const named = ids.flatMap((id) => {
    const keys = ['enabledPlugins', id];
    const [, name, marketplace] = /^(.+)@([^@]+)$/.exec(id) ?? [];
    const document = holderOf(settings.shared, keys);
    if (!document || !name || !marketplace) return [];
    const source = locateKey(document, keys);
    if (valueAt(document.value, keys) !== true) {
      addIdlePlugin(scan, id, source, 'Turned off in "enabledPlugins".');
      return [];
    }
    const live = inLocalMarketplace(scan, settings, name, marketplace);
    const folder =
      live?.folder ?? folderOf(copies.findIndex((copy) => copy.name === name && copy.marketplace === marketplace));
    if (!folder || !scan.context.tree.kind(folder)) {
      addUnseen(scan, id, source, `it is not installed yet, and ${scan.clientLabel} fetches it when it starts`);
      return [];
    }
    addPluginSwitch(scan, id, settings.disablePlugin(id));
    return readParts(scan, { id, name, folder }, live?.entry);
  });
  const direct = copies.flatMap((copy, index) => {
    const [name, folder, keys] = [asString(copy.name), folderOf(index), ['installedPlugins', index, 'enabled']];
    if (!state || copy.marketplace || !name || !folder) return [];
    if (copy.enabled === false) {
      addIdlePlugin(scan, name, locateKey(state, keys), 'Turned off with "copilot plugin disable".');
      return [];
    }
    addPluginSwitch(scan, name, [{ type: 'set', path: state.file.path, keys, value: false }]);
    return readParts(scan, { id: name, name, folder });
  });
  return [...named, ...direct];
}

/** A plugin of a marketplace on this machine is not copied, but read where it is. */
function inLocalMarketplace(
  scan: Scan,
  settings: Settings,
  name: string,
  marketplace: string,
): { folder: string; entry: Declaration } | undefined {
  const { tree, host, cwd, gitRoot } = scan.context;
  const keys = ['extraKnownMarketplaces', marketplace, 'source'];
  // A project's own marketplaces count only in a git repository.
  const origin = asObject(gitRoot ? settings.sharedValue(...keys) : settings.userValue(...keys));
  const written = origin.source === 'directory' ? asString(origin.path) : undefined;
  if (!written) return undefined;
  const top = resolveWritten(written, gitRoot ?? cwd, host.home);
  const path = inFolders([top], MARKETPLACES).find((file) => tree.kind(file));
  const document = path && scan.readJson(path, 'json', 'so none of its plugins load');
  if (!document) return undefined;
  const entries = asArray(valueAt(document.value, ['plugins'])).map(asObject);
  const index = entries.findIndex((entry) => entry.name === name);
  const source = asString(entries[index]?.source);
  const base = asString(valueAt(document.value, ['metadata', 'pluginRoot'])) ?? '.';
  const folder = source && pathsWithin(top, [join(base, source), source]).find((candidate) => tree.kind(candidate));
  return folder ? { folder, entry: { document, keys: ['plugins', index] } } : undefined;
}
