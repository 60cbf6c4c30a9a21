import { join } from 'node:path';
import { asString, asStrings, valueAt } from '../../base/values';
import { stemOf } from '../../files/paths';
import { startOfFile } from '../../formats/text';
import type { Load } from '../../report/item';
import { isYes } from '../shared/listed';
import type { Scan } from '../shared/scan';
import { markdownAt } from './folders';
import { claudeFrontMatter } from './frontMatter';
import { fieldOf } from './manifest';
import { pluginPaths, type Plugin } from './plugins';

/** A packed server, which the client unpacks when it starts. */
export const BUNDLE = /\.(mcpb|dxt)$/;

/** The output style that a plugin imposes, whichever one the settings choose. */
export function forcedStyle(scan: Scan, plugins: readonly Plugin[]): string | undefined {
  for (const plugin of plugins)
    for (const file of pluginPaths(plugin, 'outputStyles', 'output-styles').flatMap((path) => markdownAt(scan, path))) {
      const { fields = {} } = claudeFrontMatter(file);
      if (isYes(fields['force-for-plugin'])) return `${plugin.name}:${asString(fields.name) ?? stemOf(file.path)}`;
    }
  return undefined;
}

/** Rows for what plugins send besides listings, hooks and tools that can be measured. */
export function scanOtherParts(scan: Scan, plugins: readonly Plugin[], defersTools: boolean): void {
  /** The file that declares it: the manifest, or else the usual one. */
  const declarer = ({ manifest, entry, folder }: Plugin, keys: string[], usual: string): string | undefined => {
    const declaration = manifest ?? entry;
    if (fieldOf(declaration, ...keys) !== undefined) return declaration?.document.file.path;
    return scan.context.tree.kind(join(folder, usual)) === 'file' ? join(folder, usual) : undefined;
  };
  const add = (plugin: Plugin, what: string, path: string, load: Load, reason: string, tokens?: number): void => {
    const name = `${what} of ${plugin.name}`;
    scan.add({
      kind: 'plugin',
      name,
      plugin: plugin.name,
      load,
      reason,
      tokens: tokens ?? null,
      source: startOfFile(path),
    });
  };
  let hasLanguageServer = false;
  for (const plugin of plugins) {
    const { folder, manifest = plugin.entry } = plugin;
    const languages = declarer(plugin, ['lspServers'], '.lsp.json');
    if (languages && !hasLanguageServer) {
      hasLanguageServer = true;
      const reason = `${defersTools ? 'The' : 'Not measured: the'} agent adds one tool for all language servers.`;
      add(plugin, 'Language server', languages, 'always', reason, defersTools ? scan.count('LSP\n') : undefined);
    }
    const usual = join('monitors', 'monitors.json');
    const monitors = declarer(plugin, ['experimental', 'monitors'], usual) ?? declarer(plugin, ['monitors'], usual);
    if (monitors) add(plugin, 'Monitors', monitors, 'conditional', 'Not measured: each line that they print is sent.');
    if (manifest && asStrings(fieldOf(manifest, 'mcpServers')).some((path) => BUNDLE.test(path)))
      add(plugin, 'Packed server', manifest.document.file.path, 'always', 'Not measured: it is not unpacked.');
    const defaults = scan.readJson(join(folder, 'settings.json'), 'json', 'which then uses none of its settings');
    const agent = valueAt(defaults?.value, ['agent'])
      ? defaults
      : fieldOf(manifest, 'settings', 'agent')
        ? manifest?.document
        : undefined;
    if (agent)
      add(
        plugin,
        'Main agent',
        agent.file.path,
        'always',
        "Not measured: it replaces the agent's own prompt and tools.",
      );
  }
}
