import type { TextFile } from '../../../files/tree';
import type { Section } from '../../../formats/markdown';
import { forceOfPassage, passagesOf, type Passage } from '../../audit/passages';
import { blocksIn, childrenOf, within } from './sections';

const LEAST_ENTRIES = 20;
const LEAST_SHARE = 0.75;
/** After a short label at most: a link, the path of a document, or a number such as `HC-1000` and then a path. */
const REFERENCE = /^[\s*|`]*(?:[^|:]{1,40}[|:][\s*`]*)?(?:\[[^\]]+\]\(|[\w./-]+\.mdx?\b|\p{Lu}+-\d.*\w\/\w)/u;

/** A row or list item that leads to another document, and gives no order. */
export function isEntry(passage: Passage): boolean {
  const { kind, words } = passage.piece;
  return (kind === 'item' || kind === 'row') && REFERENCE.test(words) && forceOfPassage(passage) !== 'order';
}

/** Where the introduction ends and the entries begin, if the section is mostly a long list of documents. */
export function indexStartOf(file: TextFile, section: Section): number | undefined {
  const passages = within(passagesOf(file), section);
  const entries = passages.filter(isEntry);
  if (!entries[0] || entries.length < Math.max(LEAST_ENTRIES, LEAST_SHARE * passages.length)) return undefined;
  const groups = childrenOf(file, section);
  if (!groups.every((group) => within(entries, group).length > 0)) return undefined;
  const before = blocksIn(file, { start: section.start, end: entries[0].start + 1 });
  const list = before[before.findLastIndex(({ kind }) => !['item', 'step', 'table', 'row'].includes(kind)) + 1];
  return Math.min(list?.start ?? section.bodyStart, groups[0]?.start ?? Infinity);
}
