import { join } from 'node:path';
import { asStrings, valueAt } from '../../base/values';
import { startOfFile } from '../../formats/text';
import type { Load } from '../../report/item';
import { valueIn } from '../shared/bundles';
import type { Scan } from '../shared/scan';
import type { Plugin } from './plugins';

/** A packed server, which the client unpacks when it starts. */
export const BUNDLE = /\.(mcpb|dxt)$/;

/** Rows for what plugins send besides listings, hooks and tools that can be measured. */
export function scanOtherParts(scan: Scan, plugins: readonly Plugin[], defersTools: boolean): void {
  /** The file that declares it: the manifest, or else the usual one. */
  const declarer = ({ manifest, entry, folder }: Plugin, keys: string[], usual: string): string | undefined => {
    const declaration = manifest ?? entry;
    if (valueIn(declaration, ...keys) !== undefined) return declaration?.document.file.path;
    return scan.context.tree.kind(join(folder, usual)) === 'file' ? join(folder, usual) : undefined;
  };
  let hasLanguageServer = false;
  for (const plugin of plugins) {
    const { folder, manifest = plugin.entry } = plugin;
    const add = (what: string, path: string, load: Load, reason: string, tokens: number | null = null): void => {
      const name = `${what} of ${plugin.name}`;
      scan.add({ kind: 'plugin', name, plugin: plugin.name, load, reason, tokens, source: startOfFile(path) });
    };
    const languages = declarer(plugin, ['lspServers'], '.lsp.json');
    if (languages && !hasLanguageServer) {
      hasLanguageServer = true;
      const reason = `${defersTools ? 'The' : 'Not measured: the'} agent adds one tool for all language servers.`;
      add('Language server', languages, 'always', reason, defersTools ? scan.count('LSP\n') : undefined);
    }
    const usual = join('monitors', 'monitors.json');
    const monitors = declarer(plugin, ['experimental', 'monitors'], usual) ?? declarer(plugin, ['monitors'], usual);
    if (monitors) add('Monitors', monitors, 'conditional', 'Not measured: each line that they print is sent.');
    if (manifest && asStrings(valueIn(manifest, 'mcpServers')).some((path) => BUNDLE.test(path)))
      add('Packed server', manifest.document.file.path, 'always', 'Not measured: it is not unpacked.');
    const defaults = scan.readJson(join(folder, 'settings.json'), 'json', 'which then uses none of its settings');
    const chooser = valueIn(manifest, 'settings', 'agent') ? manifest?.document : undefined;
    const agent = valueAt(defaults?.value, ['agent']) ? defaults : chooser;
    if (agent)
      add('Main agent', agent.file.path, 'always', "Not measured: it replaces the agent's own prompt and tools.");
  }
}
