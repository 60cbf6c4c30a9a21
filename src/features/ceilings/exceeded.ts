import type { Analysis } from '../../analysis/analysis';
import type { Session } from '../../analysis/session';
import { allClients } from '../../clients/registry';
import { serverOfKey } from '../../project/ceilingKeys';
import { totalOf } from '../../report/totals';
import { unlessRefused } from '../trial';
import { gatedFigure } from './gatedFigure';

export interface Excess {
  /** The agent's label, or "the server NAME". */
  readonly owner: string;
  readonly tokens: number;
  readonly used: number;
}

/** The ceilings of other agents and of servers that `check` fails on. The summary has the chosen agent's. */
export async function otherExcesses(session: Pick<Session, 'analyse'>, analysis: Analysis): Promise<Excess[]> {
  const { project, client } = analysis;
  const excesses: Excess[] = [];
  for (const [key, ceiling] of Object.entries(project.settings.ceilings ?? {})) {
    if (key === client.id) continue;
    // A ceiling that cannot be counted has no excess to show, and `check` gives the cause.
    const used = totalOf((await unlessRefused(gatedFigure(session, analysis, key, ceiling)))?.weights.items ?? []);
    const owner = allClients(project).find(({ id }) => id === key)?.label ?? `the server ${serverOfKey(key)}`;
    if (used > ceiling.tokens) excesses.push({ owner, tokens: ceiling.tokens, used });
  }
  return excesses;
}
