import { InputError } from '../../base/errors';
import type { Edit } from '../../formats/edits';
import { above, isHeading, piecesOf, ownEnd, type Piece } from '../../formats/outline';
import { idsIn, type AuditedPassage } from '.';
import { passagesOf } from './passages';
import type { Repository } from './repository';

/** Puts one passage back into its file, beside its old neighbours and with the heading or lead-in that it needs. */
export function restoration(repository: Repository, { id, from: { path } }: AuditedPassage): Edit {
  const [old, now] = [repository.earlier(path), repository.now(path)];
  const ids = old && idsIn(old, repository.root);
  const piece = old && passagesOf(old).find(({ start }) => ids?.get(start) === id)?.piece;
  if (!old || !piece) throw new InputError(`${path}: the passage ${id} is not in its earlier text`);
  const pieces = now ? piecesOf(now) : [];
  const isSame = (a: Piece, b?: Piece): boolean =>
    a.kind === b?.kind && (a.words === b.words || (isHeading(a) && a.depth + b.depth === 2));
  // A lead-in or a table's header counts only under its own heading.
  const twinOf = (one: Piece): Piece | undefined => {
    const twins = pieces.filter((other) => isSame(other, one));
    const heading = above(one).find(isHeading);
    return (
      twins.find((twin) => !heading || isSame(heading, above(twin).find(isHeading))) ??
      (isHeading(one) ? twins[0] : undefined)
    );
  };
  const missing = [piece];
  for (let parent = piece.parent; parent && !twinOf(parent); parent = parent.parent) missing.unshift(parent);
  const [top = piece] = missing;
  const text = missing
    .filter(({ kind }) => kind !== 'tag')
    .map(
      (one, n) =>
        (n > 0 && (isHeading(one) || isSetApart(one.parent?.children[0] ?? one)) ? '\n' : '') +
        `${old.text.slice(one.start, ownEnd(one)).trimEnd()}\n`,
    )
    .join('');
  if (!now) return { type: 'create', path, text: old.text.slice(0, piecesOf(old)[0]?.start) + text };

  const parent = top.parent && twinOf(top.parent);
  const present = pieces.filter((one) => one.parent === parent);
  const earlier = piecesOf(old).filter((one) => one.parent === top.parent && one.start < top.start);
  const own = present.filter((one) => !isHeading(one));
  const neighbour = earlier.map((one) => present.find((other) => isSame(other, one))).findLast(Boolean);
  // A new heading goes after its parent's own text, which it would otherwise take over.
  const previous = isHeading(top) && (!neighbour || !isHeading(neighbour)) ? own.at(-1) : neighbour;
  const at = previous?.end ?? (parent ? ownEnd(parent) : (pieces[0]?.previousEnd ?? now.text.length));
  const next = pieces.find(({ start }) => start >= at);
  const joins = (other?: Piece): boolean => ['item', 'step', 'row'].includes(top.kind) && other?.kind === top.kind;
  const isTight = at === 0 || joins(previous) || (!previous && !isSetApart(earlier[0] ?? top));
  const before = (at > 0 && now.text[at - 1] !== '\n' ? '\n' : '') + (isTight ? '' : '\n');
  // The first entry of a list takes the place of the one that follows it.
  if (!previous && next && joins(next)) return { type: 'replace', path, start: next.start, end: next.start, text };
  const after = next?.start === at && !joins(next) ? '\n' : '';
  return { type: 'replace', path, start: at, end: at, text: before + text + after };
}

function isSetApart({ start, previousEnd }: Piece): boolean {
  return start > previousEnd;
}
