import { groupBy } from '../../../base/collections';
import type { FileTree, TextFile } from '../../../files/tree';
import { contains, lineStartsOf, type Span } from '../../../formats/text';
import { importsOf } from '../../../formats/links';
import { forceOf, isShouted } from '../../audit/orders';
import { isBinding, occasionOf, sectionsAround, textOf, within } from './sections';
import { statementsIn, type Statement } from './statements';
import type { Wish } from './wish';

const INTRODUCES = /[:：][*_\s]*$|^\*\*[^*\n]+\*\*\s*$/;
const LABEL = /^[-*+\s]*\*\*([^*\n]{1,20}[:：])\*\*/;
const SERIES = 3;
const SHORT_LIST = 600;
const REFERS_BACK = /^[-*+\d.)\s]*(?:this|that|these|those|it|they|so|otherwise|instead)\b/i;

/**
 * What stays when the text around it moves: the standing orders, or else the statements that the wish keeps, and the imports.
 * Each comes with what it needs to make sense.
 */
export function keptIn(tree: FileTree, file: TextFile, removed: Span, wish?: Wish): Statement[] {
  const { keep: lines, openings = [] } = wish ?? {};
  const all = statementsIn(file, removed).filter(({ kind }) => kind !== 'other');
  const headings = new Map(all.filter(({ kind }) => kind === 'heading').map((heading) => [heading.start, heading]));
  const lineStarts = lines ? lineStartsOf(file.text) : [];
  const offsets = lines?.flatMap((line) => lineStarts[line - 1] ?? []);
  const imports = within(importsOf(file), removed).filter(
    (one) => tree.kind(one.target) === 'file' || textOf(file, one).startsWith('@~/'),
  );
  const binding = [...headings.keys()]
    .flatMap((start) => sectionsAround(file, start).slice(-1))
    .filter((section) => isBinding(file, section));
  const byLabel = groupBy(all, ({ text }) => LABEL.exec(text)?.[1]);
  /** One of a series such as "Problem: …", which holds only in its own case. */
  const isEntry = ({ text, words }: Statement): boolean => {
    const label = LABEL.exec(text)?.[1];
    return label !== undefined && !forceOf(label) && !isShouted(words) && (byLabel.get(label)?.length ?? 0) >= SERIES;
  };
  const stands = (statement: Statement): boolean => {
    if (binding.some((section) => contains(section, statement))) return true;
    if (statement.force !== 'order' || isEntry(statement)) return false;
    // A row says "must" of its own entry, and a table with one row left would look complete.
    if (statement.kind === 'row') return isShouted(statement.words);
    // A step of a procedure that names its occasion holds only then.
    const isTied =
      statement.kind === 'step' && sectionsAround(file, statement.start).some((one) => occasionOf(file, one));
    return !isTied || isShouted(statement.words);
  };
  const kept = new Set<Statement>();
  const keep = (position: number): void => {
    const statement = all[position];
    if (!statement || kept.has(statement)) return;
    kept.add(statement);
    for (const { start } of sectionsAround(file, statement.start)) kept.add(headings.get(start) ?? statement);
    if (statement.kind === 'heading') return;
    let first = position;
    while (all[first - 1]?.block === statement.block && all[first - 1]?.kind !== 'prose') first--;
    if (statement.kind === 'row') kept.add(all[first] ?? statement);
    const [lead, previous] = [all[first - 1], all[position - 1]];
    if (lead?.kind === 'prose' && INTRODUCES.test(lead.text)) kept.add(lead);
    if (previous?.kind !== 'heading' && REFERS_BACK.test(statement.words)) keep(position - 1);
    const next = all[position + 1];
    const isLead = statement.kind === 'prose' || next?.block !== statement.block;
    if (!next || next.kind === 'heading' || !isLead || !INTRODUCES.test(statement.text)) return;
    for (let at = position + 1; all[at]?.block === next.block; at++) keep(at);
  };
  const chosen = (statement: Statement): boolean =>
    imports.some((one) => contains(statement, one)) ||
    (offsets ? offsets.some((offset) => statement.start <= offset && offset < statement.end) : stands(statement));
  for (const [position, statement] of all.entries()) {
    if (!chosen(statement)) continue;
    // It may be there already as the lead of a list, without the rest of that list.
    kept.delete(statement);
    keep(position);
    if (offsets || !isListOfRules(file, statement)) continue;
    for (const item of statementsIn(file, statement.block)) keep(all.indexOf(item));
  }
  const ends = openings.map(([line, length]) => (lineStarts[line - 1] ?? -Infinity) + length);
  return all
    .filter((statement) => kept.has(statement))
    .map((statement) => {
      const end = ends.find((offset) => statement.start < offset && offset < statement.end);
      if (end === undefined || imports.some((one) => contains(statement, one))) return statement;
      return { ...statement, end, size: Buffer.byteLength(textOf(file, { start: statement.start, end })) };
    });
}

/** One item of a short list, or of one that is full of advice, would pass for the whole list. */
function isListOfRules(file: TextFile, { kind, block }: Statement): boolean {
  const items = kind === 'item' || kind === 'step' ? statementsIn(file, block) : [];
  const forceful = items.filter(({ force }) => force !== undefined);
  return items.length > 0 && (block.end - block.start <= SHORT_LIST || forceful.length * 3 >= items.length);
}

export function keptText(kept: readonly Statement[], write: (span: Span) => string): string {
  return kept
    .map((statement, position) => {
      const gap = kept[position - 1]?.block === statement.block ? '' : '\n';
      return `${gap}${write(statement).replace(/(\r?\n[ \t]*)+$/, '')}\n`;
    })
    .join('');
}
