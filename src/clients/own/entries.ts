import { dirname } from 'node:path';
import { asStrings } from '../../base/values';
import type { FileTree } from '../../files/tree';
import { glob } from '../../files/walk';
import { locateKey } from '../../formats/document';
import { isSourceFile } from '../../source/languages';
import { startOfFile, type Location } from '../../formats/text';
import type { ProjectFile } from '../../project/projectFile';
import type { Scan } from '../shared/scan';

/** One line of an agent's `system` or `tools`. */
export interface Entry {
  readonly key: 'system' | 'tools';
  readonly written: string;
  readonly pattern: string;
  /** The name after `#`. */
  readonly constant?: string;
  readonly source: Location;
  /** It is listed under `unmeasured`. */
  readonly isExcused: boolean;
}

export function entriesOf({ settings, document, path }: ProjectFile, agent: string): Entry[] {
  return (['system', 'tools'] as const).flatMap((key) =>
    asStrings(settings.agents?.[agent]?.[key]).map((written, index): Entry => {
      const [, file = '', name] = /^(.+)#([^#/\\]*)$/.exec(written) ?? [];
      const constant = key === 'system' && isSourceFile(file) ? name : undefined;
      return {
        key,
        written,
        pattern: (constant === undefined ? written : file).replaceAll('\\', '/'),
        constant,
        source: document ? locateKey(document, ['agents', agent, key, index]) : startOfFile(path),
        isExcused: settings.unmeasured?.some(({ server }) => server === written) ?? false,
      };
    }),
  );
}

/** The files that the project's agents read as code. */
export function codeOfAgents(tree: FileTree, project: ProjectFile): string[] {
  return Object.keys(project.settings.agents ?? {})
    .flatMap((agent) => entriesOf(project, agent))
    .filter(({ key, constant }) => key === 'tools' || constant !== undefined)
    .flatMap(({ pattern }) => glob(tree, dirname(project.path), pattern).files.filter(isSourceFile));
}

/** A row without a figure. One that points at the project file fails a gate, and one that points at code does not. */
export function addUnknown(
  scan: Scan,
  key: Entry['key'],
  name: string,
  source: Location,
  why: string,
  idName?: string,
): void {
  const kind = key === 'system' ? 'instruction' : 'server';
  scan.add({ kind, name, idName, load: 'always', reason: `Not measured: ${why}.`, tokens: null, source });
}
