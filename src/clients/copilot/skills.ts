import { dirname, join } from 'node:path';
import { groupBy, unique, uniqueBy } from '../../base/collections';
import { asString, asStrings } from '../../base/values';
import { formatCount } from '../../base/wording';
import { ancestors, isInside, resolveWritten, stemOf } from '../../files/paths';
import { withBom, type TextFile } from '../../files/tree';
import { parseFrontMatter } from '../../formats/frontMatter';
import type { BuiltIn } from '../shared/builtIn';
import { trimmed } from '../shared/instructions';
import {
  addRejected,
  addUnlisted,
  frontMatterFault,
  isMarkdownInAnyCase,
  skillOf,
  visibleSkills,
  withoutOff,
  withoutShadowed,
  type Listed,
} from '../shared/listed';
import type { Scan } from '../shared/scan';
import { typeFault, type FieldTypes } from './faults';
import { filesAt, type Plugin } from './pluginParts';
import { LOCKED, type Settings } from './settings';
import { addListing, type Skill } from './skillListing';

const LONGEST_DESCRIPTION = 1024;
const PROJECT_OWNERS = ['.github', '.agents', '.claude'];
const VALID_NAME = /^[a-z\d][\w.: -]{0,63}$/i;
const COMMAND_FIELDS: FieldTypes = {
  name: 'string',
  description: 'string',
  'argument-hint': 'string',
  'disable-model-invocation': 'boolean',
};
const SKILL_FIELDS: FieldTypes = { ...COMMAND_FIELDS, 'user-invocable': 'boolean' };

type Found = Omit<Skill, 'description'>;

export function scanSkills(scan: Scan, settings: Settings, plugins: readonly Plugin[], builtIn: BuiltIn): void {
  const accepted = (inFolder: readonly Found[]): Skill[] =>
    withoutLocked(scan, settings.locks('skills'), inFolder).flatMap((found) => described(scan, found) ?? []);
  const folders = [...findSkills(scan, settings, plugins), ...findCommands(scan, plugins)];
  const sorted = folders.flatMap((inFolder) => qualified(accepted(inFolder), plugins).sort(byName));
  const skills = withoutShadowed(scan, sorted);
  const disabled = settings.list('disabledSkills');
  const listed = skills.kept.filter((skill) => {
    if (disabled.includes(skill.name)) addUnlisted(scan, skill, 'never', 'Turned off in "disabledSkills".');
    else if (parseFrontMatter(skill.file).strict['disable-model-invocation'] === true)
      addUnlisted(scan, skill, 'on-demand', 'Only you can invoke it: it has "disable-model-invocation".');
    else return true;
    return false;
  });
  const bundled = builtIn.keepLines('skill:', (name) => !disabled.includes(name) && !skills.has(name));
  addListing(scan, settings, builtIn, inListingOrder(scan, listed), bundled);
  skills.addShadowed();
}

/** Folders of this name in the working folder and its parents, up to the git root or else the home folder, without `~/.claude`. */
export function projectFolders({ context: { cwd, gitRoot, host } }: Scan, owner: string, name: string): string[] {
  return ancestors(cwd, gitRoot ?? host.home)
    .filter((folder) => folder !== host.home || owner !== '.claude')
    .map((folder) => join(folder, owner, name));
}

/** Gives a row to each that an administrator's setting keeps out, and returns the others. */
export function withoutLocked<T extends Listed>(scan: Scan, isLocked: boolean, found: readonly T[]): T[] {
  return withoutOff(scan, found, ({ plugin }) => isLocked && !plugin && LOCKED);
}

/** Skills of one name in several plugins are all listed, each after the name of its plugin. Commands are not. */
function qualified(skills: readonly Skill[], plugins: readonly Plugin[]): Skill[] {
  const namesakes = groupBy(skills, ({ name }) => name);
  return skills.map((skill) => {
    const isShared = skill.kind === 'skill' && namesakes.get(skill.name)?.some(({ plugin }) => plugin !== skill.plugin);
    const owner = isShared && plugins.find(({ id }) => id === skill.plugin);
    return owner ? { ...skill, name: `${owner.name}:${skill.name}` } : skill;
  });
}

/** The working folder's skills are listed together by name, and so are those of its parents. */
function inListingOrder(scan: Scan, skills: readonly Skill[]): Skill[] {
  const own = PROJECT_OWNERS.map((name) => join(scan.context.cwd, name, 'skills'));
  const groups = groupBy(skills, ({ kind, file, location }) => {
    if (kind !== 'skill' || location !== 'project') return file.path;
    return own.some((folder) => isInside(folder, file.path)) ? 'own' : 'inherited';
  });
  return [...groups.values()].flatMap((group) => group.toSorted(byName));
}

function byName(a: Skill, b: Skill): number {
  return Number(a.name > b.name) - Number(a.name < b.name);
}

/** One list for each folder, the highest precedence first. */
function findSkills(scan: Scan, settings: Settings, plugins: readonly Plugin[]): Found[][] {
  const { cwd, host } = scan.context;
  const user = [
    join(settings.home, 'skills'),
    ...(host.env.COPILOT_HOME ? [] : [join(host.home, '.agents', 'skills')]),
  ];
  const named = (scan.variable('COPILOT_SKILLS_DIRS') ?? '').split(',').flatMap((path) => path.trim() || []);
  const custom = unique([...asStrings(settings.userValue('skillDirectories')), ...named]);
  const project = PROJECT_OWNERS.flatMap((owner) => projectFolders(scan, owner, 'skills'));
  const folders = {
    project: project.filter((path) => !user.includes(path)),
    user,
    custom: custom.map((path) => resolveWritten(path, cwd, host.home)),
  };
  const listsOf = (location: keyof typeof folders): Found[][] =>
    folders[location].map((folder) => skillFiles(scan, folder).map((file) => ({ ...skillOf(file), location })));
  const ofPlugins = plugins.flatMap(({ id, skills }) =>
    skills
      .flatMap((path) => (scan.context.tree.kind(path) === 'file' ? (scan.read(path) ?? []) : skillFiles(scan, path)))
      .map((file) => ({ ...skillOf(file), location: 'plugin', plugin: id })),
  );
  return [
    ...listsOf('project'),
    ...listsOf('user'),
    uniqueBy(ofPlugins, ({ file }) => file.path),
    ...listsOf('custom'),
  ];
}

/** The search skips hidden folders, and ends at the first SKILL.md on each way down. */
function skillFiles(scan: Scan, folder: string): TextFile[] {
  const paths = visibleSkills(scan, folder);
  const owners = new Set(paths.map((path) => dirname(path)));
  const isInner = (path: string): boolean =>
    ancestors(dirname(path), folder)
      .slice(1)
      .some((parent) => owners.has(parent));
  return scan.readAll(paths.filter((path) => !isInner(path)));
}

function commandOf(file: TextFile, location: string, plugin?: string): Found {
  return { kind: 'command', name: stemOf(file.path), file, location, plugin };
}

function findCommands(scan: Scan, plugins: readonly Plugin[]): Found[][] {
  const commandsAt = (paths: readonly string[], location: string, plugin?: string): Found[] =>
    filesAt(scan, paths, isMarkdownInAnyCase).map((file) => commandOf(file, location, plugin));
  return [
    ...projectFolders(scan, '.claude', 'commands').map((folder) => commandsAt([folder], 'project')),
    plugins.flatMap(({ id, commands }) => commandsAt(commands, 'plugin', id)),
  ];
}

function described(scan: Scan, found: Found): Skill | undefined {
  const { strict, bodyStart } = parseFrontMatter(found.file);
  const name = asString(strict.name) ?? found.name;
  const description =
    asString(strict.description)?.trim() ??
    opening(isPlainCommand(found) ? withBom(found.file) : found.file.text.slice(bodyStart));
  const fault = faultOf({ ...found, name }, description);
  if (fault) return void addRejected(scan, found, fault);
  return { ...found, name: name.replaceAll(' ', '-'), description };
}

/** A command needs no front matter. Behind a byte order mark, a broken one is taken for text. */
function isPlainCommand({ kind, file }: Pick<Listed, 'kind' | 'file'>): boolean {
  const { block, problem } = parseFrontMatter(file);
  const isBroken = problem !== undefined || (!block && /^\s*---[ \t]*\r?\n/.test(file.text));
  return kind === 'command' && (isBroken ? file.bom : !block);
}

function faultOf({ kind, name, file }: Listed, description: string): string | undefined {
  const fault = isPlainCommand({ kind, file })
    ? undefined
    : (frontMatterFault(file, 'strict') ?? typeFault(file, kind === 'skill' ? SKILL_FIELDS : COMMAND_FIELDS));
  if (fault) return fault;
  if (!VALID_NAME.test(name)) return 'a name takes up to 64 ASCII letters, digits, spaces and the marks . : _ -';
  return description.length > LONGEST_DESCRIPTION
    ? `its description is over ${formatCount(LONGEST_DESCRIPTION)} characters`
    : undefined;
}

/** Stands in for a missing description: the first three lines that are not headings. */
function opening(body: string): string {
  return body
    .split('\n')
    .map(trimmed)
    .filter((line) => line !== '' && !line.startsWith('#'))
    .slice(0, 3)
    .join(' ')
    .slice(0, LONGEST_DESCRIPTION);
}
