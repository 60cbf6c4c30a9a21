import { basename, dirname, resolve } from 'node:path';
import { uniqueBy } from '../../base/collections';
import { listOf } from '../../base/wording';
import { isInside } from '../../files/paths';
import { asMeant, type TextFile } from '../../files/tree';
import { locate, restOfLine } from '../../formats/text';
import { didYouMean, nearestPath } from '../../project/nearest';
import type { ProjectFile } from '../../project/projectFile';
import type { AgentSettings } from '../../project/schema';
import { isSourceFile } from '../../source/languages';
import type { Client } from '../client';
import { addPreamble } from '../shared/builtIn';
import { addSentFile } from '../shared/instructions';
import type { Scan } from '../shared/scan';
import { addTool } from '../shared/servers';
import { readToolFile } from '../shared/toolFile';
import { addConstant, addToolsInCode } from './code';
import { addUnknown, entriesOf, type Entry } from './entries';
import { readsFiles } from './fileTools';

const DEFAULT_MODEL = 'claude-opus-5-5';
const DATA_FILE = /\.(jsonc?|ya?ml)$/i;
const OTHER_LANGUAGE = /\.(go|cs|java|kt|rs|rb|php|swift)$/i;
const UNREADABLE = 'the file cannot be read';

/** An agent that the user builds, declared in `context-rent.yaml`: it sends its files as they are. */
export function ownAgent(name: string, agent: AgentSettings, project: ProjectFile): Client {
  return {
    id: name,
    label: name,
    evidence: 'observed',
    versions: [],
    projectMarkers: [],
    abilities: [],
    homeMarkers: () => [],
    model: () => ({ value: agent.model ?? DEFAULT_MODEL }),
    window: () => (agent.window ? { value: agent.window } : undefined),
    scan(scan: Scan): void {
      const entries = entriesOf(project, name).map((entry) => ({ entry, files: filesOf(scan, entry) }));
      const [system = [], tools = []] = ['system', 'tools'].map((key) =>
        entries.filter(({ entry }) => entry.key === key),
      );
      const prompts = system.flatMap(({ entry, files }) => files.map((file) => ({ entry, file: asMeant(file) })));
      for (const { entry, file } of uniqueBy(prompts, ({ entry, file }) => `${file.path}#${entry.constant}`)) {
        if (entry.constant === undefined) addSentFile(scan, file, { text: file.text, wrapperTokens: 0 });
        else addConstant(scan, entry, file);
      }
      const lists = tools.flatMap(({ files }) => files.filter(({ path }) => !isSourceFile(path)));
      for (const file of uniqueBy(lists, ({ path }) => path)) addTools(scan, file);
      addToolsInCode(scan, tools);
      const { frame, systemFrame } = scan.context.model;
      scan.add({
        kind: 'built-in',
        name: 'Request frame',
        load: 'always',
        tokens: frame + (prompts.length > 0 ? systemFrame : 0),
        reason: "The markers that the model's API puts around the messages of every request.",
      });
      if (scan.items.some((item) => item.tool)) addPreamble(scan);
      scan.canRead = (): boolean => scan.items.some(({ tool }) => tool && readsFiles(tool));
    },
  };
}

function filesOf(scan: Scan, entry: Entry): TextFile[] {
  const paths = scan.glob(dirname(entry.source.path), entry.pattern);
  if (paths.length === 0) addMissing(scan, entry);
  // A folder of code also holds notes and compiled files.
  const isFolderOfCode = entry.key === 'tools' && paths.some(isSourceFile);
  return paths
    .filter((path) => !isFolderOfCode || isSourceFile(path) || DATA_FILE.test(path))
    .flatMap((path) => scan.read(path) ?? []);
}

function addMissing(scan: Scan, { key, written, pattern, source }: Entry): void {
  const { tree, root } = scan.context;
  const folder = dirname(source.path);
  // A narrower scope hides all that is around the project, so the name may well be right.
  if (!tree.kind(dirname(root)) && !isInside(root, resolve(folder, pattern)))
    return addUnknown(scan, key, written, source, 'it lies outside the folder that is counted');
  addUnknown(scan, key, written, source, UNREADABLE);
  scan.report({
    rule: 'broken-file',
    message: `${written} is named in ${basename(source.path)} but matches no file.${didYouMean(nearestPath(tree, folder, pattern))}`,
    subjects: [written],
    source,
  });
}

function addTools(scan: Scan, file: TextFile): void {
  const read = readToolFile(file);
  if ('problem' in read) {
    addUnknown(scan, 'tools', scan.nameOf(file.path), locate(file), UNREADABLE);
    const cause = OTHER_LANGUAGE.test(file.path)
      ? 'tools are read from Python, TypeScript and JavaScript only. Export them as JSON, and list this file under "sources"'
      : read.problem.message;
    scan.reportBroken(locate(file, restOfLine(file.text, read.problem.offset)), `cannot be counted: ${cause}`);
    return;
  }
  if (read.skipped.length > 0) scan.reportBroken(locate(file), `is counted in part: ${listOf(read.skipped)}`);
  for (const { definition, entry, origin, keys } of read.tools) {
    const index = keys.findIndex((key) => typeof key === 'number');
    const removal = { keys: keys.slice(0, index), where: [...keys.slice(index + 1), 'name'], equals: definition.name };
    const deferred =
      entry.defer_loading === true
        ? { text: '', tokens: 0, reason: 'defer_loading keeps it out until tool search finds it.' }
        : undefined;
    addTool(scan, origin, definition, {
      sent: definition,
      deferred,
      offSwitch: [{ type: 'remove-from-list', path: file.path, ...removal }],
    });
  }
}
