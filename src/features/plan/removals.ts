import type { Repeat } from '../../analysis/repeats/match';
import { unique } from '../../base/collections';
import type { TextFile } from '../../files/tree';
import type { Edit } from '../../formats/edits';
import { nextContentAt, piecesOf, type Piece } from '../../formats/outline';
import type { Replacement } from '../../formats/text';
import { isEnglish as readsAsEnglish } from '../../lint/language/cues';
import { quotable } from './moves/names';

/**
 * Takes the repeats, which are in order, out of their file. A pointer stays where the original is under another
 * heading, and a near copy gets one at its top, or `opening` instead.
 */
export function removalsOf(file: TextFile, repeats: readonly Repeat[], opening?: string): Edit[] {
  const { path, text } = file;
  const pieces = piecesOf(file);
  const prose = pieces.filter(({ kind }) => kind === 'paragraph' || kind === 'item').map(({ words }) => words);
  const isEnglish = readsAsEnglish(prose.join(' '));
  const edits: Replacement[] = [];
  const gone: { previousEnd: number; start: number; end: number }[] = [];
  for (const repeat of repeats) {
    const [first, last, { start, end }] = [repeat.pieces[0], gone.at(-1), repeat];
    if (repeat.isElsewhere) {
      const inner = first.kind === 'heading' ? (first.children[0]?.start ?? start) : start;
      const [before, after] = [first.previousEnd === start && inner === start, nextContentAt(text, end) === end];
      const gapAfter = after && end < text.length ? '\n' : '';
      edits.push({ start: inner, end, text: `${before ? '\n' : ''}${pointerTo(repeat, isEnglish)}\n${gapAfter}` });
    } else if (last?.end === first.previousEnd) last.end = end;
    else gone.push({ previousEnd: first.previousEnd, start, end });
  }
  for (const { previousEnd, start, end } of gone) {
    // Of the gaps on both sides, the wider one stays.
    const next = nextContentAt(text, end);
    const keepsFirst = next < text.length && start - previousEnd >= next - end;
    edits.push(keepsFirst ? { start, end: next, text: '' } : { start: previousEnd, end, text: '' });
  }
  const others = repeats.map(({ originals }) => originals[0].sent).filter(({ realPath }) => realPath !== path);
  if (repeats[0]?.isInNearCopy && others.length > 0) {
    const names = unique(others.map(({ item }) => `\`${item.name}\``)).join(', ');
    const note = opening ?? (isEnglish ? `See also ${names}.` : `→ ${names}`);
    const [top] = pieces;
    const hasTitle = top?.kind === 'heading' && top.depth === 1 && repeats[0].start > top.start;
    const at = (hasTitle ? (top.children[0]?.previousEnd ?? top.end) : top?.previousEnd) ?? 0;
    const rest = edits.find(({ start, text: added }) => start === at && added === '')?.end ?? at;
    const isTight = rest < text.length && nextContentAt(text, rest) === rest;
    edits.push({ start: at, end: at, text: `${hasTitle ? '\n' : ''}${note}\n${isTight ? '\n' : ''}` });
  }
  return edits.map((edit) => ({ type: 'replace', path, ...edit }));
}

function pointerTo({ sent, originals: [original] }: Repeat, isEnglish: boolean): string {
  let heading: Piece | undefined = original.piece;
  const titles: string[] = [];
  // A subheading such as "Steps" is only found by the heading above it.
  for (; heading && titles.length < 2; heading = heading.parent)
    if (heading.kind === 'heading' && (heading.depth > 1 || titles.length === 0))
      titles.unshift(quotable(heading.words));
  const title = titles.join(' > ');
  const name = original.sent === sent && title ? '' : `\`${original.sent.item.name}\``;
  if (!isEnglish) return `→ ${[name, title].filter(Boolean).join(' > ')}`;
  return title ? `See "${title}" ${name ? `in ${name}` : 'above'}.` : `See ${name}.`;
}
