import { basename, dirname, resolve } from 'node:path';
import { unique } from '../../base/collections';
import { asStrings } from '../../base/values';
import { listOf } from '../../base/wording';
import { isInside } from '../../files/paths';
import { asMeant, type TextFile } from '../../files/tree';
import { locateKey } from '../../formats/document';
import { locate, restOfLine, startOfFile, type Location } from '../../formats/text';
import { didYouMean, nearestPath } from '../../project/nearest';
import type { ProjectFile } from '../../project/projectFile';
import type { AgentSettings } from '../../project/schema';
import type { Client } from '../client';
import { addPreamble } from '../shared/builtIn';
import { addSentFile } from '../shared/instructions';
import type { Scan } from '../shared/scan';
import { addTool } from '../shared/servers';
import { readToolFile } from '../shared/toolFile';
import { readsFiles } from './fileTools';

const DEFAULT_MODEL = 'claude-opus-5-5';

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
      const filesOf = (key: 'system' | 'tools'): TextFile[] => {
        const paths = asStrings(agent[key]).flatMap((written, index) => {
          const found = scan.glob(dirname(project.path), written.replaceAll('\\', '/'));
          const source = project.document
            ? locateKey(project.document, ['agents', name, key, index])
            : startOfFile(project.path);
          if (found.length === 0) addMissing(scan, key, written, source);
          return found;
        });
        return unique(paths).flatMap((path) => scan.read(path) ?? []);
      };
      const system = filesOf('system').map(asMeant);
      for (const file of system) addSentFile(scan, file, { text: file.text, wrapperTokens: 0 });
      for (const file of filesOf('tools')) addTools(scan, file);
      const { frame, systemFrame } = scan.context.model;
      scan.add({
        kind: 'built-in',
        name: 'Request frame',
        load: 'always',
        tokens: frame + (system.length > 0 ? systemFrame : 0),
        reason: "The markers that the model's API puts around the messages of every request.",
      });
      if (scan.items.some((item) => item.tool)) addPreamble(scan);
      scan.canRead = (): boolean => scan.items.some(({ tool }) => tool && readsFiles(tool));
    },
  };
}

function addUnreadable(
  scan: Scan,
  key: 'system' | 'tools',
  name: string,
  source: Location,
  why = 'the file cannot be read',
): void {
  scan.add({
    kind: key === 'system' ? 'instruction' : 'server',
    name,
    load: 'always',
    reason: `Not measured: ${why}.`,
    tokens: null,
    source,
  });
}

function addMissing(scan: Scan, key: 'system' | 'tools', written: string, source: Location): void {
  const { tree, root } = scan.context;
  const [folder, pattern] = [dirname(source.path), written.replaceAll('\\', '/')];
  // A narrower scope hides all that is around the project, so the name may well be right.
  if (!tree.kind(dirname(root)) && !isInside(root, resolve(folder, pattern)))
    return addUnreadable(scan, key, written, source, 'it lies outside the folder that is counted');
  addUnreadable(scan, key, written, source);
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
    addUnreadable(scan, 'tools', scan.nameOf(file.path), locate(file));
    scan.reportBroken(
      locate(file, restOfLine(file.text, read.problem.offset)),
      `cannot be counted: ${read.problem.message}`,
    );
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
