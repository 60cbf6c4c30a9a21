import { join } from 'node:path';
import { uniqueBy } from '../../base/collections';
import { asNumber, asString } from '../../base/values';
import { compareNames, formatCount } from '../../base/wording';
import type { Edit } from '../../formats/edits';
import type { BuiltIn } from '../shared/builtIn';
import { reportCut } from '../shared/instructions';
import {
  addListed,
  addUnlisted,
  descriptionSite,
  findSkills,
  isYes,
  problemSource,
  quotingFixes,
  withoutShadowed,
  type Listed,
} from '../shared/listed';
import type { Scan } from '../shared/scan';
import { markdownAt, projectFolders, unlocked } from './folders';
import { claudeFault, claudeFrontMatter } from './frontMatter';
import type { Plugin } from './plugins';
import { rulePaths } from './rules';
import type { Settings } from './settings';
import { overBudget, type Bundled, type Entry } from './skillBudget';
import { findCommands, pluginSkills, type Skill } from './skillFiles';
import { findWorkflows } from './workflows';

const MOST_DESCRIPTION = 1536;
const MOST_FALLBACK = 100;
/** Without this bundled skill, the Workflow tool carries the whole text. */
const WORKFLOW_SKILL = 'workflow-authoring';

export function scanSkills(scan: Scan, settings: Settings, builtIn: BuiltIn, plugins: readonly Plugin[]): void {
  // A skill that keeps itself out of the listing leaves its name to the next one.
  const found = uniqueBy(discover(scan, settings, plugins), ({ name, file, fields }) =>
    fields ? name : scan.context.tree.realPath(file.path),
  );
  const isHidden = (skill: Listed): boolean => isManual(skill) || pathsOf(skill).length > 0;
  const skills = withoutShadowed(
    scan,
    found.filter((skill) => !isHidden(skill) && !skill.fields),
  );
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
    builtIn.apply({ text: scan.count(`- ${name}\n`), tools: {} });
  }
  for (const entry of entries) {
    const isBare = entry.nameOnly || dropped.has(entry);
    const text = isBare ? entry.nameLine : entry.line;
    const reason = entry.nameOnly
      ? 'skillOverrides lists it by name only.'
      : isBare
        ? 'Listed by name only: the listing is over its budget. Skills that are used most keep their descriptions.'
        : undefined;
    addListed(scan, entry.skill, {
      description: entry.description,
      text,
      tokens: scan.count(`${text}\n`),
      reason,
      offSwitch: manualSwitch(scan, settings, entry.skill),
    });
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
  if (!skill.fields) reportLostFields(scan, skill);

  if (override === 'off') return void addUnlisted(scan, skill, 'never', 'Turned off in skillOverrides.');
  if (override === 'user-invocable-only')
    return void addUnlisted(scan, skill, 'on-demand', 'skillOverrides leaves it to the user to invoke.');
  if (isManual(skill))
    return void addUnlisted(scan, skill, 'on-demand', 'disable-model-invocation leaves it to the user to invoke.');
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
  return {
    skill,
    description: whole,
    line: `- ${label}: ${escaped}`,
    nameLine: `- ${skill.name}`,
    nameOnly: override === 'name-only',
  };
}

function isManual({ file }: Listed): boolean {
  return isYes(claudeFrontMatter(file).fields?.['disable-model-invocation']);
}

function pathsOf({ kind, plugin, file }: Listed): string[] {
  return kind === 'skill' && !plugin ? rulePaths(file) : [];
}

function descriptionLimit(settings: Settings): number {
  return asNumber(settings.value('skillListingMaxDescChars')) ?? MOST_DESCRIPTION;
}

function scalarText(value: unknown): string | undefined {
  return (
    (typeof value === 'number' || typeof value === 'boolean' ? String(value) : asString(value)?.trim()) || undefined
  );
}

function firstLine(body: string, kind: Listed['kind']): string {
  const line =
    /\S.*/
      .exec(body)?.[0]
      .trim()
      .replace(/^#+\s+/, '') ?? (kind === 'skill' ? 'Skill' : 'Custom command');
  return line.length > MOST_FALLBACK ? `${line.slice(0, MOST_FALLBACK - 3)}...` : line;
}

function reportLostFields(scan: Scan, { file, plugin, name }: Listed): void {
  const fault = claudeFault(file);
  if (plugin || !fault || (claudeFrontMatter(file).fields && file.utf16Text === undefined)) return;
  const message = `Claude Code loses every field of ${scan.nameOf(file.path)} and lists its first line instead: ${fault}.`;
  scan.report({
    rule: 'broken-file',
    severity: 'warning',
    message,
    subjects: [name],
    source: problemSource(file),
    fixes: quotingFixes(file),
  });
}

function reportLongDescription(scan: Scan, { file, name, plugin }: Listed, limit: number): void {
  const site = plugin ? undefined : descriptionSite(file);
  if (!site) return;
  const unread = {
    start: Math.max(site.span.start, site.span.end - Math.max(1, site.value.length - limit + 1)),
    end: site.span.end,
  };
  reportCut(scan, file, unread, {
    subject: name,
    message: `Claude Code cuts the description of ${name} at ${formatCount(limit)} characters.`,
  });
}

function manualSwitch(scan: Scan, settings: Settings, { name, file, plugin, fields }: Skill): Edit[] | undefined {
  return (plugin ?? fields)
    ? undefined
    : settings.edit(scan.scopeOf(file.path), 'set', ['skillOverrides', name], 'user-invocable-only');
}

/** Removes the bundled skills that are off or replaced, and gives the lengths of the others' lines. */
function bundledSkills(settings: Settings, builtIn: BuiltIn, replaced: ReadonlySet<string>): Bundled[] {
  if (
    settings.value('disableBundledSkills') === true ||
    isYes(settings.variable('CLAUDE_CODE_DISABLE_BUNDLED_SKILLS'))
  ) {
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
function cutBundled(settings: Settings, builtIn: BuiltIn, { name, characters }: Bundled): Bundled {
  const kept = Math.min(characters, `- ${name}: `.length + descriptionLimit(settings));
  builtIn.removeLine(`skill:${name}`, 1 - kept / characters);
  return { name, characters: kept };
}
