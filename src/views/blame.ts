import type { Analysis } from '../analysis/analysis';
import { asConfigured } from '../analysis/findings';
import { groupBy } from '../base/collections';
import { startOfFile } from '../formats/text';
import { findingOf, type Finding, type ReportedFinding } from '../report/finding';
import type { ScannedItem } from '../report/item';
import { totalOf } from '../report/totals';
import { formatTokens, headline, isOverCeiling, overCeiling, verdictOf } from './figures';

/** Below this share of the total, cutting a file would not help. */
const LEAST_SHARE = 0.02;

/** While the status bar warns, the file that is most to blame. On the command line, `check` says the same. */
export function blameFindings(analysis: Analysis): ReportedFinding[] {
  const { summary, items, setup, project } = analysis;
  const blame = (rule: Finding['rule'], suspects: readonly ScannedItem[], why: string, least: number): Finding[] => {
    const [heaviest] = [...groupBy(suspects, ({ source }) => source?.path)]
      .flatMap(([path, members]) => (path === undefined ? [] : { path, tokens: totalOf(members) }))
      .sort((a, b) => b.tokens - a.tokens);
    if (!heaviest || heaviest.tokens <= least) return [];
    const name = setup.nameOf(heaviest.path);
    const message = `${name} is your heaviest file, at ${formatTokens(heaviest.tokens, summary)} tokens. ${why}`;
    return [findingOf({ rule, message, subjects: [name], source: startOfFile(heaviest.path) })];
  };
  const { level, ceiling, clientLabel, total } = summary;
  const why = `${clientLabel} sends ${headline(summary)}. ${verdictOf({ ...summary, ceiling: undefined })[0]}`;
  const ofProject = items.filter(({ scope }) => scope === 'project');
  const findings = [
    ...(level === 'ok' ? [] : blame('over-limit', items, why, total * LEAST_SHARE)),
    ...(ceiling && isOverCeiling(summary) ? blame('over-ceiling', ofProject, overCeiling(ceiling), 0) : []),
  ];
  return asConfigured(findings, project, []);
}
