import type { Analysis } from '../../analysis/analysis';
import { formatCount, formatShare } from '../../base/wording';
import { agentTokensOf } from '../../report/totals';

/** Says that the plan does not get under the line, and why. `after` has every step applied. */
export function shortfallOf(before: Analysis, after: Analysis): string[] {
  const { total, window, share, level, levels, clientLabel } = after.summary;
  if (level === 'ok') return [];
  const line = levels[level];
  const fixed = agentTokensOf(after.items);
  const hasSwitches = before.setup.levers.some(({ kind }) => kind === 'built-in');
  const cause =
    fixed >= line * window
      ? `${clientLabel}'s own prompt and tools alone take ${formatCount(fixed)}, and ` +
        (hasSwitches ? 'coding needs the tools that no step turns off.' : 'the plan has no switch left for them.')
      : 'Which of your files and servers can go as well is for you to judge.';
  return [
    `The plan cannot get under the ${level === 'over' ? 'limit' : 'warning level'} of ${formatShare(line)}: ` +
      `with every step, ${formatCount(total)} tokens remain, ${formatShare(share)} of the window of ${formatCount(window)}. ` +
      `${cause} A window of ${formatCount(Math.floor(total / line) + 1)} tokens or more would be enough.`,
  ];
}
