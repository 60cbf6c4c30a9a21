import { sum, unique } from '../../src/base/collections';
import type { Figures } from './compare';
import type { Driver } from './driver';
import { readVerdicts, type StoredVerdict } from './verdicts';

/** The stored verdicts of each client, as a Markdown table. */
export function tableOf(drivers: readonly Driver[]): string {
  const head = ['Client', 'Version', 'Workspaces', 'Item disagreements', 'Worst error: total', 'Worst error: addition'];
  const rows = drivers.map(({ id }) => [id, ...cellsOf(readVerdicts(id))]);
  return [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

function cellsOf(verdicts: readonly StoredVerdict[]): string[] {
  if (verdicts.length === 0) return ['', 'none', '', '', ''];
  const random = verdicts.filter(({ seed }) => seed !== undefined).length;
  const worst = (key: keyof Figures): string => {
    const errors = verdicts.map(({ real, ours }) => Math.abs(ours[key] - real[key]) / (Math.abs(real[key]) || 1));
    return `${(100 * Math.max(...errors)).toFixed(1)}%`;
  };
  return [
    unique(verdicts.map(({ clientVersion }) => clientVersion)).join(', '),
    `${verdicts.length - random} written, ${random} random`,
    String(sum(verdicts.map(({ ours }) => ours.itemDisagreements))),
    worst('total'),
    worst('added'),
  ];
}
