import { basename, dirname, join, resolve } from 'node:path';
import { asObject, asString, type JsonObject } from '../../base/values';
import { isInside, relativeSlashed } from '../../files/paths';
import { fileOfText, type TextFile } from '../../files/tree';
import { valueIn } from '../shared/bundles';
import { findSkills, isMarkdownInAnyCase, type Listed } from '../shared/listed';
import type { Scan } from '../shared/scan';
import { markdownAt } from './folders';
import { claudeFrontMatter } from './frontMatter';
import { pluginPaths, type Plugin } from './plugins';

export interface Skill extends Listed {
  /** Fields that are declared outside the front matter, and override it. */
  readonly fields?: JsonObject;
}

/** The commands of all the plugins, and then their skills, which is the order of the listing. */
export function pluginSkills(scan: Scan, plugins: readonly Plugin[]): Skill[] {
  const { tree } = scan.context;
  return [commandsOf, skillsOf].flatMap((find) =>
    plugins.flatMap((plugin) =>
      find(scan, plugin)
        // A link that leaves the plugin is not followed.
        .filter(({ file, fields }) => fields ?? isInside(tree.realPath(plugin.folder), tree.realPath(file.path)))
        .map((skill) => ({ ...skill, name: `${plugin.name}:${skill.name}`, plugin: plugin.name })),
    ),
  );
}

function skillsOf(scan: Scan, plugin: Plugin): Skill[] {
  const paths = pluginPaths(plugin, 'skills');
  const usual = join(plugin.folder, 'skills');
  const isOneSkill = paths.every((path) => path === usual) && !scan.context.tree.kind(usual);
  return (isOneSkill ? [plugin.folder] : paths).flatMap((folder): Skill[] => {
    const file = scan.read(join(folder, 'SKILL.md'));
    if (!file) return isOneSkill ? [] : findSkills(scan, [folder], 1);
    return [{ kind: 'skill', name: asString(claudeFrontMatter(file).fields?.name) ?? basename(folder), file }];
  });
}

/** Instead of paths, `commands` may map each name to a file or to the text itself. */
function commandsOf(scan: Scan, plugin: Plugin): Skill[] {
  const mapped = [plugin.manifest, plugin.entry].flatMap((declaration) =>
    Object.entries(asObject(valueIn(declaration, 'commands'))).flatMap(([name, command]): Skill[] => {
      const { source, content, description } = asObject(command);
      const path = resolve(plugin.folder, asString(source) ?? '');
      const inline =
        declaration && typeof content === 'string' ? fileOfText(declaration.document.file.path, content) : undefined;
      const file = typeof source === 'string' && isInside(plugin.folder, path) ? scan.read(path) : inline;
      return file ? [{ kind: 'command', name, file, fields: description ? { description } : {} }] : [];
    }),
  );
  return [
    ...pluginPaths(plugin, 'commands').flatMap((path) =>
      findCommands(markdownAt(scan, path, isMarkdownInAnyCase), path),
    ),
    ...mapped,
  ];
}

/** `ns/c.md` is `ns:c`. A folder with a `SKILL.md` is one command, whatever else it holds. */
export function findCommands(files: readonly TextFile[], folder: string): Listed[] {
  const isSkill = (path: string): boolean => basename(path).toLowerCase() === 'skill.md';
  const skillFolders = new Set(files.filter(({ path }) => isSkill(path)).map(({ path }) => dirname(path)));
  return files
    .filter(({ path }) => isSkill(path) || !skillFolders.has(dirname(path)))
    .map((file) => {
      const relative = relativeSlashed(folder, isSkill(file.path) ? dirname(file.path) : file.path) || basename(folder);
      return { kind: 'command', name: relative.replace(/\.md$/, '').replaceAll('/', ':'), file };
    });
}
