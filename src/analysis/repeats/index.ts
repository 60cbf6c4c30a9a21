import { groupBy } from '../../base/collections';
import { formatCount, plural } from '../../base/wording';
import { locate, restOfLine, type Location } from '../../formats/text';
import { findingOf, type Finding } from '../../report/finding';
import type { Analysis } from '../analysis';
import type { Site } from './context';
import { repeatsIn, type Repeat } from './match';
import { sentFiles, type Sent } from './sent';

const LEAST_TOKENS = 100;
const WARNING_TOKENS = 1000;

/** All that one file repeats of another, or of itself. */
export interface Pair {
  readonly copy: Sent;
  readonly original: Sent;
  readonly subjects: readonly string[];
  readonly repeats: readonly [Repeat, ...Repeat[]];
  readonly tokens: number;
}

/** The pairs that repeat enough to be worth the reader's time. */
export function repeatedPairs({ counter }: Analysis, files: readonly Sent[], find = repeatsIn): Pair[] {
  return [...groupBy(find(files), ({ sent }) => sent)]
    .flatMap(([copy, all]) =>
      [...groupBy(all, ({ originals }) => originals[0].sent)].map(([original, repeats]) => ({
        copy,
        original,
        subjects: copy === original ? [copy.item.name] : [copy.item.name, original.item.name],
        repeats,
        tokens: counter.offline.text(repeats.map(({ start, end }) => copy.file.text.slice(start, end)).join('')),
      })),
    )
    .filter(({ tokens }) => tokens >= LEAST_TOKENS);
}

export function repeatedText(analysis: Analysis): Finding[] {
  const { setup, items, client } = analysis;
  const reported = new Set(setup.findings.flatMap(({ rule, subjects }) => (rule === 'sent-twice' ? subjects : [])));
  const isReported = ({ copy, original, subjects }: Pair): boolean =>
    copy !== original &&
    subjects.some((name) => reported.has(name)) &&
    copy.file.text.replace(/\s/g, '') === original.file.text.replace(/\s/g, '');
  return repeatedPairs(analysis, sentFiles(setup, items))
    .filter((pair) => !isReported(pair))
    .map(({ copy, original, subjects, repeats, tokens }) => {
      const longest = repeats.reduce((a, b) => (b.end - b.start > a.end - a.start ? b : a));
      const passages = plural(repeats.length, 'passage');
      const what =
        copy === original
          ? `repeats ${passages} of its own`
          : `repeats ${longest.isInNearCopy && repeats.length > 1 ? 'much' : passages} of ${original.item.name}`;
      return findingOf({
        rule: 'repeated-text',
        severity: tokens >= WARNING_TOKENS ? 'warning' : undefined,
        message: `${copy.item.name} ${what}, so ${client.label} sends about ${formatCount(tokens)} tokens twice on every turn.`,
        subjects,
        source: firstLineOf({ sent: copy, piece: longest.pieces[0] }),
        related: [{ message: 'The same text is here.', source: firstLineOf(longest.originals[0]) }],
        saves: tokens,
      });
    });
}

function firstLineOf({ sent: { file }, piece }: Site): Location {
  return locate(file, restOfLine(file.text, piece.start));
}
