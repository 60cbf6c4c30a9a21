import { join } from 'node:path';
import { asMeant, type TextFile } from '../../files/tree';
import { parseFrontMatter } from '../../formats/frontMatter';
import type { BuiltIn } from '../shared/builtIn';
import {
  addListed,
  addRejected,
  addUnlisted,
  skillElement,
  skillOf,
  withoutShadowed,
  type Described,
} from '../shared/listed';
import type { Scan } from '../shared/scan';
import type { Extension } from './extensions';
import { geminiHome, type Settings } from './settings';
import type { ToolFilter } from './toolFilter';
import { inSystemPrompt } from './wrappers';

export function scanSkills(
  scan: Scan,
  settings: Settings,
  extensions: readonly Extension[],
  filter: ToolFilter,
  builtIn: BuiltIn,
  isListed: boolean,
): void {
  const { cwd, host, sentPath } = scan.context;
  const folders = [cwd, geminiHome(host)].flatMap((parent) => [join(parent, '.agents'), join(parent, '.gemini')]);
  const found = [
    ...[...new Set(folders)].flatMap((folder) => skillsIn(scan, folder)),
    ...extensions.toReversed().flatMap(({ folder, name }) => skillsIn(scan, folder, name)),
  ];
  const skills = withoutShadowed(scan, found);
  const disabled = new Set(settings.union('skills', 'disabled').map((name) => name.toLowerCase()));
  const isOn = (name: string): boolean =>
    settings.value('skills', 'enabled') !== false && !disabled.has(name.toLowerCase());
  // The tool that loads a skill names each one in its description and in its schema.
  const tokensInTool = (name: string): number =>
    filter.removes('activate_skill') ? 0 : scan.count(`, '${name}'`) + scan.count(name) + 3;

  const builtInNames = builtIn.lines('skill:').map(({ name }) => name);
  const ownNames = skills.kept.map(({ name }) => name);
  if (![...builtInNames, ...ownNames].some(isOn)) builtIn.apply('noSkills');
  else if (!isListed) builtIn.apply({ ...builtIn.variant('noSkills'), tools: {} });
  else
    for (const name of builtInNames.filter((candidate) => !isOn(candidate) || ownNames.includes(candidate))) {
      builtIn.removeLine(`skill:${name}`);
      builtIn.apply({ text: 0, tools: { activate_skill: -tokensInTool(name) } });
    }
  for (const skill of skills.kept) {
    const { name, description, file } = skill;
    const text = inSystemPrompt(`${skillElement(name, description, sentPath(file.path), '  ')}\n`);
    const offSwitch = settings.edit('add-to-list', ['skills', 'disabled'], name);
    if (!isOn(name)) addUnlisted(scan, skill, 'never', 'Turned off under "skills" in the settings.');
    else if (!isListed) {
      const reason =
        'Only its name is sent: your own prompt has no ${AgentSkills}, or GEMINI_PROMPT_AGENTSKILLS is off.';
      addListed(scan, skill, { description, text: name, tokens: tokensInTool(name), reason, offSwitch });
    } else addListed(scan, skill, { description, text, tokens: scan.count(text) + tokensInTool(name), offSwitch });
  }
  skills.addShadowed();
}

function skillsIn(scan: Scan, parent: string, plugin?: string): Described[] {
  const folder = join(parent, 'skills');
  const names = scan.context.tree.list(folder).filter((name) => !name.startsWith('.') && name !== 'node_modules');
  return ['', ...names]
    .flatMap((name) => scan.read(join(folder, name, 'SKILL.md')) ?? [])
    .flatMap((file) => {
      const entry = { ...skillOf(file), plugin };
      const { name, description } = fieldsOf(asMeant(file));
      if (name !== undefined && description !== undefined)
        return { ...entry, name: name.replace(/["*/:<>?\\|]/g, '-'), description };
      const lack = !parseFrontMatter(asMeant(file)).block ? 'front matter' : name ? 'description' : 'name';
      addRejected(scan, entry, `it has no ${lack}`, []);
      return [];
    });
}

/** YAML first. Where that gives no two strings, the lines are read as plain text. */
function fieldsOf(file: TextFile): { name?: string; description?: string } {
  const { block, strict } = parseFrontMatter(file);
  const { name, description } = strict;
  if (typeof name === 'string' && typeof description === 'string') return { name, description };
  const lines = block ? file.text.slice(block.start, block.end).split(/\r?\n/) : [];
  const valueOf = (line: string): string => line.slice(line.indexOf(':') + 1).trim();
  const nameLine = lines.findLast((line) => /^\s*name\s*:/i.test(line));
  const start = lines.findLastIndex((line) => /^\s*description\s*:/i.test(line));
  const [first, ...rest] = start < 0 ? [] : lines.slice(start);
  const end = rest.findIndex(
    (line) =>
      /^\s*($|#|name\s*:)/i.test(line) ||
      (/^\s*[\w-]+\s*:/.test(line) && line.search(/\S/) <= (first ?? '').search(/\S/)),
  );
  const parts = [valueOf(first ?? '').replace(/^[>|][+-]?$/, ''), ...(end < 0 ? rest : rest.slice(0, end))];
  return {
    name: nameLine && unquoted(valueOf(nameLine)),
    description: first && unquoted(parts.flatMap((part) => part.trim() || []).join(' ')),
  };
}

function unquoted(value: string): string {
  return value.replace(/^(["'])(.*)\1$/, '$2');
}
