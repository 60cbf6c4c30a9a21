import type { Tokens } from 'marked';
import { sum, unique } from '../../../base/collections';
import { formatCount, listOf, shortened } from '../../../base/wording';
import type { TextFile } from '../../../files/tree';
import type { Block, Section } from '../../../formats/markdown';
import { quotable } from './names';
import { blocksIn, childrenOf, isMostlyProhibitions, textOf } from './sections';

const LEAST_ENTRIES = 20;
const LEAST_SHARE = 0.75;
const MOST_TOPICS = 40;
const MOST_EXAMPLES = 12;
const LONGEST_TOPIC = 40;
/** An entry starts with what it stands for (a link, a name in code, a path or a number), or links to it. */
const REFERENCE = /^[\s*|]*(?:`|\[|\S*\w[/_.]\w|\S*\d)|\]\(|[\w-]\/[\w./-]+\.[a-z]{1,4}\b|\(`[^`]+`\)/;
const CHECKLIST = /^\s*[-*+] \[[ x]\]/im;

export interface Index {
  /** Where the introduction ends and the entries begin. */
  readonly start: number;
  /** What it holds, in a sentence. */
  readonly summary: string;
}

function entriesOf({ token }: Block): string[] {
  if (token.type === 'list') return (token as Tokens.List).items.map(({ text }) => text);
  const rows = token.type === 'paragraph' ? token.raw.trim().split('\n') : [];
  return /^[\s:-]*\|[\s|:-]*$/.test(rows[1] ?? '') ? rows.slice(2) : [];
}

/** The section as an index, if it is mostly a long list or table of things to look up. */
export function indexOf(file: TextFile, section: Section): Index | undefined {
  const body = { start: section.bodyStart, end: section.end };
  const blocks = blocksIn(file, body);
  const lists = blocks.filter((block) => entriesOf(block).length > 0);
  const entries = lists.flatMap(entriesOf);
  const [first] = lists;
  if (lists.some(({ token }) => CHECKLIST.test(token.raw))) return undefined;
  if (!first || entries.length < LEAST_ENTRIES || isMostlyProhibitions(entries)) return undefined;
  const prose = blocks.filter(({ token }) => token.type !== 'heading');
  const sizeOf = (some: readonly Block[]): number => sum(some.map((block) => textOf(file, block).length));
  if (sizeOf(lists) < LEAST_SHARE * sizeOf(prose)) return undefined;
  // Each part must be an index, or a list of rules beside a long index would go with it.
  const groups = childrenOf(file, section);
  const parts = [{ start: body.start, end: groups[0]?.start ?? body.end }, ...groups];
  const isReferences = (some: readonly string[]): boolean =>
    some.filter((entry) => REFERENCE.test(entry)).length >= LEAST_SHARE * some.length;
  const entriesByPart = parts.map((part) => blocksIn(file, part).flatMap(entriesOf));
  if (!entriesByPart.every(isReferences) || entriesByPart.slice(1).some(({ length }) => length === 0)) return undefined;
  const contents =
    groups.length > 1
      ? `under ${listOf(unique(groups.map(({ title }) => topicOf(title))), MOST_TOPICS)}`
      : `such as ${listOf(examplesOf(entries), MOST_EXAMPLES)}`;
  return {
    start: Math.min(first.start, groups[0]?.start ?? Infinity),
    summary: `${formatCount(entries.length)} entries, ${contents}.`,
  };
}

function topicOf(text: string): string {
  return shortened(quotable(text), LONGEST_TOPIC);
}

function examplesOf(entries: readonly string[]): string[] {
  const step = Math.ceil(entries.length / MOST_EXAMPLES);
  const spread = entries.filter((_, position) => position % step === 0);
  return unique(
    spread.map((entry) =>
      topicOf(
        quotable(entry)
          .replace(/^\|\s*/, '')
          .split(/\s*\||: | [-–—(]/)[0] ?? '',
      ),
    ),
  );
}
