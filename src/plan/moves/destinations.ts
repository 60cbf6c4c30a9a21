import { dirname, join } from 'node:path';
import type { Analysis } from '../../analysis/analysis';
import { uniqueBy } from '../../base/collections';
import type { Lever } from '../../clients/client';
import { clientsInUse } from '../../clients/registry';
import { Scan } from '../../clients/shared/scan';
import { withOverlay } from '../../files/overlay';
import { ancestors } from '../../files/paths';
import { fileNameOf } from './names';

/** In order of preference. A configured pattern such as `docs/**` can rule one out. */
export const LINKED_FOLDERS = ['docs/agents', 'agent-docs', '.agents/docs'];

/** Hands out paths that nothing has yet. */
export class Destinations {
  private readonly taken = new Set<string>();

  constructor(
    private readonly analysis: Analysis,
    private readonly linkedFolder: string,
  ) {}

  file(title: string): string {
    const pathOf = (name: string): string => join(this.analysis.place.cwd, this.linkedFolder, `${name}.md`);
    // Clients find these names in any folder, and some file systems ignore case.
    return pathOf(this.claim(title, pathOf, ['agents', 'claude', 'gemini', 'context', 'skill']));
  }

  skill(title: string, skillsFolder: string): { name: string; path: string } {
    const folderOf = (name: string): string => join(this.analysis.place.cwd, skillsFolder, name);
    const skills = this.analysis.scan.items.filter(({ kind }) => kind === 'skill' || kind === 'command');
    const name = this.claim(
      title,
      folderOf,
      skills.map((skill) => skill.name),
    );
    return { name, path: join(folderOf(name), 'SKILL.md') };
  }

  private claim(title: string, pathOf: (name: string) => string, used: readonly string[]): string {
    const stem = fileNameOf(title);
    for (let number = 1; ; number++) {
      const name = number === 1 ? stem : `${stem}-${number}`;
      const path = pathOf(name);
      if (used.includes(name) || this.taken.has(path) || this.analysis.place.tree.kind(path)) continue;
      this.taken.add(path);
      return name;
    }
  }
}

/** Whether the new files can be made, and no client of the project would send them on every turn. */
export function landsOnDemand({ scan, place, project, client }: Analysis, levers: readonly Lever[]): boolean {
  const created = levers.flatMap(({ edits }) => edits).flatMap((edit) => (edit.type === 'create' ? [edit] : []));
  if (created.length === 0) return true;
  const folders = created.flatMap(({ path }) => ancestors(dirname(path), place.root));
  if (folders.some((folder) => (place.tree.kind(folder) ?? 'folder') !== 'folder')) return false;
  const overlay = Object.fromEntries(created.map(({ path, text }) => [path, text]));
  const tree = withOverlay(place.tree, overlay);
  return uniqueBy([client, ...clientsInUse(place, project)], ({ id }) => id).every((reader) => {
    const version = reader.id === client.id ? scan.context.version : reader.versions[0];
    const trial = new Scan({ ...scan.context, tree, version }, reader.label);
    reader.scan(trial);
    return !trial.items.some(
      ({ kind, load, file }) => kind !== 'skill' && load === 'always' && file && file.path in overlay,
    );
  });
}
