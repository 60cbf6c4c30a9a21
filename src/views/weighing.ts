import { formatShare, formatSigned, plural } from '../base/wording';
import { totalCost } from '../features/servers/toolCosts';
import type { Weighing } from '../features/servers/weigh';
import { clientName } from './figures';
import { COST_LEGEND, costCells, totalSentence } from './toolCosts';

/** What stands under the list of tools. */
export function toolListNotes({ toolCosts, counted }: Weighing): string[] {
  const total = totalSentence(toolCosts.length, costCells(totalCost(toolCosts), false, counted));
  return [total, COST_LEGEND, `Counted for ${counted.model}, without the prefix that an agent puts before each name.`];
}

/** A header, and a row for each client. */
export function weighingRows({ clients }: Weighing): string[][] {
  const rows = clients.map(({ summary, adds, deferred }) =>
    adds === null
      ? [clientName(summary), 'not measured', '', 'its config file is broken']
      : [
          clientName(summary),
          `${summary.exact ? '' : '≈'}${formatSigned(adds)}`,
          `${formatShare(summary.share)} to ${formatShare((summary.total + adds) / summary.window)}`,
          deferred > 0 ? `${plural(deferred, 'tool')} deferred` : 'sent in full',
        ],
  );
  return [['Agent', 'Every turn', 'Share', ''], ...rows];
}
