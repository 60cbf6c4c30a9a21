import { join } from 'node:path';
import { isLink } from '../shared/listed';
import type { Scan } from '../shared/scan';

const MOST_CHARACTERS = 2000;
/** The commonest of the names that VS Code leaves out. */
const HIDDEN =
  /^(\..*|out|dist|node_modules|venv|__pycache__|package-lock\.json)$|\.(lock|log|map|png|jpe?g|gif|svg|webp|ico|pdf|zip|woff2?|ttf|mp[34])$/i;

/** The picture of the folder in the first message, filled breadth first. Its order does not change its cost. */
export function addFolderTree(scan: Scan): void {
  const { tree, cwd } = scan.context;
  const queue = [{ folder: cwd, indent: '' }];
  let text = '';
  for (const { folder, indent } of queue) {
    for (const name of text.length < MOST_CHARACTERS ? tree.list(folder) : []) {
      if (HIDDEN.test(name) || text.length >= MOST_CHARACTERS) continue;
      const path = join(folder, name);
      const isFolder = tree.kind(path) === 'folder' && !isLink(tree, path);
      text += `${indent}${name}${isFolder ? '/' : ''}\n`;
      if (isFolder) queue.push({ folder: path, indent: `${indent}\t` });
    }
  }
  const reason = 'A listing of your files and folders, of up to 2,000 characters, in the first message.';
  scan.add({
    kind: 'built-in',
    name: 'Folder tree',
    isFolderTree: true,
    load: 'always',
    tokens: scan.count(text),
    reason,
  });
}
