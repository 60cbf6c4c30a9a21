import type { Analysis } from '../../../analysis/analysis';
import { uncounted } from '../../ceilings/uncounted';
import { groupBy, unique } from '../../../base/collections';
import { formatCount, formatShare, listOf, plural } from '../../../base/wording';
import { groupLabel, type Difference } from '../../../report/difference';
import { totalOf } from '../../../report/totals';
import { noEvidence, type Outcome } from './verdict';

/** From this size, an item that is always loaded needs a reason. */
const LARGE_TOKENS = 2_000;

const GAPS = [
  ['what', ['empty-description', 'vague-description']],
  ['when', ['missing-when-to-use']],
  ['when not', ['missing-when-not']],
] as const;

function unlessUnmeasured(analysis: Analysis, figures: readonly string[]): Outcome {
  const unknown = analysis.items
    .filter(({ kind, scope, tokens }) => kind === 'server' && scope === 'project' && tokens === null)
    .map(({ name }) => name);
  const gaps = uncounted(analysis).map(({ message }) => message);
  if (unknown.length > 0) gaps.push(`Not measured: ${listOf(unknown)}.`);
  return gaps.length > 0 ? noEvidence(...figures, ...gaps) : { verdict: 'pass', figures };
}

export function definitionQuality(analysis: Analysis): Outcome {
  const findings = analysis.findings();
  const own = new Set(
    analysis
      .lintInput()
      .choices.filter(({ site }) => site)
      .map(({ subject }) => subject),
  );
  const faults = GAPS.flatMap(([gap, rules]) => {
    const subjects = unique(
      findings
        .filter(({ rule }) => rules.some((id) => id === rule))
        .flatMap((finding) => finding.subjects.filter((subject) => own.has(subject))),
    );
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
  const lines = large.map(([name, members]) => {
    const { id, source } = members[0];
    const isNamed = (item: string): boolean =>
      [name, id].includes(item) || (source?.path.replaceAll('\\', '/').endsWith(`/${item}`) ?? false);
    const reason = analysis.project.settings.upfront?.find(({ item }) => isNamed(item))?.reason;
    return {
      reason,
      text: `${name}, ${formatCount(totalOf(members))} tokens: ${reason ?? 'no reason under "upfront".'}`,
    };
  });
  const figures =
    lines.length > 0
      ? lines.map(({ text }) => text)
      : [`No item of ${formatCount(LARGE_TOKENS)} tokens or more stays up front.`];
  return lines.some(({ reason }) => reason === undefined)
    ? { verdict: 'fail', figures }
    : unlessUnmeasured(analysis, figures);
}

export function reduction(analysis: Analysis, { before, after, groups }: Difference, target: number): Outcome {
  const share = before > 0 ? 1 - after / before : 0;
  const figures = [
    `The project's own items went from ${formatCount(before)} to ${formatCount(after)} tokens: ${share < 0 ? 'no' : `a ${formatShare(share)}`} reduction, against a target of ${formatShare(target)}.`,
    ...groups.map(
      (group) =>
        `${groupLabel(group.group)}: from ${[group.before, group.after].map((tokens) => (tokens === null ? 'not measured' : formatCount(tokens))).join(' to ')}.`,
    ),
  ];
  const outcome = unlessUnmeasured(analysis, figures);
  return outcome.verdict === 'pass' && share < target ? { verdict: 'fail', figures } : outcome;
}
