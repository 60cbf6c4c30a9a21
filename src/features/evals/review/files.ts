import type { Analysis } from '../../../analysis/analysis';
import { asConfigured } from '../../../analysis/findings';
import { groupBy, unique } from '../../../base/collections';
import { formatCount, formatShare, listOf, plural } from '../../../base/wording';
import { lint, RULES } from '../../../lint';
import { groupLabel, type Difference } from '../../../report/difference';
import type { Finding } from '../../../report/finding';
import { totalOf } from '../../../report/totals';
import { uncounted } from '../../ceilings/uncounted';
import { confirmed } from '../../trial';
import { confusionFindings } from '../storedRuns';
import { noEvidence, type Outcome } from './verdict';

/** From this size, an item that is always loaded needs a reason. */
const LARGE_TOKENS = 2_000;

const GAPS: Readonly<Record<string, readonly Finding['rule'][]>> = {
  what: ['empty-description', 'vague-description'],
  when: ['missing-when-to-use'],
  'when not': ['missing-when-not'],
};

function unlessUnmeasured(analysis: Analysis, figures: readonly string[]): Outcome {
  const unknown = analysis.items
    .filter(({ kind, scope, tokens }) => kind === 'server' && scope === 'project' && tokens === null)
    .map(({ name }) => name);
  const gaps = uncounted(analysis).map(({ message }) => message);
  if (unknown.length > 0) gaps.push(`Not measured: ${listOf(unknown)}.`);
  return gaps.length > 0 ? noEvidence(...figures, ...gaps) : { verdict: 'pass', figures };
}

/** Only the rules that are judged here run, since the others take as long again. */
function descriptionFindings(analysis: Analysis): Finding[] {
  const input = analysis.lintInput();
  const ids = ['overlap', ...Object.values(GAPS).flat()];
  const rules = RULES.filter(({ id }) => ids.includes(id));
  const linted = lint(input, rules);
  return asConfigured([...linted, ...confusionFindings(analysis, linted)], analysis.project, input.choices);
}

/** `analysis` is the part of `whole` that git shares. */
export function definitionQuality(analysis: Analysis, whole: Analysis): Outcome {
  const found = descriptionFindings(analysis);
  const findings = found.length > 0 ? confirmed(found, descriptionFindings(whole)) : [];
  const own = new Set(analysis.lintInput().choices.flatMap(({ site, subject }) => (site ? subject : [])));
  const faults = Object.entries(GAPS).flatMap(([gap, rules]) => {
    const named = findings.flatMap(({ rule, subjects }) => (rules.includes(rule) ? subjects : []));
    const subjects = unique(named).filter((subject) => own.has(subject));
    return subjects.length > 0 ? `No "${gap}" in ${subjects.length} of ${own.size}: ${listOf(subjects)}.` : [];
  });
  const overlaps = findings.filter(({ rule }) => rule === 'overlap').length;
  if (faults.length + overlaps > 0)
    return { verdict: 'fail', figures: [...faults, `${plural(overlaps, 'open overlap')}.`] };
  return unlessUnmeasured(analysis, [
    `${plural(own.size, 'description')} of your own, with no gap and no open overlap.`,
  ]);
}

export function onDemandLoading(analysis: Analysis): Outcome {
  const upfront = analysis.items.filter(({ scope, load }) => scope === 'project' && load === 'always');
  const large = [...groupBy(upfront, ({ server, name }) => server ?? name)].filter(
    ([, members]) => totalOf(members) >= LARGE_TOKENS,
  );
  const reasons = large.map(([name, [{ id, source }]]) => {
    const path = source?.path.replaceAll('\\', '/') ?? '';
    const listed = analysis.project.settings.upfront ?? [];
    return listed.find(({ item }) => item === name || item === id || path.endsWith(`/${item}`))?.reason;
  });
  const figures = large.map(
    ([name, members], index) =>
      `${name}, ${formatCount(totalOf(members))} tokens: ${reasons[index] ?? 'no reason under "upfront".'}`,
  );
  if (large.length === 0) figures.push(`No item of ${formatCount(LARGE_TOKENS)} tokens or more stays up front.`);
  return reasons.includes(undefined) ? { verdict: 'fail', figures } : unlessUnmeasured(analysis, figures);
}

export function reduction(analysis: Analysis, { before, after, groups }: Difference, target: number): Outcome {
  const shown = (tokens: number | null): string => (tokens === null ? 'not measured' : formatCount(tokens));
  const share = before > 0 ? 1 - after / before : 0;
  const figures = [
    `The project's own items went from ${formatCount(before)} to ${formatCount(after)} tokens: ${share < 0 ? 'no' : `a ${formatShare(share)}`} reduction, against a target of ${formatShare(target)}.`,
    ...groups.map((row) => `${groupLabel(row.group)}: from ${shown(row.before)} to ${shown(row.after)}.`),
  ];
  const outcome = unlessUnmeasured(analysis, figures);
  return outcome.verdict === 'pass' && share < target ? { verdict: 'fail', figures } : outcome;
}
