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
  skillElement,
  withoutShadowed,
  type Described,
  type Listed,
} from '../shared/listed';
import type { Scan } from '../shared/scan';
import type { Config } from './config';
import { openCodeFields } from './frontMatter';
import type { Permissions } from './permissions';

export function scanSkills(scan: Scan, config: Config, permissions: Permissions, builtIn: BuiltIn): void {
  const found = findSkills(scan, skillFolders(scan, config).reverse());
  const distinct = uniqueBy(found, ({ file }) => scan.context.tree.realPath(file.path));
  const accepted = distinct.flatMap((skill) => described(scan, skill) ?? []);
  const skills = withoutShadowed(scan, accepted);
  const hasNoTool = permissions.removesTool('skill');
  if (hasNoTool) builtIn.apply('denySkill');
  else builtIn.keepLines('skill:', (name) => !permissions.denies('skill', name) && !skills.has(name));
  for (const skill of skills.kept) {
    const { name, description, file } = skill;
    const text = `${skillElement(name, description, escapeHtml(scan.context.sentPath(file.path)), '  ')}\n`;
    const offSwitch = config.edit(['permission', 'skill', name], 'deny');
    if (hasNoTool || permissions.denies('skill', name)) addUnlisted(scan, skill, 'never', 'Denied in "permission".');
    else addListed(scan, skill, { description, text, offSwitch });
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

function described(scan: Scan, skill: Listed): Described | undefined {
  const fields = openCodeFields(skill.file);
  const [name, description] = [asString(fields?.name), asString(fields?.description)];
  if (name !== undefined && description !== undefined) return { ...skill, name, description };
  const fault = frontMatterFault(skill.file, name === undefined ? 'strict' : 'repaired');
  return void addRejected(scan, skill, fault ?? `it has no ${name === undefined ? 'name' : 'description'}`);
}
