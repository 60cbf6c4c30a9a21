import type { Analysis } from '../analysis/analysis';
import { asConfigured } from '../analysis/findings';
import { groupBy, sum } from '../base/collections';
import { plural } from '../base/wording';
import { startOfFile } from '../formats/text';
import type { ItemChange } from '../report/difference';
import { findingOf, type Finding, type ReportedFinding } from '../report/finding';
import type { ScannedItem } from '../report/item';
import { formatTokens, headline, isOverCeiling, overCeiling, verdictOf } from './figures';

/** Below this share of the total, cutting a file would not help. */
const LEAST_SHARE = 0.02;

interface Suspect {
  readonly path: string;
  readonly tokens: number;
}

/** While the status bar warns, the file that is most to blame. Over a ceiling, that is the one that `grew` most. */
export function blameFindings(analysis: Analysis, grew: readonly ItemChange[]): ReportedFinding[] {
  const { summary, items, setup, project } = analysis;
  const blame = (rule: Finding['rule'], { path }: Suspect, why: string): Finding => {
    const name = setup.nameOf(path);
    return findingOf({ rule, message: `${name} ${why}`, subjects: [name], source: startOfFile(path) });
  };
  const isHeaviest = ({ tokens }: Suspect): string =>
    `is your heaviest file, at ${formatTokens(tokens, summary)} tokens.`;
  const { level, ceiling, clientLabel, total } = summary;
  const findings: Finding[] = [];
  const heaviest = level === 'ok' ? undefined : topFile(items);
  if (heaviest && heaviest.tokens > total * LEAST_SHARE) {
    const why = `${clientLabel} sends ${headline(summary)}. ${verdictOf({ ...summary, ceiling: undefined })[0]}`;
    findings.push(blame('over-limit', heaviest, `${isHeaviest(heaviest)} ${why}`));
  }
  if (ceiling && isOverCeiling(summary)) {
    const ofProject = items.filter(({ scope }) => scope === 'project');
    const gains = new Map(grew.map(({ id, before, after }) => [id, (after ?? 0) - (before ?? 0)]));
    const grown = topFile(ofProject, ({ id }) => gains.get(id) ?? 0);
    const suspect = grown ?? topFile(ofProject);
    if (suspect) {
      const why = grown ? `has grown by ${plural(grown.tokens, 'token')} since the last commit.` : isHeaviest(suspect);
      findings.push(blame('over-ceiling', suspect, `${why} ${overCeiling(ceiling)}`));
    }
  }
  return asConfigured(findings, project, []);
}

function topFile(
  items: readonly ScannedItem[],
  weigh = ({ tokens }: ScannedItem): number => tokens ?? 0,
): Suspect | undefined {
  return [...groupBy(items, ({ source }) => source?.path)]
    .flatMap(([path, members]) => (path === undefined ? [] : { path, tokens: sum(members.map(weigh)) }))
    .sort((a, b) => b.tokens - a.tokens)
    .find(({ tokens }) => tokens > 0);
}
