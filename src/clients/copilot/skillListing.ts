import { escapeHtml, formatCount, plural } from '../../base/wording';
import type { Size } from '../../tokens/counter';
import type { BuiltIn, BundledEntry } from '../shared/builtIn';
import { addListed, reportOverBudget, skillElement, type Described } from '../shared/listed';
import type { Scan } from '../shared/scan';
import type { Settings } from './settings';

const DEFAULT_BUDGET = 15_000;
/** The words that open the list of bare names. */
const OVERFLOW_LABEL: Size = [12, 8, 7];

export interface Skill extends Described {
  /** The word that Copilot sends in place of a path. */
  readonly location: string;
}

/** Entries go in order until one does not fit. That one and all later ones are sent by name only. */
export function addListing(
  scan: Scan,
  settings: Settings,
  builtIn: BuiltIn,
  skills: readonly Skill[],
  bundled: readonly BundledEntry[],
): void {
  const budget = Number(scan.variable('SKILL_CHAR_BUDGET')) || DEFAULT_BUDGET;
  let used = 0;
  // Each entry's line end counts too.
  const fits = (characters: number): boolean => (used += characters + 1) <= budget;
  const overflow: Skill[] = [];
  const add = (skill: Skill): void => {
    const { name, description, location } = skill;
    const entry = skillElement(name, escapeHtml(description).replaceAll("'", '&apos;'), location);
    const isWhole = fits(entry.length);
    const text = isWhole ? `${entry}\n` : ` ${skill.name},`;
    if (!isWhole) overflow.push(skill);
    const reason = isWhole ? undefined : 'Only its name is sent: the listing is over its budget.';
    addListed(scan, skill, { description, text, reason, offSwitch: settings.disable('disabledSkills', name) });
  };
  skills.filter(({ kind }) => kind === 'skill').forEach(add);
  for (const { name } of bundled.filter(({ characters }) => !fits(characters))) {
    builtIn.removeLine(`skill:${name}`);
    builtIn.addTokens(scan.count(` ${name},`));
  }
  skills.filter(({ kind }) => kind === 'command').forEach(add);
  if (used > budget) builtIn.addTokens(scan.size(OVERFLOW_LABEL));
  const message = `The skill listing is over ${scan.clientLabel}'s budget of ${formatCount(budget)} characters, so ${plural(overflow.length, 'skill')} of ${skills.length} will be sent without a description. Shorten descriptions, or turn off skills that you do not use.`;
  reportOverBudget(scan, overflow, message);
}
