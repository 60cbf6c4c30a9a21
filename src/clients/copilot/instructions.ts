import { basename, dirname, join, resolve } from 'node:path';
import { unique, uniqueBy } from '../../base/collections';
import { ancestors, relativeSlashed } from '../../files/paths';
import type { TextFile } from '../../files/tree';
import { locate } from '../../formats/text';
import type { Size } from '../../tokens/counter';
import type { BuiltIn } from '../shared/builtIn';
import { replacing } from '../shared/fixes';
import {
  addIndexedFile,
  addSentFile,
  addUnsentFile,
  reportHidden,
  reportLinkAsText,
  spellingsOf,
} from '../shared/instructions';
import type { Scan } from '../shared/scan';
import { inFolders } from '../shared/settings';
import { acceptsEncoding } from './faults';
import { addImports, type Import } from './imports';
import { scanRules } from './rules';
import type { Settings } from './settings';

const ROW_WORDS: Size = [4, 3, 3];
const OWN_NAME = 'copilot-instructions.md';
const NAMES = [join('.github', OWN_NAME), 'AGENTS.md', 'CLAUDE.md', 'GEMINI.md'];
/** Read only in the folders between the git root and the working folder. */
const INNER_CLAUDE = join('.claude', 'CLAUDE.md');

export function scanInstructions(scan: Scan, settings: Settings, builtIn: BuiltIn): void {
  const { cwd, gitRoot = cwd } = scan.context;
  const ends = unique([gitRoot, cwd]);
  const between = ancestors(cwd, gitRoot).slice(1, -1);
  const userFiles = filesIn(scan, [settings.home], [OWN_NAME]).filter((file) => acceptsEncoding(scan, file));
  const files = [...userFiles, ...filesIn(scan, ends, NAMES), ...filesIn(scan, between, [...NAMES, INNER_CLAUDE])];
  const sent = uniqueBy(files, ({ text }) => text);
  const wrapperTokens = scan.count('<custom_instruction>\n') + scan.count('</custom_instruction>\n\n');
  for (const file of files) {
    const first = sent.find(({ text }) => text === file.text) ?? file;
    if (first === file) addSentFile(scan, file, { text: file.text, wrapperTokens });
    else addUnsentFile(scan, file, 'never', `The same text as ${scan.nameOf(first.path)}, which is sent once.`);
  }
  const imports = sent
    .filter(canImport)
    .flatMap((file) => addImports(scan, file, userFiles.includes(file) ? settings.home : gitRoot));
  reportRepeats(scan, sent, imports);
  for (const file of sent) reportLink(scan, file, sent);

  const extraFolders = (scan.variable('COPILOT_CUSTOM_INSTRUCTIONS_DIRS') ?? '')
    .split(',')
    .flatMap((written) => (written.trim() ? resolve(cwd, written.trim()) : []));
  scanRules(scan, builtIn, { home: settings.home, project: ends, extra: extraFolders });
  addFolderTable(scan, builtIn, filesIn(scan, extraFolders, ['AGENTS.md']));

  for (const file of filesIn(scan, ends, [INNER_CLAUDE])) {
    if (imports.some((imported) => imported.file.path === file.path)) continue;
    addUnsentFile(scan, file, 'never', `${scan.clientLabel} does not look for it in .claude.`);
    if (sent.length === userFiles.length) reportHidden(scan, file, 'it looks for CLAUDE.md beside .claude.');
  }
}

/** A file's name matches in any letter case. */
function filesIn(scan: Scan, folders: readonly string[], names: readonly string[]): TextFile[] {
  return inFolders(folders, names).flatMap((path) => {
    const spellings = spellingsOf(scan, path);
    return scan.readAll(spellings.includes(path) ? [path] : spellings.slice(0, 1));
  });
}

function canImport({ path }: TextFile): boolean {
  return basename(path).toLowerCase() !== 'gemini.md';
}

/** An import would send a file twice if Copilot reads it anyway, so then there is nothing to mend. */
function reportLink(scan: Scan, file: TextFile, sent: readonly TextFile[]): void {
  const target = resolve(dirname(file.path), file.text.trim());
  if (!sent.some(({ path }) => path === target))
    reportLinkAsText(scan, file, canImport(file) ? (name): string => `@${name}` : undefined);
}

function reportRepeats(scan: Scan, sent: readonly TextFile[], imports: readonly Import[]): void {
  const firsts = new Map<string, TextFile>();
  const all: (Partial<Import> & { file: TextFile })[] = [...sent.map((file) => ({ file })), ...imports];
  for (const { file, importer, span } of all) {
    const text = file.text.replaceAll('\r\n', '\n').trim();
    const first = firsts.get(text);
    if (!first) firsts.set(text, file);
    if (!first || text === '') continue;
    const [name, firstName] = [scan.nameOf(file.path), scan.nameOf(first.path)];
    const why = importer
      ? `${scan.nameOf(importer.path)} imports it, and ${name === firstName ? 'it is already loaded' : `${firstName} has the same text`}`
      : `it differs from ${firstName} only in white space`;
    const fix =
      importer && span
        ? replacing('Remove the import (other agents may need it)', importer, { ...span, text: '' })
        : replacing(`Make it an exact copy of ${firstName}`, file, {
            start: 0,
            end: file.text.length,
            text: first.text,
          });
    const message = `${scan.clientLabel} sends the text of ${name} twice: ${why}.`;
    scan.reportOn('sent-twice', name, locate(importer ?? file, span), message, [fix]);
  }
}

/** An AGENTS.md in an added folder is only named, in a table. */
function addFolderTable(scan: Scan, builtIn: BuiltIn, files: readonly TextFile[]): void {
  const { cwd, gitRoot = cwd } = scan.context;
  const rows = files.map((file) => {
    const folder = relativeSlashed(gitRoot, dirname(file.path));
    const tokens = scan.count(`| ${folder}/ | '${folder}/AGENTS.md' | ${folder}/**/* |\n`) + scan.size(ROW_WORDS);
    const reason = 'Only its path is sent, until the model reads it.';
    return addIndexedFile(scan, file, { kind: 'instruction', load: 'conditional', reason, tokens });
  });
  const reason = 'The words with which the agent introduces its list of instruction files in subfolders.';
  scan.addWrapper('Folder table header', builtIn.tokensOf('folderTable'), rows, reason);
}
