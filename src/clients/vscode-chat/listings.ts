import { basename } from 'node:path';
import { asString } from '../../base/values';
import { plural } from '../../base/wording';
import type { TextFile } from '../../files/tree';
import { parseFrontMatter } from '../../formats/frontMatter';
import {
  addListed,
  addManual,
  addRejected,
  findSkills,
  isMarkdown,
  MANUAL,
  manualSwitch,
  reportOverBudget,
  withoutShadowed,
  type Listed,
} from '../shared/listed';
import type { Scan } from '../shared/scan';
import type { Settings } from './settings';

const SKILL_BUDGET = 15_000;
const LONGEST_DESCRIPTION = 1024;
const SKILL_FOLDERS = ['.agents', '.github', '.claude', '~/.agents', '~/.copilot', '~/.claude'];
const AGENT_FOLDERS = ['.github/agents', '.claude/agents', '~/.copilot/agents', '~/.claude/agents'];
const BOM_FAULT = 'a byte order mark hides its front matter';

/** VS Code's reader forgives what YAML does not, a missing closing fence too. A byte order mark hides every field. */
export function textField(file: TextFile, key: string): string | undefined {
  if (file.bom) return undefined;
  const { block, problem, strict } = parseFrontMatter(file);
  if (block && !problem) return typeof strict[key] === 'boolean' ? String(strict[key]) : asString(strict[key]);
  const header = /^---\s*\n([^]*?)(^---\s*$|$(?![^]))/m.exec(file.text);
  // A quote that is never closed takes the rest.
  const fields =
    header?.index === 0 ? (header[1] ?? '').matchAll(/^([\w-]+):[ \t]*("[^"]*$(?![^])|.*(?:\r?\n +.+)*)/gm) : [];
  const value = [...fields].find(([, name]) => name === key)?.[2];
  return value?.startsWith('[') ? undefined : value?.replace(/^["'>|]-?|\s#\s.*$/g, '');
}

/** An entry of the index. Empty fields are left out. */
export function tagged(tag: string, fields: Readonly<Record<string, string | undefined>>): string {
  const escaped = (text: string): string =>
    text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
  const lines = Object.entries(fields).map(([key, text]) => (text ? `<${key}>${escaped(text)}</${key}>\n` : ''));
  return `<${tag}>\n${lines.join('')}</${tag}>\n`;
}

/** A skill is named after its folder. The listing has a budget only where skills are loaded through a tool. */
export function scanSkills(scan: Scan, settings: Settings): void {
  const defaults = SKILL_FOLDERS.map((folder) => `${folder}/skills`);
  const skills = withoutShadowed(scan, findSkills(scan, settings.folders('chat.agentSkillsLocations', defaults), 1));
  let left = settings.value('github.copilot.chat.skillTool.enabled') === true ? SKILL_BUDGET : Infinity;
  const bare: Listed[] = [];
  for (const skill of skills.kept) {
    const { name, file } = skill;
    const description = textField(file, 'description') ?? '';
    const sent = description.replace(/<[^<>]+>/g, '').slice(0, LONGEST_DESCRIPTION);
    if (!sent) addRejected(scan, skill, file.bom ? BOM_FAULT : 'it has no description');
    else if (isForTheUser(file)) addManual(scan, skill);
    else {
      const entry = tagged('skill', { name, description: sent, file: scan.context.sentPath(file.path) });
      left -= entry.length;
      if (left < 0) bare.push(skill);
      const text = left < 0 ? `${name}, ` : entry;
      const reason = left < 0 ? 'Listed by name only: the listing is over its budget.' : undefined;
      addListed(scan, skill, { description: description.trim(), text, reason, offSwitch: manualSwitch(file) });
    }
  }
  skills.addShadowed();
  const message = `The skill listing is over VS Code's budget of 15,000 characters, so ${plural(bare.length, 'skill')} will be sent without a description.`;
  reportOverBudget(scan, bare, message);
}

/** Every agent is listed, also one without a description or with the name of another. */
export function scanAgents(scan: Scan, settings: Settings): void {
  const paths = [
    ...settings
      .folders('chat.agentFilesLocations', AGENT_FOLDERS)
      .flatMap((folder) => scan.files(folder, (name) => isMarkdown(name) && name !== 'README.md', 1)),
    ...scan.files(settings.profile.prompts, (name) => name.endsWith('.agent.md'), 1),
  ];
  for (const file of scan.readAll(paths)) {
    const name = textField(file, 'name') ?? basename(file.path).replace(/(\.agent)?\.md$/, '');
    const agent = { kind: 'subagent', name, file } as const;
    const description = textField(file, 'description') ?? '';
    const text = tagged('agent', { name, description, argumentHint: textField(file, 'argument-hint') });
    if (isForTheUser(file)) addManual(scan, agent);
    else addListed(scan, agent, { description: description.trim(), text });
  }
}

function isForTheUser(file: TextFile): boolean {
  return textField(file, MANUAL)?.trim() === 'true';
}
