import { groupBy } from '../base/collections';
import { memoByObject } from '../base/memo';
import { withinLimits } from '../base/timeLimit';
import type { TextFile } from '../files/tree';
import type { StringSite } from '../formats/stringSite';
import type { Choice } from '../report/item';
import { passagesOf, type Passage } from './passages';

/** Where a measured tool's description is written. */
export interface Sighting {
  readonly choice: Choice;
  readonly file: TextFile;
  readonly passage: Passage;
  /** As measured, or with what has been added to its end since. */
  readonly description: string;
  readonly site?: StringSite;
}

type Indexed = Passage & { readonly file: TextFile; readonly letters: string };

const HEAD_LETTERS = 8;
/** This many letters in a row are no coincidence. */
const TELLING_LETTERS = 40;
/** How far a tool's name may stand from its description. */
const NEAR_CHARACTERS = 400;
/** In other languages, added text could name a variable. */
const GROWS = /\.(?:go|cs|java|rs|swift|rb|c|cc|cpp)$/i;

/** Indentation, line ends and quoting differ between the code and what is sent. */
function lettersOf(text: string): string {
  return text.replace(/[^\p{L}\p{N}]+/gu, '');
}

const indexOf = memoByObject((file: TextFile) => {
  const passages = withinLimits(file.text, () => passagesOf(file));
  const indexed = passages?.map((passage): Indexed => ({ ...passage, file, letters: lettersOf(passage.value) }));
  return indexed && groupBy(indexed, ({ letters }) => letters.slice(0, HEAD_LETTERS));
});

/** False past the parsing limits. */
export function isSearchable(file: TextFile): boolean {
  return indexOf(file) !== undefined;
}

/** Finds descriptions by their text, which takes no knowledge of an SDK. One whose place is in doubt is left out. */
export function findDescriptions(choices: readonly Choice[], files: readonly TextFile[]): Sighting[] {
  const measured = new Set(choices.map(({ description }) => lettersOf(description)));
  const found = choices.flatMap((choice) => {
    const letters = lettersOf(choice.description);
    const alike = letters ? files.flatMap((file) => indexOf(file)?.get(letters.slice(0, HEAD_LETTERS)) ?? []) : [];
    const exact = alike.filter((passage) => passage.letters === letters);
    // It was edited since, or a part of it is filled in at run time.
    const begun = alike.filter(
      (passage) => !measured.has(passage.letters) && passage.letters.startsWith(letters.slice(0, TELLING_LETTERS)),
    );
    const only = exact.length === 1 ? exact[0] : undefined;
    const passage =
      nearest(exact, choice.name) ??
      nearest(begun, choice.name) ??
      (only && (letters.length >= TELLING_LETTERS || distance(only, choice.name) < Infinity) ? only : undefined) ??
      (exact.length === 0 && begun.length === 1 && letters.length >= TELLING_LETTERS ? begun[0] : undefined);
    return passage ? { choice, passage, isWhole: passage.letters.startsWith(letters), letters } : [];
  });
  const users = groupBy(found, ({ passage }) => passage);
  return found.map(({ choice, passage, isWhole, letters }): Sighting => {
    const { file, value } = passage;
    // Text that is added to a shared string would change the other tool too.
    const site = isWhole && users.get(passage)?.length === 1 ? siteOf(passage) : undefined;
    const description = site && passage.letters !== letters ? value : choice.description;
    return { choice, file, passage, description, site };
  });
}

function siteOf({ file, start, end, style, value }: Indexed): StringSite | undefined {
  const written = file.text.slice(start, end);
  const site = { file, span: { start, end }, value };
  if (!GROWS.test(file.path)) return undefined;
  if (style === 'quoted')
    return /^["']/.test(written) && !/\\\s+["']+$/.test(written) ? { ...site, syntax: 'code' } : undefined;
  const closing = written.search(style === 'raw' ? /(?:`|"+#*)$/ : /<\/summary>|^[ \t]*\*[ \t]*@\w|\*\/$|$(?![^])/m);
  if (closing < 0) return undefined;
  return { ...site, syntax: 'verbatim', insertAt: start + withoutEmptyLines(written.slice(0, closing)).length };
}

function withoutEmptyLines(text: string): string {
  const lines = text.split('\n');
  return lines
    .slice(0, lines.findLastIndex((line) => /[^\s/*]/.test(line)) + 1)
    .join('\n')
    .trimEnd();
}

/** A string comes before a comment, which may only repeat it. */
function nearest(passages: readonly Indexed[], name: string): Indexed | undefined {
  return passages
    .map((passage) => ({ passage, away: distance(passage, name), rank: Number(passage.style === 'comment') }))
    .filter(({ away }) => away <= NEAR_CHARACTERS)
    .sort((a, b) => a.rank - b.rank || a.away - b.away)[0]?.passage;
}

/** To the tool's name outside the passage, in any spelling: `get_order` may come from `GetOrderAsync`. */
function distance({ file, start, end }: Indexed, name: string): number {
  const words = name.match(/[\p{L}\p{N}]+/gu);
  if (!words) return Infinity;
  const spelled = new RegExp(`(?<![\\p{L}\\p{N}_])${words.join('[_.-]?')}(?:Async|Tool)?(?![\\p{L}\\p{N}_])`, 'giu');
  let least = Infinity;
  for (const { index, 0: word } of file.text.matchAll(spelled)) {
    if (index < start || index >= end)
      least = Math.min(least, index < start ? start - index - word.length : index - end);
  }
  return least;
}
