import { basename, dirname, join, resolve } from 'node:path';
import type { Analysis } from '../../../analysis/analysis';
import type { Lever } from '../../../clients/client';
import { CLIENTS } from '../../../clients/registry';
import { landsInside } from '../../../files/confinement';
import { ancestors, stemOf } from '../../../files/paths';
import type { Agents } from '../../trial';
import { crowdedOut } from '../effects';
import { effectOn } from '../recount';
import { copiedBy, type Candidate } from './candidates';
import { fileNameOf, titleOf } from './names';
import { newScopedRule } from './scope';
import { textOf } from './sections';

/** In order of preference. An ignore rule, or a configured pattern such as `docs/**`, can rule one out. */
export const LINKED_FOLDERS = ['docs/agents', 'agent-docs', '.agents/docs'];

/** Clients find these names in any folder, and some file systems ignore case. */
const RESERVED_FILES = ['context', 'skill', ...CLIENTS.map((one) => stemOf(one.instructionFile ?? '').toLowerCase())];
const SKILL_NAME = /^[a-z\d-]+$/;

export interface Destination {
  readonly path: string;
  /** The name of the skill, where it is one. */
  readonly skill?: string;
  /** The front matter that scopes it, where it is a rule. */
  readonly rule?: string;
}

/** One kind of place for moved text. It gives nothing for text that does not belong there. */
export type Home = (candidate: Candidate) => Destination | undefined;

/** The homes in order of preference. Each hands out paths that nothing has yet. */
export function homesOf(clients: Agents): [own: Home[], linked: Home[]] {
  const [{ place, client }] = clients;
  const items = clients.flatMap(({ setup }) => setup.items);
  const skills = items.flatMap(({ kind, name }) => (kind === 'skill' || kind === 'command' ? name : []));
  const given = new Set<string>();
  const nameOf = (candidate: Candidate): string => candidate.wish.name ?? fileNameOf(titleOf(candidate));
  const free = (candidate: Candidate, folder: string, extension: string, taken = RESERVED_FILES): string => {
    const stem = nameOf(candidate);
    for (let number = 1; ; number++) {
      const name = number === 1 ? stem : `${stem}-${number}`;
      const path = resolve(place.cwd, folder, name + extension);
      if (taken.includes(name) || given.has(path) || place.tree.kind(path)) continue;
      given.add(path);
      return path;
    }
  };
  const scopedRule: Home = (candidate) => {
    const rule = newScopedRule(client, { paths: candidate.wish.paths });
    if (!rule) return undefined;
    return { path: free(candidate, rule.folder, rule.ending), rule: rule.frontMatter };
  };
  const newSkill: Home = (candidate) => {
    const isLookedUp = candidate.wish.isReference === true || candidate.wish.indexStart !== undefined;
    const text = textOf(candidate.source.file, copiedBy(candidate));
    const hasMacros = CLIENTS.some(({ skillMacros }) => skillMacros?.test(text));
    const isFit = !isLookedUp && !hasMacros && SKILL_NAME.test(nameOf(candidate));
    if (!client.skillsFolder || !isFit) return undefined;
    const folder = free(candidate, client.skillsFolder, '', skills);
    return { path: join(folder, 'SKILL.md'), skill: basename(folder) };
  };
  const linked = LINKED_FOLDERS.map((folder): Home => (candidate) => ({ path: free(candidate, folder, '.md') }));
  return [[scopedRule, newSkill], linked];
}

export function canCreate({ place: { tree, root } }: Analysis, path: string): boolean {
  const isFolder = (folder: string): boolean => (tree.kind(folder) ?? 'folder') === 'folder';
  return ancestors(dirname(path), root).every(isFolder) && landsInside(tree, root, path);
}

/** Whether the new files stay out of every client's requests, and new skills fit its listing beside the old ones. */
export function landsOnDemand(clients: Agents, levers: readonly Lever[]): boolean {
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
