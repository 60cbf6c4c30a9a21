import { dirname, join } from 'node:path';
import type { Analysis } from '../../../analysis/analysis';
import type { Lever } from '../../../clients/client';
import { landsInside } from '../../../files/confinement';
import { ancestors } from '../../../files/paths';
import { crowdedOut } from '../effects';
import { effectOn } from '../recount';
import { fileNameOf } from './names';

/** In order of preference. An ignore rule, or a configured pattern such as `docs/**`, can rule one out. */
export const LINKED_FOLDERS = ['docs/agents', 'agent-docs', '.agents/docs'];

/** Clients find these names in any folder, and some file systems ignore case. */
const RESERVED_FILES = ['agents', 'claude', 'gemini', 'context', 'skill'];

export interface Destination {
  readonly path: string;
  /** The name of the skill, where it is one. */
  readonly skill?: string;
}

/** Hands out paths in one folder that nothing has yet. */
export function destinationsIn(clients: readonly Analysis[], folder: string): (title: string) => Destination {
  const [{ place, client }] = clients as [Analysis];
  const isSkill = folder === client.skillsFolder;
  const skills = clients.flatMap(({ setup }) =>
    setup.items.filter(({ kind }) => kind === 'skill' || kind === 'command'),
  );
  const taken = new Set(isSkill ? skills.map(({ name }) => name) : RESERVED_FILES);
  return (title) => {
    const stem = fileNameOf(title);
    for (let number = 1; ; number++) {
      const name = number === 1 ? stem : `${stem}-${number}`;
      const path = join(place.cwd, folder, isSkill ? name : `${name}.md`);
      if (taken.has(name) || place.tree.kind(path)) continue;
      taken.add(name);
      return isSkill ? { path: join(path, 'SKILL.md'), skill: name } : { path };
    }
  };
}

export function canCreate({ place: { tree, root } }: Analysis, path: string): boolean {
  const isFolder = (folder: string): boolean => (tree.kind(folder) ?? 'folder') === 'folder';
  return ancestors(dirname(path), root).every(isFolder) && landsInside(tree, root, path);
}

/** Whether the new files stay out of every client's requests, and new skills fit its listing beside the old ones. */
export function landsOnDemand(clients: readonly Analysis[], levers: readonly Lever[]): boolean {
  const created = levers
    .flatMap(({ edits }) => edits)
    .flatMap((edit) => (edit.type === 'create' ? { path: edit.path, after: edit.text } : []));
  if (created.length === 0) return true;
  const paths = new Set(created.map(({ path }) => path));
  const effects = clients.map((client) => effectOn(client, created));
  const { items = [], findings = [] } = effects[0]?.after ?? {};
  const listed = new Set(items.map(({ choice }) => choice?.source?.path));
  const overflows = findings.some(({ rule }) => rule === 'listing-budget');
  return (
    [...paths].every((path) => !path.endsWith('SKILL.md') || (listed.has(path) && !overflows)) &&
    effects.every(
      (effect) =>
        crowdedOut(effect).length === 0 &&
        !effect.after.items.some(({ load, file }) => load === 'always' && file && paths.has(file.path)),
    )
  );
}
