import { basename, isAbsolute, resolve } from 'node:path';
import { uniqueBy } from '../../base/collections';
import { ancestors } from '../../files/paths';
import { asMeant, readIfPossible } from '../../files/tree';
import { parseData } from '../../formats/data';
import { findingOf, type Finding } from '../../report/finding';
import type { ScannedItem } from '../../report/item';
import type { Client } from '../client';
import type { Setup } from '../setup';
import { serverEntries, type ServerEntry } from './servers';

/** The keys under which one agent or another keeps its servers, and the usual slips. */
const NAMES = ['mcpServers', 'servers', 'mcp_servers', 'mcp-servers', 'mcpservers', 'mcp'];
const KEYS = [...NAMES.map((name) => [name]), ['mcp', 'servers'], []];
const LAUNCH_KEYS = ['command', 'url', 'httpUrl', 'serverUrl'];

/** Servers that are written where the client never looks. `others` gives the setups of the project's other agents. */
export function misplacedServers(client: Client, setup: Setup, others: () => readonly Setup[]): Finding[] {
  const { tree, host, cwd, root } = setup.context;
  const [list, files] = [client.serverList, client.serverFiles?.(host)];
  if (!list || !files) return [];
  const placed = (paths: readonly string[]): { path: string; right: string }[] =>
    paths.flatMap((path) =>
      isAbsolute(path)
        ? { path, right: files.user }
        : ancestors(cwd, root)
            .filter((folder) => folder !== host.home)
            .map((folder) => ({ path: resolve(folder, path), right: resolve(folder, list.file) })),
    );
  const read = placed([list.file, files.user, ...(files.alsoRead ?? [])]);
  // A server that loads from elsewhere under its name is not lost, and neither is one that another agent takes from here.
  const serversNamed = ({ items }: Setup, name: string): ScannedItem[] =>
    items.filter((item) => item.kind === 'server' && item.name === name);
  const isLost = ({ name, source }: ServerEntry): boolean =>
    serversNamed(setup, name).length === 0 &&
    !others()
      .flatMap((other) => serversNamed(other, name))
      .some((item) => item.source && tree.realPath(item.source.path) === tree.realPath(source.path));
  const managed = files.managed?.unread.map((path) => ({ path, right: files.managed?.right ?? path })) ?? [];

  const places = uniqueBy([...read, ...placed(files.unread), ...managed], ({ path }) => tree.realPath(path));
  return places.flatMap((place) => {
    const { path } = place;
    const file = readIfPossible(tree, path);
    if (!file) return [];
    const isRead = read.includes(place);
    // In any other file, a key at the top with a command is a setting, such as a status line.
    const wrongKeys = KEYS.filter(([key]) => (key ? !isRead || key !== list.key : basename(path).includes('mcp')));
    // What one person keeps may hold their keys, and must not be sent to a file that is committed.
    const right = basename(path).includes('.local.') ? files.user : place.right;
    const advice = isRead
      ? `it reads only those under "${list.key}" in ${setup.nameOf(path)}`
      : `it reads no servers from ${setup.nameOf(path)}. Move it to ${setup.nameOf(right)}, under "${list.key}"`;
    const document = parseData(asMeant(file));
    const inPlace = serverEntries(isRead ? document : undefined, [list.key]).map(({ name }) => name);
    return wrongKeys
      .flatMap((keys) => serverEntries(document, keys))
      .filter((entry) => !inPlace.includes(entry.name) && isLaunchable(entry) && isLost(entry))
      .map(({ name, source }) => {
        const message = `${client.label} never loads the server ${name}: ${advice}.`;
        return findingOf({ rule: 'misplaced-server', message, subjects: [name], source });
      });
  });
}

function isLaunchable({ config }: ServerEntry): boolean {
  return LAUNCH_KEYS.some((key) => typeof config[key] === 'string' || Array.isArray(config[key]));
}
