import { join } from 'node:path';
import { groupBy, sum, unique } from '../../base/collections';
import { asNumber } from '../../base/values';
import { formatCount, plural } from '../../base/wording';
import { relativeSlashed, toSlashes } from '../../files/paths';
import { locate } from '../../formats/text';
import type { ScannedItem } from '../../report/item';
import type { Size } from '../../tokens/counter';
import type { BuiltIn } from '../shared/builtIn';
import { reportCut } from '../shared/instructions';
import { addListed, addUnlisted, descriptionSite } from '../shared/listed';
import type { Scan } from '../shared/scan';
import type { Config } from './config';
import type { Plugin } from './plugins';
import { has, type Traits } from './releases';
import { fitListing, type Entry } from './skillBudget';
import { readSkills, type Skill } from './skillFiles';
import { disablingRule, offSwitchOf, withoutHidden } from './skillSwitches';
import { configuredWindow } from './window';

const OMIT = ['features', 'omit_skill_descriptions'];
const BUDGET = ['skills', 'max_context_tokens'];
const BUDGET_SHARE = 0.02;
const LARGEST_CONFIGURED_BUDGET = 10_000;
const LONGEST_DESCRIPTION = 1024;
const ELLIPSIS = '...';
/** The row for Codex's own skills in the table of folders. */
const BUNDLED_ROOT: Size = [30, 26, 21];
/** In characters, for a release whose default request, and so the built-in table, lacks them. */
const BUNDLED_DESCRIPTIONS: Readonly<Record<string, number>> = {
  imagegen: 570,
  'openai-docs': 624,
  'skill-creator': 106,
  'skill-installer': 225,
};

interface Line extends Entry {
  readonly name: string;
  readonly location: string;
}

type OwnLine = Line & { readonly skill: Skill };
/** How many characters of each description are sent. A line that is left out has none. */
type Kept = ReadonlyMap<Line, number | undefined>;

export function scanSkills(
  scan: Scan,
  config: Config,
  plugins: readonly Plugin[],
  traits: Traits,
  builtIn: BuiltIn,
): void {
  const skills = withSharedRoots(withoutHidden(scan, config, readSkills(scan, config, plugins)));
  if (config.value('skills', 'include_instructions') === false) {
    builtIn.removeLine('listing');
    for (const skill of skills) addUnlisted(scan, skill, 'on-demand', 'skills.include_instructions is false.');
    return;
  }
  const { version, sentPath } = scan.context;
  const [canOmit, hasTable] = [has('descriptionSwitch', version), has('skillRootTable', version)];
  const describes = !canOmit || !(config.value(...OMIT) ?? has('omitsDescriptions', version));
  const bundled = bundledLines(builtIn, describes);
  const enabled = bundled.filter(({ name }) => isBundledOn(scan, config, name));
  if (enabled.length + skills.length === 0) return builtIn.removeLine('listing');

  if (enabled.length === 0 && hasTable) builtIn.addTokens(-scan.size(BUNDLED_ROOT));
  const roots = unique(skills.map(({ root }) => root));
  const own = skills.map((skill) => {
    const location = hasTable
      ? `r${roots.indexOf(skill.root) + 1}/${relativeSlashed(skill.root, skill.file.path)}`
      : toSlashes(sentPath(skill.file.path));
    return { ...lineOf(skill.name, location, describes ? capped(skill.description) : []), skill };
  });
  const budget = budgetOf(config, traits);
  const lines = [...enabled, ...own];
  const fitted = fitListing(lines, budget);
  const kept = new Map(lines.map((line, index) => [line, fitted[index]]));
  adjustBundled(scan, builtIn, bundled, kept, describes);
  const listed = own.flatMap((line) => addSkill(scan, line, kept.get(line)) ?? []);
  if (hasTable) addRootTable(scan, roots, listed);
  reportOverflow(scan, config, budget, own, kept);
  reportCopies(scan, skills);
  if (skills.length === 0) return;
  if (!describes) scan.notes.push('Codex lists skills by name and path, without their descriptions.');
  else if (canOmit)
    scan.offer({
      id: 'omit-skill-descriptions',
      title: 'List skills without their descriptions',
      givesUp: 'The model chooses a skill by its name alone.',
      edits: config.edit(OMIT, true),
      optional: true,
    });
}

/** A plugin with a single skill gets no row in the table of folders, but shares that of its marketplace. */
function withSharedRoots(skills: readonly Skill[]): Skill[] {
  const byOwner = groupBy(skills, ({ plugin }) => plugin);
  return skills.map((skill) =>
    skill.owner && byOwner.get(skill.plugin)?.length === 1 ? { ...skill, root: skill.owner.marketplaceFolder } : skill,
  );
}

function lineOf(name: string, location: string, description: readonly string[]): Line {
  return { name, location, description, bare: `- ${name}: (file: ${location})` };
}

function capped(description: string): string[] {
  const characters = Array.from(description);
  if (characters.length <= LONGEST_DESCRIPTION) return characters;
  return [...characters.slice(0, LONGEST_DESCRIPTION - ELLIPSIS.length), ...Array.from(ELLIPSIS)];
}

function budgetOf(config: Config, traits: Traits): number {
  const configured = asNumber(config.value(...BUDGET));
  if (configured) return Math.min(configured, LARGEST_CONFIGURED_BUDGET);
  return Math.floor((configuredWindow(config, traits) ?? traits.window) * BUDGET_SHARE);
}

/** Codex's own skills share the budget. Only the length of their descriptions is known. */
function bundledLines(builtIn: BuiltIn, describes: boolean): Line[] {
  return builtIn.lines('skill:').map(({ name, characters }) => {
    const line = lineOf(name, `r0/${name}/SKILL.md`, []);
    const length = characters > line.bare.length ? characters - line.bare.length - 1 : BUNDLED_DESCRIPTIONS[name];
    return { ...line, description: Array<string>(describes ? (length ?? 0) : 0).fill('x') };
  });
}

function isBundledOn(scan: Scan, config: Config, name: string): boolean {
  const path = join(config.home, 'skills', '.system', name, 'SKILL.md');
  return config.value('skills', 'bundled', 'enabled') !== false && !disablingRule(scan, config.ofUser, name, path);
}

function adjustBundled(scan: Scan, builtIn: BuiltIn, bundled: readonly Line[], kept: Kept, describes: boolean): void {
  builtIn.apply(describes ? 'withDescriptions' : 'withoutDescriptions');
  const characters = sum(bundled.map(({ description }) => description.length));
  const lostShare = characters && 1 - sum(bundled.map((line) => kept.get(line) ?? 0)) / characters;
  const descriptions = builtIn.variant('withDescriptions').text - builtIn.variant('withoutDescriptions').text;
  const absent = bundled.filter((line) => kept.get(line) === undefined);
  const lost = Math.round(lostShare * descriptions) + sum(absent.map(({ bare }) => scan.count(`${bare}\n`)));
  builtIn.addTokens(-lost);
}

function addSkill(scan: Scan, line: OwnLine, kept: number | undefined): ScannedItem | undefined {
  const { skill, name, location } = line;
  if (kept === undefined) return void addUnlisted(scan, skill, 'never', "The skill listing's budget is used up.");
  const description = line.description.slice(0, kept).join('');
  const text = kept > 0 ? `- ${name}: ${description} (file: ${location})` : line.bare;
  const site = descriptionSite(skill.file);
  if (site && !skill.plugin && kept === LONGEST_DESCRIPTION && description !== skill.description) {
    const unread = { start: site.span.start + LONGEST_DESCRIPTION - ELLIPSIS.length, end: site.span.end };
    const message = `Codex cuts the description of ${name} at ${formatCount(LONGEST_DESCRIPTION)} characters.`;
    reportCut(scan, skill.file, unread, { subject: name, message });
  }
  return addListed(scan, skill, {
    description: skill.description,
    text,
    tokens: scan.count(`${text}\n`),
    reason: kept < line.description.length ? "Shortened to fit the skill listing's budget." : undefined,
    offSwitch: skill.plugin ? undefined : offSwitchOf(skill),
  });
}

/** Entries give their paths relative to a table of numbered folders. */
function addRootTable(scan: Scan, roots: readonly string[], listed: readonly ScannedItem[]): void {
  for (const [scope, folders] of groupBy(roots, (root) => scan.scopeOf(root))) {
    const rows = folders.map((root, index) => `- \`r${index}\` = \`${toSlashes(scan.context.sentPath(root))}\`\n`);
    const members = listed.filter((item) => item.scope === scope);
    const reason = 'The list of the folders that hold your skills, which the agent sends with them.';
    scan.addWrapper('Skill folders', scan.count(rows.join('')), members, reason);
  }
}

function reportOverflow(scan: Scan, config: Config, budget: number, own: readonly OwnLine[], kept: Kept): void {
  const dropped = own.filter((line) => kept.get(line) === undefined);
  const losers = dropped.length > 0 ? dropped : own.filter((line) => (kept.get(line) ?? 0) < line.description.length);
  if (!losers[0]) return;
  const loss =
    dropped.length > 0
      ? `leaves out ${plural(losers.length, 'skill')}`
      : `shortens ${plural(losers.length, 'description')}`;
  const title = `Raise ${BUDGET.join('.')} to ${formatCount(LARGEST_CONFIGURED_BUDGET)}`;
  const raise = { title, edits: config.edit(BUDGET, LARGEST_CONFIGURED_BUDGET) };
  scan.report({
    rule: 'listing-budget',
    message: `The skills do not fit Codex's listing budget of ${formatCount(budget)} tokens, so it ${loss}.`,
    subjects: losers.map(({ name }) => name),
    source: locate(losers[0].skill.file),
    fixes: budget < LARGEST_CONFIGURED_BUDGET ? [raise] : undefined,
  });
}

/** No skill shadows another in Codex. */
function reportCopies(scan: Scan, skills: readonly Skill[]): void {
  for (const [name, [first, ...copies]] of groupBy(skills, (skill) => skill.name))
    for (const copy of copies) {
      const message = `Codex lists ${name} twice, from ${scan.nameOf(first.file.path)} and ${scan.nameOf(copy.file.path)}.`;
      const fixes = copy.plugin ? undefined : [{ title: 'Hide this copy from Codex', edits: offSwitchOf(copy) }];
      scan.reportOn('sent-twice', name, locate(copy.file), message, fixes);
    }
}
