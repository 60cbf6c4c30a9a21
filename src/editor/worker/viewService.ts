import type { Analysis } from '../../analysis/analysis';
import { memoByKey, memoByObject } from '../../base/memo';
import type { Client } from '../../clients/client';
import { allClients, clientsInUse } from '../../clients/registry';
import { changeWithout } from '../../features/plan/prices';
import { everyClient } from '../../features/trial';
import type { ItemUse } from '../../features/usage/usage';
import { MODEL_IDS } from '../../tokens/models';
import { columnOf, type ClientColumn } from '../../views/comparison';
import { lensesFor, type Lens } from '../../views/lenses';
import { readoutOf, type Readout } from '../../views/readout';
import { brokenRows, rowsMatching, rowsOf, sourceRows, unreadRows, type Row } from '../../views/rows';
import type { Latest } from './protocol';

export type ShownRow = Omit<Row, 'children' | 'loadedTokens' | 'start'> & {
  /** The ids that lead to it from the root, whose own path is empty. */
  readonly path: string;
  readonly start?: string;
  readonly loadedTokens?: number;
  readonly hasChildren: boolean;
  readonly use?: ItemUse;
  /** The items in it that the user can try off. */
  readonly optionalIds: readonly string[];
  /** The name of the server that it is, if that can be measured. */
  readonly server?: string;
  /** The item of the server that it belongs to. */
  readonly serverId?: string;
};

type ClientChoice = Pick<Client, 'id' | 'label' | 'versions'> & {
  readonly inUse: boolean;
  readonly documented: boolean;
  readonly profiles: readonly string[];
};

const SEPARATOR = '\0';

/** Found from the root, since the tree may ask about a row that it got from an earlier analysis. */
const rowsBelow = memoByObject((analysis: Analysis) =>
  memoByKey((filter) => {
    const below = memoByKey((path): readonly Row[] => {
      const split = path.lastIndexOf(SEPARATOR);
      if (split >= 0) {
        const row = below(path.slice(0, split)).find(({ id }) => id === path.slice(split + 1));
        return row?.children?.() ?? [];
      }
      return filter
        ? rowsMatching(analysis, filter)
        : [...brokenRows(analysis), ...rowsOf(analysis), ...sourceRows(analysis), ...unreadRows(analysis)];
    });
    return below;
  }),
);

const readoutFor = memoByObject(readoutOf);

export function childRows({ analysis, usage }: Latest, path: string, filter: string): ShownRow[] {
  const children = rowsBelow(analysis)(filter)(path);
  const serverOf = (id: string): string | undefined =>
    analysis.setup.servers.find(({ itemId }) => itemId === id)?.definition.name;
  const optional = new Set(
    analysis.items.flatMap(({ id, kind, scope }) => (scope !== 'built-in' && kind !== 'wrapper' ? id : [])),
  );
  const uses = new Map(usage?.items.map((use) => [use.id, use]));
  return children.map(({ children: inner, loadedTokens, start, ...row }) => ({
    use: uses.get(row.id),
    optionalIds:
      row.idle || row.kind === 'part' || row.kind === 'group' ? [] : row.itemIds.filter((id) => optional.has(id)),
    serverId: row.kind === 'tool' ? path.split(SEPARATOR).at(-1) || undefined : undefined,
    path: path + SEPARATOR + row.id,
    ...row,
    loadedTokens: loadedTokens?.(),
    start: start?.(),
    hasChildren: inner !== undefined,
    server: serverOf(row.id),
  }));
}

export function lenses({ session, analysis }: Latest, path: string): Promise<Lens[]> {
  return lensesFor(session, analysis, path);
}

export async function compare({ session, analysis }: Latest): Promise<ClientColumn[]> {
  return (await everyClient(session, analysis)).map(columnOf);
}

export function readout({ analysis }: Latest): Readout {
  return readoutFor(analysis);
}

export function preview({ session, analysis }: Latest, withoutIds: readonly string[]): Promise<number> {
  return changeWithout(session, analysis, withoutIds);
}

export function choices({ analysis }: Latest): { clients: ClientChoice[]; models: readonly string[] } {
  const { place, project } = analysis;
  const used = clientsInUse(place, project).map(({ id }) => id);
  const clients = allClients(project).map((client) => ({
    id: client.id,
    label: client.label,
    versions: client.versions,
    profiles: client.profiles?.(place) ?? [],
    inUse: used.includes(client.id),
    documented: client.evidence === 'documentation',
  }));
  return { clients, models: MODEL_IDS };
}
