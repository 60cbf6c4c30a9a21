import { formatShare, formatSigned, plural } from '../base/wording';
import type { Weighing } from '../features/servers/weigh';
import { clientName } from './figures';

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
