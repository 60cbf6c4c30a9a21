import { join } from 'node:path';
import { asString, asStrings } from '../../base/values';
import { isInIgnoreFiles } from '../../files/ignoreFiles';
import { ancestors } from '../../files/paths';
import type { TextFile } from '../../files/tree';
import { locate } from '../../formats/text';
import {
  addIndexedFile,
  addSentFile,
  addUnsentFile,
  reportCut,
  reportHidden,
  reportLinkAsText,
} from '../shared/instructions';
import { bodyOf, fieldOf, isMarkdown, isYes } from '../shared/listed';
import type { Scan } from '../shared/scan';
import { inFolders } from '../shared/settings';

const NAMES = ['AGENTS.md', 'CLAUDE.md', 'CLAUDE.local.md'];
const MAX_BYTES = 100 * 1024;
/** Tokens of the line that stands for the rest of a file. */
const CUT_NOTICE = 24;
export const LONGEST_DESCRIPTION = 1536;

export function isIgnored({ context: { tree, cwd } }: Scan, path: string): boolean {
  return isInIgnoreFiles(tree, cwd, ['.cursorignore'], path);
}

/** Cursor looks in every folder above the working one, and does not stop at the git root. */
export function scanInstructions(scan: Scan): void {
  const { cwd, gitRoot = cwd } = scan.context;
  const folders = ancestors(cwd).reverse();
  const loaded = (paths: readonly string[], kind?: 'rule'): TextFile[] =>
    scan.readAll(paths).filter((file) => {
      if (!isIgnored(scan, file.path)) return true;
      addUnsentFile(scan, file, 'never', 'It is listed in .cursorignore.', kind);
      return false;
    });
  const files = loaded(inFolders(folders, NAMES));
  for (const file of files) {
    const first = files.find(({ text }) => text.trim() === file.text.trim()) ?? file;
    if (first === file) addInstructions(scan, file, MAX_BYTES);
    else addUnsentFile(scan, file, 'never', `The same text as ${scan.nameOf(first.path)}, which is sent once.`);
  }
  for (const file of loaded([join(gitRoot, '.cursorrules')])) addInstructions(scan, file, Infinity);
  const rules = folders.flatMap((folder) =>
    scan.files(join(folder, '.cursor', 'rules'), (name) => /\.mdc?$/.test(name)),
  );
  for (const file of loaded(rules, 'rule')) addRule(scan, file);
}

function addInstructions(scan: Scan, file: TextFile, maxBytes: number): void {
  reportLinkAsText(scan, file);
  const bytes = Buffer.from(file.text);
  if (bytes.length <= maxBytes) return void addSentFile(scan, file, { text: file.text.trim() });
  const text = bytes.toString('utf8', 0, maxBytes).replace(/\ufffd$/, '');
  const unread = { start: text.length, end: file.text.length };
  const { line } = locate(file, unread);
  const message = `Cursor stops reading ${scan.nameOf(file.path)} in line ${line}: it takes the first 100 KB of a file.`;
  reportCut(scan, file, unread, { message });
  addSentFile(scan, file, { text, wrapperTokens: CUT_NOTICE, reason: `Cut in line ${line}, at 100 KB.` });
}

function addRule(scan: Scan, file: TextFile): void {
  const globs = asStrings(fieldOf(file, 'globs')).filter(Boolean);
  const description = asString(fieldOf(file, 'description'))?.trim().slice(0, LONGEST_DESCRIPTION);
  if (isMarkdown(file.path)) {
    addUnsentFile(scan, file, 'never', 'Cursor reads only .mdc files in its rules folder.', 'rule');
    if (!/readme\.md$/i.test(file.path)) reportHidden(scan, file, 'a rule must be named .mdc.');
  } else if (isYes(fieldOf(file, 'alwaysApply'))) addSentFile(scan, file, { kind: 'rule', text: bodyOf(file) });
  else if (globs.length > 0)
    addUnsentFile(scan, file, 'conditional', `Loaded when a file matching ${globs.join(', ')} is in context.`, 'rule');
  else if (!description) addUnsentFile(scan, file, 'on-demand', 'Loaded only when it is mentioned with @.', 'rule');
  else {
    const cost = { text: description, tokens: scan.count(description), loadedTokens: scan.countLoaded(bodyOf(file)) };
    addIndexedFile(scan, file, { kind: 'rule', load: 'on-demand', reason: 'Only its description is sent.', ...cost });
  }
}
