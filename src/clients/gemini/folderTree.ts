import { join, sep } from 'node:path';
import { unique } from '../../base/collections';
import { LIMITS } from '../../base/limits';
import { compareNames } from '../../base/wording';
import type { FileTree } from '../../files/tree';
import { isLink } from '../shared/listed';
import type { Scan } from '../shared/scan';
import { IgnoreRules } from './ignoreRules';
import type { Settings } from './settings';
import { WRAPPER } from './wrappers';

const MAX_ENTRIES = 200;
const NEVER_OPENED = ['node_modules', '.git', 'dist', '__pycache__'];
const MORE = '...';

interface Entry {
  readonly label: string;
  readonly children: Entry[];
}

/** The picture of the working folder in the first message. It follows from no agent file, so no ceiling counts it. */
export function addFolderTree(scan: Scan, settings: Settings): void {
  const { tree, cwd, gitRoot, sentPath } = scan.context;
  const item = { kind: 'built-in', name: 'Folder tree', isFolderTree: true, scope: 'built-in' } as const;
  const keys = ['context', 'includeDirectoryTree'];
  if (settings.value(...keys) === false)
    return void scan.add({ ...item, load: 'never', tokens: 0, reason: 'Turned off in context.includeDirectoryTree.' });
  const custom = unique(settings.union('context', 'fileFiltering', 'customIgnoreFilePaths'));
  const ownFiles = ['.geminiignore', ...custom.reverse()];
  let tokens: number = WRAPPER.treeHeader;
  for (const folder of settings.workspaceFolders) {
    const rules = folder === cwd ? IgnoreRules.of(tree, cwd, gitRoot !== undefined, ownFiles) : undefined;
    const lines = draw(readEntries(tree, folder, rules), '');
    tokens += WRAPPER.tree + (lines.some((line) => line.endsWith(MORE)) ? WRAPPER.treeLegend : 0);
    tokens += scan.count(`  - ${sentPath(folder)}\n${sentPath(folder)}${sep}\n${lines.join('\n')}`);
  }
  const reason = `A listing of up to ${MAX_ENTRIES} of your files and folders, which the agent puts in the first message.`;
  scan.add({ ...item, load: 'always', tokens, reason });
  scan.offer({
    id: 'folder-tree',
    title: 'Leave the folder tree out of the first message',
    givesUp: 'The model has to list folders itself to learn the layout.',
    edits: settings.edit('set', keys, false),
  });
}

/** Breadth first, files before folders. It shows no link, and opens no more folders than it shows. */
function readEntries(tree: FileTree, top: string, topRules?: IgnoreRules): Entry[] {
  const entries: Entry[] = [];
  const queue = [{ prefix: '', children: entries, outerRules: topRules }];
  let room = MAX_ENTRIES;
  let looks: number = LIMITS.walkedEntries;
  for (const { prefix, children, outerRules } of queue) {
    if (room === 0 || looks <= 0) break;
    const folder = join(top, prefix);
    const rules = prefix ? outerRules?.within(prefix) : outerRules;
    const names = tree.list(folder).toSorted(compareNames).slice(0, looks);
    looks -= names.length;
    for (const kind of ['file', 'folder'] as const) {
      for (const name of names) {
        if (tree.kind(join(folder, name)) !== kind || isLink(tree, join(folder, name))) continue;
        if (room === 0) {
          children.push({ label: MORE, children: [] });
          break;
        }
        if (kind === 'file' && rules?.ignores(prefix + name)) continue;
        room--;
        const path = `${prefix}${name}/`;
        const isOpened = kind === 'folder' && !NEVER_OPENED.includes(name) && !rules?.ignores(path);
        const entry = { label: kind === 'file' ? name : name + sep + (isOpened ? '' : MORE), children: [] };
        children.push(entry);
        if (isOpened) queue.push({ prefix: path, children: entry.children, outerRules: rules });
      }
    }
  }
  return entries;
}

function draw(entries: readonly Entry[], indent: string): string[] {
  return entries.flatMap(({ label, children }, index) => {
    const [branch, below] = index === entries.length - 1 ? ['└', ' '] : ['├', '│'];
    return [`${indent}${branch}───${label}`, ...draw(children, `${indent}${below}   `)];
  });
}
