import { formatCount, plural } from '../../base/wording';
import { totalOf } from '../../report/totals';
import type { ToolList } from './toolList';

export interface ToolGate {
  readonly max: number;
  readonly ok: boolean;
  readonly message: string;
}

/** `max` bounds the total. A lower bound cannot show that the total is within it, so that fails too. */
export function gateTools({ tools, gaps }: ToolList, max: number): ToolGate {
  const [total, limit] = [totalOf(tools), `the limit of ${formatCount(max)}`];
  const failed = (why: string): ToolGate => ({ max, ok: false, message: `Failed: ${why}.` });
  const partial = tools.filter((tool) => tool.partial !== undefined).length;
  const missing = gaps.filter(({ excused }) => !excused).length;
  const unknown = [
    partial > 0 && `${plural(partial, 'tool')} could be read only in part`,
    missing > 0 && `${plural(missing, 'place')} could not be counted`,
  ].filter(Boolean);
  const cost = `the tools cost ${unknown.length > 0 ? 'at least ' : ''}${formatCount(total)} tokens`;
  if (tools.length === 0 && !gaps.some(({ kind }) => kind === 'unnamed'))
    return failed(`no tool was found to hold against ${limit}`);
  if (total > max) return failed(`${cost}, ${formatCount(total - max)} over ${limit}`);
  if (unknown.length > 0) return failed(`${cost} and may be over ${limit}, since ${unknown.join(' and ')}`);
  return { max, ok: true, message: `Passed: ${cost}, within ${limit}.` };
}
