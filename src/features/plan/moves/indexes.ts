import type { TextFile } from '../../../files/tree';
import type { Section } from '../../../formats/markdown';
import { sizeOf } from './roles';
import { childrenOf } from './sections';
import { statementsIn, type Statement } from './statements';

const LEAST_ENTRIES = 20;
const LEAST_SHARE = 0.75;
const MOST_DIRECTIVES = 0.25;
/** An entry starts with what it stands for (a link, a name in code, a path or a number), or links to it. */
const REFERENCE = /^[\s*|]*(?:`|\[(?![ x]\])|\S*\w[/_.]\w|\S*\d)|\]\(|[\w-]\/[\w./-]+\.[a-z]{1,4}\b|\(`[^`]+`\)/;

function isEntry({ kind }: Statement): boolean {
  return kind === 'item' || kind === 'row';
}

/** Where the introduction ends and the entries begin, if the section is mostly a long list of things to look up. */
export function indexStartOf(file: TextFile, section: Section): number | undefined {
  const body = { start: section.bodyStart, end: section.end };
  const statements = statementsIn(file, body).filter(({ kind }) => kind !== 'heading');
  const entries = statements.filter(isEntry);
  const [first] = entries;
  if (!first || entries.length < LEAST_ENTRIES || sizeOf(entries) < LEAST_SHARE * sizeOf(statements)) return undefined;
  if (entries.filter(({ force }) => force).length > MOST_DIRECTIVES * entries.length) return undefined;
  // Each part must be an index, or a list of rules beside a long index would go with it.
  const groups = childrenOf(file, section);
  const parts = [{ start: body.start, end: groups[0]?.start ?? body.end }, ...groups];
  const isReferences = (some: readonly Statement[]): boolean =>
    some.filter(({ text }) => REFERENCE.test(text.replace(/^\s*[-*+] /, ''))).length >= LEAST_SHARE * some.length;
  const entriesByPart = parts.map((part) => statementsIn(file, part).filter(isEntry));
  if (!entriesByPart.every(isReferences) || entriesByPart.slice(1).some(({ length }) => length === 0)) return undefined;
  return Math.min(first.block.start, groups[0]?.start ?? Infinity);
}
