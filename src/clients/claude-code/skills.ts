import { join } from 'node:path';
import { uniqueBy } from '../../base/collections';
import { asNumber, asString } from '../../base/values';
import { compareNames, formatCount } from '../../base/wording';
import type { Edit } from '../../formats/edits';
import type { BuiltIn, BundledEntry } from '../shared/builtIn';
import { reportCut } from '../shared/instructions';
import {
  addListed,
  addManual,
  addUnlisted,
  descriptionSite,
  findSkills,
  isYes,
  MANUAL,
  quotingFixes,
  reportLostFields,
  withoutShadowed,
  type Listed,
} from '../shared/listed';
import type { Scan } from '../shared/scan';
import { markdownAt, projectFolders, unlocked } from './folders';
import { claudeFault, claudeFrontMatter } from './frontMatter';
import type { Plugin } from './plugins';
import { rulePaths } from './rules';
import type { Settings } from './settings';
import { overBudget, type Entry } from './skillBudget';
import { findCommands, pluginSkills, type Skill } from './skillFiles';
import { findWorkflows } from './workflows';

const MOST_DESCRIPTION = 1536;
const MOST_FALLBACK = 100;
const OVER_BUDGET =
  'Listed by name only: the listing is over its budget. Skills that are used most keep their descriptions.';
/** Without this bundled skill, the Workflow tool carries the whole text. */
const WORKFLOW_SKILL = 'workflow-authoring';

export function scanSkills(scan: Scan, settings: Settings, builtIn: BuiltIn, plugins: readonly Plugin[]): void {
  // A skill that keeps itself out of the listing leaves its name to the next one.
  const found = uniqueBy(discover(scan, settings, plugins), ({ name, file, fields }) =>
    fields ? name : scan.context.tree.realPath(file.path),
  );
  const isHidden = (skill: Listed): boolean => isManual(skill) || pathsOf(skill).length > 0;
  const contenders = found.filter((skill) => !isHidden(skill) && !skill.fields);
  const skills = withoutShadowed(scan, contenders);
  const winners = new Set(skills.kept);
  const kept = [
    ...found.filter((skill) => !isHidden(skill) && (skill.fields ?? winners.has(skill))),
    ...found.filter(isHidden),
  ];
  if (settings.deniesTool('Skill')) {
    builtIn.apply('denySkill');
    for (const skill of kept)
      addUnlisted(scan, skill, 'never', `The Skill tool is removed by ${settings.denierOf('Skill')}.`);
    return;
  }
  const entries = kept.flatMap((skill) => entryOf(scan, settings, skill) ?? []);
  const bundled = bundledSkills(settings, builtIn, new Set(skills.kept.map(({ name }) => name))).map((skill) =>
    cutBundled(settings, builtIn, skill),
  );
  const { dropped, droppedBundled } = overBudget(scan, settings, entries, bundled);
  for (const name of droppedBundled) {
    builtIn.removeLine(`skill:${name}`);
    builtIn.addTokens(scan.count(`- ${name}\n`));
  }
  for (const entry of entries) {
    const { skill, description, nameOnly } = entry;
    const reason = nameOnly ? 'skillOverrides lists it by name only.' : dropped.has(entry) ? OVER_BUDGET : undefined;
    const text = reason ? entry.nameLine : entry.line;
    const offSwitch = overrideSwitch(scan, settings, skill);
    addListed(scan, skill, { description, text, tokens: scan.count(`${text}\n`), reason, offSwitch });
  }
  skills.addShadowed();
}

function discover(scan: Scan, settings: Settings, plugins: readonly Plugin[]): Skill[] {
  const folders = (name: string): string[] => [
    settings.managedPath(name),
    join(settings.folder, name),
    ...projectFolders(scan, name),
  ];
  const skipped = isYes(settings.variable('CLAUDE_CODE_DISABLE_POLICY_SKILLS')) ? 1 : 0;
  return unlocked(scan, settings, 'skills', [
    ...findSkills(scan, folders('skills').slice(skipped), 1),
    ...folders('commands')
      .flatMap((folder) => findCommands(markdownAt(scan, folder), folder))
      .sort((a, b) => compareNames(a.name, b.name)),
    ...findWorkflows(scan, settings, plugins),
    ...pluginSkills(scan, plugins),
  ]);
}

/** Its listing entry; a skill that is not listed is added to the scan here. */
function entryOf(scan: Scan, settings: Settings, skill: Skill): Entry | undefined {
  const { fields: own, body } = claudeFrontMatter(skill.file);
  const fields = { ...own, ...skill.fields };
  const override = skill.plugin ? undefined : settings.value('skillOverrides', skill.name);
  const written = scalarText(fields.description);
  const whenToUse = scalarText(fields.when_to_use);
  const paths = pathsOf(skill);
  const fault =
    !skill.fields && !skill.plugin && (!own || skill.file.utf16Text !== undefined) && claudeFault(skill.file);
  if (fault) reportLostFields(scan, skill, `lists its first line instead: ${fault}`, quotingFixes(skill.file));

  if (override === 'off') return void addUnlisted(scan, skill, 'never', 'Turned off in skillOverrides.');
  if (override === 'user-invocable-only')
    return void addUnlisted(scan, skill, 'on-demand', 'skillOverrides leaves it to the user to invoke.');
  if (isManual(skill)) return void addManual(scan, skill);
  if (paths.length > 0)
    return void addUnlisted(scan, skill, 'conditional', `Listed once a file matching ${paths.join(', ')} is touched.`);
  if (skill.plugin && !written && !whenToUse)
    return void addUnlisted(scan, skill, 'on-demand', 'A plugin skill without a description is not listed.');

  const whole = [written ?? firstLine(body, skill.kind), whenToUse].filter(Boolean).join(' - ');
  const limit = descriptionLimit(settings);
  const description = whole.length > limit ? `${whole.slice(0, limit - 1)}…` : whole;
  if (whole.length > limit) reportLongDescription(scan, skill, limit);
  const named = skill.kind === 'skill' || (skill.plugin && !skill.fields) ? scalarText(fields.name) : undefined;
  const alias = named && skill.plugin && !named.startsWith(`${skill.plugin}:`) ? `${skill.plugin}:${named}` : named;
  const label = alias && alias !== skill.name ? `${skill.name} (${alias})` : skill.name;
  const escaped = description
    .replace(/\p{Cc}+/gu, ' ')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;');
  const [line, nameLine] = [`- ${label}: ${escaped}`, `- ${skill.name}`];
  return { skill, description: whole, line, nameLine, nameOnly: override === 'name-only' };
}

function isManual({ file }: Listed): boolean {
  return isYes(claudeFrontMatter(file).fields?.[MANUAL]);
}

function pathsOf({ kind, plugin, file }: Listed): string[] {
  return kind === 'skill' && !plugin ? rulePaths(file) : [];
}

function descriptionLimit(settings: Settings): number {
  return asNumber(settings.value('skillListingMaxDescChars')) ?? MOST_DESCRIPTION;
}

function scalarText(value: unknown): string | undefined {
  return typeof value === 'number' || typeof value === 'boolean' ? String(value) : asString(value)?.trim() || undefined;
}

function firstLine(body: string, kind: Listed['kind']): string {
  const first = /\S.*/.exec(body)?.[0].trim();
  const line = first?.replace(/^#+\s+/, '') ?? (kind === 'skill' ? 'Skill' : 'Custom command');
  return line.length > MOST_FALLBACK ? `${line.slice(0, MOST_FALLBACK - 3)}...` : line;
}

function reportLongDescription(scan: Scan, { file, name, plugin }: Listed, limit: number): void {
  const site = plugin ? undefined : descriptionSite(file);
  if (!site) return;
  const { start, end } = site.span;
  const unread = { start: Math.max(start, end - Math.max(1, site.value.length - limit + 1)), end };
  const message = `Claude Code cuts the description of ${name} at ${formatCount(limit)} characters.`;
  reportCut(scan, file, unread, { subject: name, message });
}

function overrideSwitch(scan: Scan, settings: Settings, { name, file, plugin, fields }: Skill): Edit[] | undefined {
  return (plugin ?? fields)
    ? undefined
    : settings.edit(scan.scopeOf(file.path), 'set', ['skillOverrides', name], 'user-invocable-only');
}

/** Removes the bundled skills that are off or replaced, and gives the lengths of the others' lines. */
function bundledSkills(settings: Settings, builtIn: BuiltIn, replaced: ReadonlySet<string>): BundledEntry[] {
  const isOff = settings.value('disableBundledSkills') === true;
  if (isOff || isYes(settings.variable('CLAUDE_CODE_DISABLE_BUNDLED_SKILLS'))) {
    builtIn.apply('noBundledSkills');
    return [];
  }
  return builtIn.lines('skill:').filter(({ name }) => {
    const override = settings.value('skillOverrides', name) ?? 'on';
    if (override === 'on' && !replaced.has(name) && !settings.removed.includes(`skill:${name}`)) return true;
    builtIn.removeLine(`skill:${name}`);
    if (name === WORKFLOW_SKILL && override !== 'name-only')
      builtIn.apply({ text: 0, tools: builtIn.variant('noBundledSkills').tools });
    return false;
  });
}

/** The limit on descriptions holds for bundled skills too. Their text is not stored, so the saving is in proportion. */
function cutBundled(settings: Settings, builtIn: BuiltIn, { name, characters }: BundledEntry): BundledEntry {
  const kept = Math.min(characters, `- ${name}: `.length + descriptionLimit(settings));
  builtIn.removeLine(`skill:${name}`, 1 - kept / characters);
  return { name, characters: kept };
}
