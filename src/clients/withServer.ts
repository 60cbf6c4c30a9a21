import { join } from 'node:path';
import { withOverlay } from '../files/overlay';
import { readIfPossible } from '../files/tree';
import { editData } from '../formats/data';
import type { Catalog } from '../mcp/definition';
import type { ScannedItem } from '../report/item';
import type { Client } from './client';
import { setupOf, type Setup } from './setup';
import { addPreamble } from './shared/builtIn';
import type { Scan } from './shared/scan';
import { addTool } from './shared/servers';

/** The client's items once a server is in an in-memory copy of its config. */
export function itemsWithServer(
  client: Client,
  { context, items }: Setup,
  name: string,
  catalog: Catalog,
): readonly ScannedItem[] {
  const { serverList, label } = client;
  if (!serverList) {
    const addTools = (scan: Scan): void => {
      for (const tool of catalog.tools) addTool(scan, { server: name }, tool, { sent: tool });
      if (scan.items.length > 0 && !items.some(({ tool }) => tool)) addPreamble(scan);
    };
    return [...items, ...setupOf({ label, scan: addTools }, context).items];
  }
  const value = serverList.entry ?? { command: name };
  const path = join(context.cwd, serverList.file);
  const text = readIfPossible(context.tree, path)?.text ?? '';
  const tree = withOverlay(context.tree, {
    [path]: editData(text, { type: 'set', path, keys: [serverList.key, name], value }),
  });
  const measurementOf: typeof context.measurementOf = (server) =>
    server.name === name ? { catalog } : context.measurementOf(server);
  return setupOf(client, { ...context, tree, measurementOf }).items;
}
