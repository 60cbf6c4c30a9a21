import { join } from 'node:path';
import { uniqueBy } from '../../base/collections';
import { isInside } from '../../files/paths';
import { parseFrontMatter } from '../../formats/frontMatter';
import {
  addRejected,
  frontMatterFault,
  isLink,
  skillOf,
  visibleSkills,
  type Described,
  type Listed,
} from '../shared/listed';
import type { Scan } from '../shared/scan';
import type { Config } from './config';
import type { Plugin } from './plugins';

const DEEPEST_FOLDER = 6;
const LONGEST_NAME = 64;

export interface Skill extends Described {
  readonly root: string;
  readonly isUsers: boolean;
  readonly owner?: Plugin;
}

/** The skills that Codex accepts, in the order of its listing: the project's, then the user's, each by name. */
export function readSkills(scan: Scan, config: Config, plugins: readonly Plugin[]): Skill[] {
  const { tree, host } = scan.context;
  const ofUser = [join(config.home, 'skills'), join(host.home, '.agents', 'skills'), join(config.system, 'skills')];
  const roots = [
    ...config.dotFolders.toReversed().map((folder) => join(folder, 'skills')),
    ...ofUser,
    ...config.projectFolders.map((folder) => join(folder, '.agents', 'skills')),
  ];
  const skillsIn = (root: string, owner?: Plugin): (Listed & { root: string; owner?: Plugin })[] =>
    // One of the hidden folders holds Codex's own skills.
    visibleSkills(scan, root, (owner?.isPortable ? 1 : DEEPEST_FOLDER) + 1)
      // The portable format allows no link out of the plugin.
      .filter((path) => !owner?.isPortable || isInside(tree.realPath(owner.folder), tree.realPath(path)))
      .flatMap((path) => scan.read(path) ?? [])
      .map((file) => ({ ...skillOf(file), root, owner, plugin: owner?.id }));
  const found = [
    ...uniqueBy(roots, (root) => tree.realPath(root)).flatMap((root) => skillsIn(root)),
    ...plugins.flatMap((plugin) => plugin.skillFolders.toSorted().flatMap((root) => skillsIn(root, plugin))),
  ];
  const links = found.filter(({ file }) => isLink(tree, file.path));
  for (const skill of links)
    addRejected(scan, skill, 'it follows a link to a folder, but not a link to a SKILL.md', []);
  const plain = found.filter((skill) => !links.includes(skill));
  return uniqueBy(plain, ({ file }) => tree.realPath(file.path))
    .flatMap((skill) => {
      const fields = acceptedFields(scan, skill);
      if (!fields) return [];
      const name = skill.owner ? `${skill.owner.namespace}:${fields.name}` : fields.name;
      return { ...skill, ...fields, name, isUsers: skill.owner !== undefined || ofUser.includes(skill.root) };
    })
    .sort((a, b) => Number(a.isUsers) - Number(b.isUsers) || Buffer.compare(Buffer.from(a.name), Buffer.from(b.name)));
}

function acceptedFields(scan: Scan, skill: Listed): { name: string; description: string } | undefined {
  const { file } = skill;
  const { repaired, problem } = parseFrontMatter(file);
  const [name, description] = [asLine(repaired?.name) || skill.name, asLine(repaired?.description)];
  const fault = frontMatterFault(file, 'repaired') ?? (!file.validUtf8 && 'it is not saved as UTF-8');
  const why =
    fault ||
    (problem && repeatsField(skill) && 'its front matter gives the name or the description twice') ||
    (!description && 'it has no description in the form of text') ||
    (Array.from(name).length > LONGEST_NAME && `its name is longer than ${LONGEST_NAME} characters`) ||
    (file.bom && 'it starts with a byte order mark. Save it as UTF-8 without one');
  return why ? void addRejected(scan, skill, why) : { name, description };
}

function repeatsField({ file }: Listed): boolean {
  const { block } = parseFrontMatter(file);
  const keys: readonly string[] = file.text.slice(block?.start, block?.end).match(/^(name|description):/gm) ?? [];
  return new Set(keys).size < keys.length;
}

/** Codex takes any scalar for text, and collapses its white space. */
function asLine(value: unknown): string {
  const isScalar = typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean';
  return isScalar ? String(value).replace(/\s+/g, ' ').trim() : '';
}
