import { fingerprint } from '../../base/hash';
import type { Analysis } from '../../analysis/analysis';

/**
 * Names what the project puts into every turn, whatever the checkout's path and line ends.
 * Evidence carries this key, and is stale once the key has changed.
 */
export function stateKeyOf({ items, place }: Analysis): string {
  const sent = items.filter(({ scope, text, tool }) => scope === 'project' && (text || tool));
  const portable = (text: string): string => text.replaceAll(place.root, '').replaceAll('\r\n', '\n');
  return fingerprint(sent.map(({ id, load, text = '', tool }) => [id, load, portable(text), tool]));
}
