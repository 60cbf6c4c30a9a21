import { isDeepStrictEqual } from 'node:util';
import { groupBy, uniqueBy } from '../base/collections';
import { valueAt, withValueAt, type KeyPath } from '../base/values';
import { fileOfText } from '../files/tree';
import { wholeLines } from './listEdits';
import { changedSchema, innermostFirst, typedBranchOf, type SchemaChange } from './schemaChanges';
import { entriesOf, keysOf, sourceOf, type Entry, type SchemaSite, type Source } from './schemaSite';
import { contains, indentAt, replaceSpans, startOfLine, type Replacement, type Span } from './text';

export interface SchemaRewrite {
  readonly site: SchemaSite;
  readonly schema: unknown;
  readonly changes: readonly SchemaChange[];
}

interface Rewritten<T> {
  readonly path: string;
  readonly rewrites: readonly T[];
  readonly replacements: readonly Replacement[];
}

/**
 * The edits for the rewrites that can be made surely. Each result is read again, and must hold those changes and no
 * other. A schema is left alone if a comment would be lost.
 */
export function rewriteSchemas<T extends SchemaRewrite>(all: readonly T[]): Rewritten<T>[] {
  const documents = groupBy(all, ({ site }) => ('keys' in site ? site.file : `${site.file.path}:${site.start}`));
  return [...documents.values()].flatMap((group) => {
    const { site, schema } = group[0];
    const source = sourceOf(site);
    if (source.document.problem || !('keys' in site || hasOnlyKeysOf(source.document.value, schema))) return [];
    const made = group.flatMap((rewrite) => {
      const replacements = replacementsOf(source, keysOf(rewrite.site), rewrite.changes);
      return replacements ? [{ rewrite, replacements }] : [];
    });
    // Tools in code may share one literal.
    const distinct = uniqueBy(made, ({ rewrite }) => keysOf(rewrite.site).join());
    const replacements = distinct.flatMap((each) => each.replacements);
    const wanted = distinct.reduce((value, { rewrite }) => {
      const keys = keysOf(rewrite.site);
      return withValueAt(value, keys, changedSchema(valueAt(value, keys), rewrite.changes));
    }, source.document.value);
    const file = fileOfText(site.file.path, replaceSpans(site.file.text, replacements));
    const growth = file.text.length - site.file.text.length;
    const after = sourceOf('keys' in site ? { ...site, file } : { ...site, file, end: site.end + growth });
    const isRight = replacements.length > 0 && isDeepStrictEqual(after.document.value, wanted);
    return isRight ? [{ path: file.path, rewrites: made.map(({ rewrite }) => rewrite), replacements }] : [];
  });
}

/** A spread or a call reads as keys that the schema does not have. */
function hasOnlyKeysOf(written: unknown, schema: unknown): boolean {
  if (typeof written !== 'object' || written === null) return true;
  return Object.entries(written).every(([key, value]) => {
    const meant = valueAt(schema, [key]);
    return meant !== undefined && hasOnlyKeysOf(value, meant);
  });
}

function replacementsOf(source: Source, root: KeyPath, changes: readonly SchemaChange[]): Replacement[] | undefined {
  const { text } = source.document.file;
  let replacements: Replacement[] = [];
  for (const group of groupBy(innermostFirst(changes), ({ keys }) => JSON.stringify(keys)).values()) {
    const keys = [...root, ...group[0].keys];
    const entries = entriesOf(source, keys);
    const changed = entries.filter(({ key }) => group.some((change) => change.key === key));
    const [first] = changed;
    // What comes through a YAML alias is changed at its anchor.
    if (!first) continue;
    const losesText = ({ start, end }: Span): boolean =>
      text.slice(start, end) !== source.bare.slice(start, end) || /^\s+as\s/.test(text.slice(end, end + 20));
    if (changed.some(losesText)) return undefined;
    const isBlock = text[source.document.valueSpan(keys)?.start ?? 0] !== '{';
    if (group[0].type === 'remove') replacements.push(...removals(source, entries, changed, isBlock));
    else {
      const fold = folded(source, keys, first, isBlock, replacements);
      if (!fold) return undefined;
      replacements = [...replacements.filter((other) => !contains(first, other)), fold];
    }
  }
  return replacements;
}

function removals(
  { document, bare }: Source,
  entries: readonly Entry[],
  removed: readonly Entry[],
  isBlock: boolean,
): Replacement[] {
  const { text } = document.file;
  const lengthAt = (pattern: RegExp, within: string, offset: number): number =>
    pattern.exec(within.slice(offset, offset + 2000))?.[0].length ?? 0;
  const commaAfter = ({ end }: Span): Span[] => {
    const length = isBlock ? 0 : lengthAt(/^\s*,/, bare, end);
    return length > 0 ? [{ start: end + length - 1, end: end + length }] : [];
  };
  const lastKept = entries.findLast((entry) => !removed.includes(entry));
  // A block without entries would read as null.
  const emptied = isBlock && !lastKept ? removed.slice(0, 1) : [];
  const cuts = removed.slice(emptied.length).flatMap((entry): Span[] => {
    const comma = commaAfter(entry);
    const span = { start: entry.start, end: comma[0]?.start === entry.end ? entry.end + 1 : entry.end };
    const lines = wholeLines(text, span);
    if (lines !== span) return [lines, ...comma];
    const before = /[ \t]*$/.exec(text.slice(Math.max(0, span.start - 200), span.start))?.[0].length ?? 0;
    const startsLine = span.start - before === startOfLine(text, span.start);
    const followsKept = !startsLine && lastKept !== undefined && entries[0] !== entry && lastKept.end <= span.start;
    if (followsKept) return [{ ...span, start: span.start - before }, ...comma];
    return [{ ...span, end: span.end + lengthAt(isBlock ? /^\s*/ : /^[ \t]*/, text, span.end) }, ...comma];
  });
  const last = entries.at(-1);
  if (last && lastKept && commaAfter(last).length === 0) cuts.push(...commaAfter(lastKept));
  return [
    ...emptied.map(({ start, end }) => ({ start, end, text: '{}' })),
    ...merged(cuts).map((cut) => ({ ...cut, text: '' })),
  ];
}

function merged(spans: readonly Span[]): Span[] {
  const result: Span[] = [];
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    const last = result.at(-1);
    if (last && start <= last.end) result[result.length - 1] = { start: last.start, end: Math.max(last.end, end) };
    else result.push({ start, end });
  }
  return result;
}

/** The branch's own text moves up, so its quotes and its spelling of `True` stay. */
function folded(
  source: Source,
  keys: KeyPath,
  union: Entry,
  isBlock: boolean,
  earlier: readonly Replacement[],
): Replacement | undefined {
  const { text } = source.document.file;
  const typed = typedBranchOf(valueAt(source.document.value, [...keys, union.key]));
  const [nullType] = entriesOf(source, [...keys, union.key, 1 - typed]);
  if (!nullType) return undefined;
  const leadOf = ({ start }: Span): string => text.slice(startOfLine(text, start), start);
  const indentOf = (span: Span): string => (isBlock ? ' '.repeat(leadOf(span).length) : indentAt(text, span.start));
  const valueOf = ({ valueStart, end }: Entry): string => text.slice(valueStart, end);
  const moved = entriesOf(source, [...keys, union.key, typed]).map((entry) => {
    const { key, start, valueStart, end } = entry;
    if (key === 'type') return `${text.slice(start, valueStart)}[${valueOf(entry)}, ${valueOf(nullType)}]`;
    const inner = earlier
      .filter((other) => contains(entry, other))
      .map((other) => ({ ...other, start: other.start - start, end: other.end - start }));
    return replaceSpans(text.slice(start, end), inner).replaceAll(`\n${indentOf(entry)}`, `\n${indentOf(union)}`);
  });
  const gap = isBlock || leadOf(union).trim() === '' ? `\n${indentOf(union)}` : ' ';
  return { start: union.start, end: union.end, text: moved.join(isBlock ? gap : `,${gap}`) };
}
