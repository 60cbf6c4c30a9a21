import { join } from 'node:path';
import { uniqueBy } from '../../base/collections';
import { asString, asStrings } from '../../base/values';
import { escapeHtml } from '../../base/wording';
import { ancestors, resolveWritten } from '../../files/paths';
import type { BuiltIn } from '../shared/builtIn';
import {
  addListed,
  addRejected,
  addUnlisted,
  findSkills,
  frontMatterFault,
  withoutShadowed,
  type Listed,
} from '../shared/listed';
import type { Scan } from '../shared/scan';
import type { Config } from './config';
import { openCodeFields } from './frontMatter';
import type { Permissions } from './permissions';

export function scanSkills(scan: Scan, config: Config, permissions: Permissions, builtIn: BuiltIn): void {
  const found = uniqueBy(findSkills(scan, skillFolders(scan, config).reverse()), ({ file }) =>
    scan.context.tree.realPath(file.path),
  );
  const skills = withoutShadowed(
    scan,
    found.flatMap((skill) => described(scan, skill) ?? []),
  );
  const hasNoTool = permissions.removesTool('skill');
  if (hasNoTool) builtIn.apply('denySkill');
  for (const { name } of hasNoTool ? [] : builtIn.lines('skill:')) {
    if (permissions.denies('skill', name) || skills.kept.some((skill) => skill.name === name))
      builtIn.removeLine(`skill:${name}`);
  }
  for (const skill of skills.kept) {
    const { name, description, file } = skill;
    const location = escapeHtml(scan.context.sentPath(file.path));
    const entry = `  <skill>\n    <name>${name}</name>\n    <description>${description}</description>\n    <location>${location}</location>\n  </skill>\n`;
    const offSwitch = config.edit(['permission', 'skill', name], 'deny');
    if (hasNoTool || permissions.denies('skill', name)) addUnlisted(scan, skill, 'never', 'Denied in "permission".');
    else addListed(scan, skill, { description, text: entry, tokens: scan.count(entry), offSwitch });
  }
  skills.addShadowed();
}

/** Lowest precedence first. */
function skillFolders(scan: Scan, config: Config): string[] {
  const { host, cwd, gitRoot } = scan.context;
  const readsClaude = !config.isSet('OPENCODE_DISABLE_CLAUDE_CODE', 'OPENCODE_DISABLE_CLAUDE_CODE_SKILLS');
  const shared = config.isSet('OPENCODE_DISABLE_EXTERNAL_SKILLS')
    ? []
    : [...(readsClaude ? ['.claude'] : []), '.agents'];
  return [
    ...[host.home, ...ancestors(cwd, gitRoot)].flatMap((folder) => shared.map((name) => join(folder, name, 'skills'))),
    ...config.folders.flatMap((folder) => [join(folder, 'skill'), join(folder, 'skills')]),
    ...asStrings(config.value('skills', 'paths')).map((path) => resolveWritten(path, cwd, host.home)),
  ];
}

function described(scan: Scan, skill: Listed): (Listed & { description: string }) | undefined {
  const fields = openCodeFields(skill.file);
  const [name, description] = [asString(fields?.name), asString(fields?.description)];
  if (name !== undefined && description !== undefined) return { ...skill, name, description };
  addRejected(
    scan,
    skill,
    frontMatterFault(skill.file, name === undefined ? 'strict' : 'repaired') ??
      `it has no ${name === undefined ? 'name' : 'description'}`,
  );
  return undefined;
}
