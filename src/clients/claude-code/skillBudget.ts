import { sum } from '../../base/collections';
import { asNumber, valueAt } from '../../base/values';
import { formatCount, plural } from '../../base/wording';
import type { BundledEntry } from '../shared/builtIn';
import { reportOverBudget, type Listed } from '../shared/listed';
import type { Scan } from '../shared/scan';
import { charactersPerToken, fullWindow } from './models';
import type { Settings } from './settings';

export interface Entry {
  readonly skill: Listed;
  readonly description: string;
  readonly line: string;
  readonly nameLine: string;
  readonly nameOnly: boolean;
}

const DEFAULT_FRACTION = 0.01;
/** These bundled skills compete for the budget like the user's own. */
const UNPROTECTED = ['init', 'security-review'];
const WIDE = /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe30-\ufe6f\uff00-\uff60]/g;

/** The entries that lose their descriptions to the listing's budget. Names are never dropped. */
export function overBudget(
  scan: Scan,
  settings: Settings,
  entries: readonly Entry[],
  bundled: readonly BundledEntry[],
): { dropped: Set<Entry>; droppedBundled: string[] } {
  const { model, version } = scan.context;
  const fraction = asNumber(settings.value('skillListingBudgetFraction')) ?? DEFAULT_FRACTION;
  const budget =
    Number(settings.variable('SLASH_COMMAND_TOOL_CHAR_BUDGET')) ||
    Math.floor(fullWindow(model, settings, version).value * charactersPerToken(model) * fraction);
  const reserved = sum(
    bundled.map(({ name, characters }) => 1 + (UNPROTECTED.includes(name) ? `- ${name}`.length : characters)),
  );
  let left = budget + 1 - reserved - sum(entries.map(({ nameLine }) => 1 + width(nameLine)));
  const uses = ({ skill }: Entry): number =>
    asNumber(valueAt(settings.state?.value, ['skillUsage', skill.name, 'usageCount'])) ?? 0;
  const dropped = new Set<Entry>();
  for (const entry of entries.filter(({ nameOnly }) => !nameOnly).sort((a, b) => uses(b) - uses(a))) {
    const extra = width(entry.line) - width(entry.nameLine);
    if (extra <= left) left -= extra;
    else dropped.add(entry);
  }
  const droppedBundled: string[] = [];
  for (const { name, characters } of bundled.filter((skill) => UNPROTECTED.includes(skill.name))) {
    const extra = characters - `- ${name}`.length;
    if (extra <= left) left -= extra;
    else droppedBundled.push(name);
  }
  const needed = budget - left + sum([...dropped].map((entry) => width(entry.line) - width(entry.nameLine))) + 200;
  const raised = Math.ceil((1000 * fraction * needed) / budget) / 1000;
  const edits = settings.edit('project', 'set', ['skillListingBudgetFraction'], raised);
  const fixes = edits && [{ title: 'Raise the budget to fit every description', edits }];
  const losers = [...dropped].map(({ skill }) => skill);
  const message = `The skill listing is over Claude Code's budget of ${formatCount(budget)} characters, so ${plural(dropped.size, 'skill')} of ${entries.length} will be sent without a description. Which ones depends on how often each is used.`;
  reportOverBudget(scan, losers, message, settings.env.SLASH_COMMAND_TOOL_CHAR_BUDGET ? undefined : fixes);
  return { dropped, droppedBundled };
}

/** The budget is in terminal columns, of which East Asian characters take two. */
function width(text: string): number {
  return text.length + (text.match(WIDE)?.length ?? 0);
}
