import { basename, dirname, join, resolve } from 'node:path';
import { unique, uniqueBy } from '../../base/collections';
import { asString, valueAt } from '../../base/values';
import { caseless } from '../../files/host';
import { ancestors } from '../../files/paths';
import type { TextFile } from '../../files/tree';
import type { ScannedItem } from '../../report/item';
import { asPartOf } from '../shared/bundles';
import { addUnsentFile, reportHidden, reportLinkAsText } from '../shared/instructions';
import type { Scan } from '../shared/scan';
import { inFolders } from '../shared/settings';
import type { Extension } from './extensions';
import { mentionsIn } from './importSyntax';
import { boundaryOf, ContextFile, reportRepeat, timesSent, type Destination } from './imports';
import { readState, userFolder, type Settings } from './settings';
import { inSystemPrompt, WRAPPER } from './wrappers';

const FILE_NAME = ['context', 'fileName'];
const IN_MESSAGE: Destination = { kind: 'instruction', tidy: (text) => text };

const SECTIONS = {
  'Header of the personal instructions':
    'The heading that the agent puts above the instructions from your home folder.',
  'Memory header': 'The heading that the agent puts above its saved memories.',
  'Extension context tags': 'The tags that the agent puts around the instructions from your extensions.',
  'Project context tags': 'The tags that the agent puts around the instructions of this project.',
  'Context tags': 'The outer tags that the agent puts around the instructions of extensions and the project.',
};

/** `serverTexts` are the servers with instructions, which share a wrapper with the project's files. */
export function scanInstructions(
  scan: Scan,
  settings: Settings,
  extensions: readonly Extension[],
  serverTexts: readonly ScannedItem[],
): void {
  const { tree, host } = scan.context;
  const names = unique([...settings.texts(...FILE_NAME).map((name) => name.trim()), 'GEMINI.md']).filter(Boolean);
  const filesIn = (folder: string): string[] => names.map((name) => join(folder, name));
  const folders = unique(
    settings.workspaceFolders.flatMap((top) => ancestors(top, boundaryOf(scan, settings, top)).reverse()),
  ).filter((folder) => folder !== userFolder(host));
  const seen = new Set<string>();
  const addAll = (paths: readonly string[], destination: Destination): ScannedItem[] => {
    const before = scan.items.length;
    for (const file of scan.readAll(paths)) {
      if (seen.has(tree.realPath(file.path)))
        addUnsentFile(scan, file, 'never', 'It is a link to a file that is sent.');
      else addFile(scan, settings, file, destination);
      seen.add(tree.realPath(file.path));
    }
    return scan.items.slice(before).filter(({ file }) => file);
  };
  const user = addAll(filesIn(userFolder(host)), { kind: 'instruction', tidy: inSystemPrompt });
  const extended = extensions.flatMap(({ name, contextFiles }) =>
    asPartOf(scan, name, () => addAll(contextFiles, IN_MESSAGE)),
  );
  const project = [...addAll(folders.flatMap(filesIn), IN_MESSAGE), ...serverTexts];
  const memory = addAll(memoryFiles(scan, filesIn), { kind: 'memory', tidy: inSystemPrompt });

  const wrap = (name: keyof typeof SECTIONS, members: readonly ScannedItem[], tokens: number = WRAPPER.section): void =>
    scan.addWrapper(name, tokens, members, SECTIONS[name]);
  // With a memory, plain tags take the place of the long header.
  wrap('Header of the personal instructions', user, memory.length > 0 ? WRAPPER.section : WRAPPER.personal);
  wrap('Memory header', memory, WRAPPER.memory + WRAPPER.section);
  wrap('Extension context tags', extended);
  wrap('Project context tags', project);
  wrap('Context tags', [...extended, ...project]);
  addFurtherNames(scan, settings, names);
  if (!names.includes('AGENTS.md')) reportAgentsFiles(scan, settings, folders, names);
}

function addFile(scan: Scan, settings: Settings, file: TextFile, destination: Destination): void {
  // The flat format labels even an empty file.
  if (file.text.trim() === '' && settings.value('context', 'importFormat') !== 'flat')
    return void addUnsentFile(scan, file, 'never', 'It is empty.');
  if (timesSent(scan, file.path) === 1) reportEarlierImport(scan, file);
  new ContextFile(scan, settings, file, destination).add();
  reportLinkAsText(scan, file, (target) => `@${target}`);
}

function reportEarlierImport(scan: Scan, file: TextFile): void {
  const { tree } = scan.context;
  for (const importer of scan.items.flatMap((item) => item.file ?? [])) {
    const mention = mentionsIn(importer).find(
      ({ written }) => tree.realPath(resolve(dirname(importer.path), written)) === tree.realPath(file.path),
    );
    if (mention) return reportRepeat(scan, importer, mention, file);
  }
}

/** The private memory of this working folder. */
function memoryFiles({ context }: Scan, filesIn: (folder: string) => string[]): string[] {
  const { tree, host, cwd } = context;
  const project = asString(valueAt(readState(context, 'projects.json'), ['projects', caseless(host, cwd)]));
  if (!project) return [];
  const folder = join(userFolder(host), 'tmp', basename(project), 'memory');
  return tree.kind(join(folder, 'MEMORY.md')) ? [join(folder, 'MEMORY.md')] : filesIn(folder);
}

/** The prompt lists the names of the context files. */
function addFurtherNames(scan: Scan, settings: Settings, names: readonly string[]): void {
  const document = settings.documentOf(...FILE_NAME);
  const listed = names.flatMap((name) => (name === 'GEMINI.md' ? [] : `\`${name}\`, `)).join('');
  if (!document || !listed) return;
  const scope = scan.scopeOf(document.file.path);
  const reason = 'The names that you set for instruction files, which the agent repeats in its prompt.';
  scan.add({ kind: 'wrapper', name: 'Context file names', scope, load: 'always', tokens: scan.count(listed), reason });
}

function reportAgentsFiles(scan: Scan, settings: Settings, folders: readonly string[], names: readonly string[]): void {
  const { tree } = scan.context;
  const files = scan.readAll(inFolders(folders, ['AGENTS.md']));
  const unread = uniqueBy(files, ({ path }) => tree.realPath(path)).filter(({ path }) => timesSent(scan, path) === 0);
  const fix = {
    title: 'Add AGENTS.md to context.fileName',
    edits: settings.edit('set', FILE_NAME, [...names, 'AGENTS.md']),
  };
  // The mended link would bring the file in, and both fixes together would send it twice.
  const hasBrokenLink = scan.findings.some(({ rule }) => rule === 'link-as-text');
  for (const file of unread) {
    addUnsentFile(scan, file, 'never', 'It is not named in context.fileName.');
    if (!hasBrokenLink) reportHidden(scan, file, 'it is not named in context.fileName.', [fix]);
  }
}
