import { basename } from 'node:path';
import { uniqueBy } from '../../base/collections';
import type { Setup } from '../../clients/setup';
import type { TextFile } from '../../files/tree';
import { lineStartsOf } from '../../formats/text';
import type { ScannedItem } from '../../report/item';

/** A file that a client sends on every turn. */
export interface Sent {
  readonly file: TextFile;
  readonly realPath: string;
  readonly item: ScannedItem;
  /** Where the client stops reading. */
  readonly end: number;
}

const KINDS = ['import', 'instruction', 'rule'];

export function isPersonal({ item, realPath }: Sent): boolean {
  return item.scope !== 'project' || item.plugin !== undefined || basename(realPath).includes('.local.');
}

/** Lower for a file that more agents and people read. */
function narrownessOf(sent: Sent): number {
  if (isPersonal(sent)) return KINDS.length + Number(sent.item.scope === 'project');
  return basename(sent.realPath) === 'AGENTS.md' ? -1 : KINDS.indexOf(sent.item.kind);
}

/** The instruction files that are sent, each once. Of two copies, the one in the earlier file is the one to keep. */
export function sentFiles({ context: { tree }, findings, items: all }: Setup, items = all): Sent[] {
  const cuts = new Map(findings.flatMap(({ unread }) => (unread ? [[unread.path, unread.line] as const] : [])));
  const files = items.flatMap((item): Sent[] => {
    const { file, load, kind } = item;
    if (!file || load !== 'always' || !KINDS.includes(kind)) return [];
    const cut = cuts.get(file.path);
    const end = cut === undefined ? file.text.length : (lineStartsOf(file.text)[cut - 1] ?? 0);
    return [{ file, realPath: tree.realPath(file.path), item, end }];
  });
  // Of two versions of a rule, the longer one leaves less behind in the other.
  const sizeOf = ({ item, end }: Sent): number => (item.kind === 'rule' ? end : 0);
  return uniqueBy(files, ({ realPath }) => realPath).sort(
    (a, b) => narrownessOf(a) - narrownessOf(b) || sizeOf(b) - sizeOf(a),
  );
}
