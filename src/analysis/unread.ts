import { basename } from 'node:path';
import { uniqueBy } from '../base/collections';
import { memoByObject } from '../base/memo';
import { readersOfProject } from '../clients/registry';
import type { ScannedItem } from '../report/item';
import type { Analysis } from './analysis';
import { otherSetups } from './otherClients';

export interface UnreadItem extends ScannedItem {
  /** A client that does read it. */
  readonly reader: { readonly id: string; readonly label: string };
}

/** The project's items that another client would read, and that the chosen one has no row for. */
export const unreadItems = memoByObject((analysis: Analysis): UnreadItem[] => {
  const { place, project, client, items } = analysis;
  const keyOf = ({ kind, name, source }: ScannedItem): string =>
    `${source && place.tree.realPath(source.path)} ${kind === 'server' ? name : ''}`;
  const known = new Set(items.map(keyOf));
  const found = readersOfProject(place, project)
    .filter((other) => other.id !== client.id)
    .flatMap((other) =>
      otherSetups(analysis)(other)
        .items.filter(
          ({ scope, source, load, kind }) => scope === 'project' && source && load !== 'never' && kind !== 'tool',
        )
        .filter((item) => !known.has(keyOf(item)))
        .map(({ id, kind, name, source }): UnreadItem => ({
          ...{ kind, name, source, id: `${id}@${other.id}`, scope: 'project', load: 'never', tokens: 0 },
          reason: `${client.label} does not read this${kind === 'server' && source ? ` entry in ${basename(source.path)}` : ''}. ${other.label} does.`,
          reader: { id: other.id, label: other.label },
        })),
    );
  return uniqueBy(uniqueBy(found, keyOf), ({ kind, name }) => `${kind} ${name}`);
});
