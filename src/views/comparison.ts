import type { Analysis, Summary } from '../analysis/analysis';
import { totalOf } from '../report/totals';
import { clientsInUse } from '../clients/registry';
import { groupOf, GROUPS, type Group } from '../report/item';

/** One client's column when they stand side by side. */
export interface ClientColumn {
  readonly summary: Summary;
  /** The workspace shows signs of this client. */
  readonly inUse: boolean;
  /** Every group, in one order. `null` is not measured. */
  readonly groups: readonly { readonly group: Group; readonly tokens: number | null }[];
}

export function columnOf({ summary, items, place, project }: Analysis): ClientColumn {
  const groups = GROUPS.map((group) => {
    const members = items.filter((item) => groupOf(item) === group);
    const total = totalOf(members);
    return { group, tokens: total === 0 && members.some(({ tokens }) => tokens === null) ? null : total };
  });
  return { summary, groups, inUse: clientsInUse(place, project).some(({ id }) => id === summary.client) };
}
