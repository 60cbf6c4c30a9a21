import { isDeepStrictEqual } from 'node:util';
import { CST, Lexer } from 'yaml';
import { groupBy, uniqueBy } from '../base/collections';
import { memoByObject } from '../base/memo';
import { asObject, valueAt, type KeyPath } from '../base/values';
import { fileOfText, type TextFile } from '../files/tree';
import type { DataDocument } from './document';
import { parseData } from './edits';
import { wholeLines } from './listEdits';
import { changedSchema, innermostFirst, typedBranchOf, type SchemaChange } from './schemaChanges';
import { indentAt, replaceSpans, startOfLine, type Replacement, type Span } from './text';
import { withValueAt } from './valueEdits';
import { parseYamlPart } from './yaml';

/** Under these keys of a JSON or YAML file, or as a literal in Python or JavaScript. */
export type SchemaSite = { readonly file: TextFile } & ({ readonly keys: KeyPath } | Span);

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

/** A document, with its file's text in which the comments are blanked out. */
interface Source {
  readonly document: DataDocument;
  readonly bare: string;
}

const STRING = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'/.source;
const NOISE = {
  python: new RegExp(`(${STRING})|#.*`, 'g'),
  script: new RegExp(String.raw`(${STRING})|//.*|/\*[^]*?\*/|\bas const\b`, 'g'),
};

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

/** Where a key of a schema is written. */
export function schemaKeySpan(site: SchemaSite, keys: KeyPath): Span | undefined {
  return sourceOf(site).document.keySpan([...keysOf(site), ...keys]);
}

function keysOf(site: SchemaSite): KeyPath {
  return 'keys' in site ? site.keys : [];
}

const dataSource = memoByObject((file: TextFile): Source => ({
  document: parseData(file),
  bare: /\.ya?ml$/i.test(file.path) ? bareYaml(file.text) : blanked(file.text, NOISE.script),
}));

/** Without its comments and escapes, a plain literal in either language reads as YAML, and any other does not. */
function sourceOf(site: SchemaSite): Source {
  if ('keys' in site) return dataSource(site.file);
  const { file, start, end } = site;
  const literal = blanked(file.text.slice(start, end), /\.py$/i.test(file.path) ? NOISE.python : NOISE.script);
  return {
    document: parseYamlPart(file, literal.replace(/\\./g, '__').replaceAll('\t', ' '), start),
    bare: file.text.slice(0, start) + literal + file.text.slice(end),
  };
}

function blanked(text: string, noise: RegExp): string {
  return text.replace(noise, (match, quoted) => (typeof quoted === 'string' ? match : match.replace(/\S/g, ' ')));
}

function bareYaml(text: string): string {
  const markers: string[] = [CST.DOCUMENT, CST.FLOW_END, CST.SCALAR];
  return [...new Lexer().lex(text)]
    .map((token, index, tokens) => {
      if (markers.includes(token)) return '';
      return token.startsWith('#') && tokens[index - 1] !== CST.SCALAR ? ' '.repeat(token.length) : token;
    })
    .join('');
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
      replacements = [...replacements.filter((other) => !isWithin(other, first)), fold];
    }
  }
  return replacements;
}

interface Entry extends Span {
  readonly key: string;
  readonly valueStart: number;
}

function entriesOf({ document, bare }: Source, keys: KeyPath): Entry[] {
  return Object.keys(asObject(valueAt(document.value, keys)))
    .flatMap((key) => {
      const [name, value] = [document.keySpan([...keys, key]), document.valueSpan([...keys, key])];
      if (!name || !value) return [];
      const end = name.start + bare.slice(name.start, value.end).trimEnd().length;
      return [{ key, start: name.start, valueStart: value.start, end }];
    })
    .sort((a, b) => a.start - b.start);
}

function isWithin(inner: Span, outer: Span): boolean {
  return inner.start >= outer.start && inner.end <= outer.end;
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
      .filter((other) => isWithin(other, entry))
      .map((other) => ({ ...other, start: other.start - start, end: other.end - start }));
    return replaceSpans(text.slice(start, end), inner).replaceAll(`\n${indentOf(entry)}`, `\n${indentOf(union)}`);
  });
  const gap = isBlock || leadOf(union).trim() === '' ? `\n${indentOf(union)}` : ' ';
  return { start: union.start, end: union.end, text: moved.join(isBlock ? gap : `,${gap}`) };
}
