import { join } from 'node:path';
import { unique } from '../../base/collections';
import { asObject, isObject, valueAt } from '../../base/values';
import type { TextFile } from '../../files/tree';
import {
  asPartOf,
  declarationsAt,
  declarationsIn,
  isPortable,
  pathsWithin,
  serversOf,
  unwrapped,
  type Declaration,
} from '../shared/bundles';
import type { Scan } from '../shared/scan';
import type { ServerEntry } from '../shared/servers';

const MANIFEST_FOLDERS = ['.plugin', '.', join('.github', 'plugin'), '.claude-plugin'];
/** In a plugin of the open standard, this folder holds all but the skills and servers. */
const OWN_FOLDER = 'com.github.copilot';

interface Installed {
  /** `name@marketplace`, or the name alone. */
  readonly id: string;
  readonly name: string;
  readonly folder: string;
}

/** The paths are of folders, or of single files. */
export interface Plugin extends Installed {
  readonly skills: readonly string[];
  readonly commands: readonly string[];
  readonly agents: readonly string[];
  readonly rules: readonly string[];
  readonly extensions: readonly string[];
  readonly servers: readonly ServerEntry[];
  readonly hooks: readonly Declaration[];
  readonly languageServers: readonly Declaration[];
}

/** Of a marketplace's `entry`, Copilot takes the servers, and ignores the lists of skills and agents. */
export function readParts(scan: Scan, installed: Installed, entry?: Declaration): Plugin {
  const { tree } = scan.context;
  const { id, folder } = installed;
  const portable = isPortable(scan, folder);
  const own = portable ? join(folder, OWN_FOLDER) : folder;
  const firstOf = (parent: string, names: readonly string[]): string[] =>
    names
      .map((name) => join(parent, name))
      .filter((path) => tree.kind(path))
      .slice(0, 1);
  return asPartOf(scan, id, () => {
    const manifests = MANIFEST_FOLDERS.map((parent) => join(parent, 'plugin.json'));
    const [manifest] = portable ? [] : declarationsIn(scan, firstOf(folder, manifests));
    const pathsOf = (key: string, usual: readonly string[]): readonly string[] => {
      const value = valueAt(manifest?.document.value, [key]);
      if (!isObject(value)) return value === undefined ? usual : pathsWithin(folder, value);
      return unique([...(value.exclusive === true ? [] : usual), ...pathsWithin(folder, value.paths)]);
    };
    const declared = (key: string, owner = manifest): Declaration[] =>
      owner ? declarationsAt(scan, folder, { document: owner.document, keys: [...owner.keys, key] }) : [];
    const inFile = (parent: string, ...names: string[]): Declaration[] => declarationsIn(scan, firstOf(parent, names));
    const firstFound = (...lists: Declaration[][]): Declaration[] => lists.find((list) => list.length > 0) ?? [];
    const inFolder = portable ? inFile(folder, 'mcp.json') : inFile(folder, '.mcp.json', '.github/mcp.json');
    const servers = portable ? inFolder : firstFound(inFolder, declared('mcpServers'), declared('mcpServers', entry));
    const hooks = firstFound(declared('hooks'), inFile(own, 'hooks.json', 'hooks/hooks.json'));
    return {
      ...installed,
      skills: pathsOf('skills', firstOf(folder, portable ? ['skills'] : ['skills', 'SKILL.md'])),
      commands: pathsOf('commands', [join(own, 'commands')]),
      agents: pathsOf('agents', [join(own, 'agents')]),
      rules: pathsOf('rules', [join(own, 'rules')]),
      extensions: pathsOf('extensions', [join(own, 'extensions')]),
      servers: serversOf(servers).filter(({ config }) => Object.keys(asObject(config)).length > 0),
      hooks: hooks.map((declaration) => unwrapped(declaration, 'hooks')),
      languageServers: [
        ...inFile(own, 'lsp.json', '.lsp.json', '.github/lsp.json'),
        ...declared('lspServers'),
        ...declared('lspServers', entry),
      ],
    };
  });
}

/** The files that a plugin's paths stand for, without those in folders further down. */
export function filesAt(scan: Scan, paths: readonly string[], wanted: (name: string) => boolean): TextFile[] {
  const { tree } = scan.context;
  return scan.readAll(paths.flatMap((path) => (tree.kind(path) === 'file' ? path : scan.files(path, wanted, 1))));
}
