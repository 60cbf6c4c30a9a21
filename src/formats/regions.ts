import { groupBy } from '../base/collections';
import { memoByObject } from '../base/memo';
import type { TextFile } from '../files/tree';
import { blocksOf } from './markdown';
import { contains, overlaps, spanOf, type Span } from './text';
import { definitionsOf, proseOf } from './links';

const COMMENT = /<!--[^]*?(?:-->|$(?![^]))|\{\/\*[^]*?\*\/\}|^\[(?:\/\/|comment|_)\]: .*/gm;
const OPENS = /(?<![a-z])(begin|start|disable|off)(?![a-z])(?!-(next-)?line)|\[\[\[(?!end)|>>>|#region/i;
const CLOSES = /(?<![a-z])(end|enable)(?![a-z])|stop\W*$|^<!--\s*\/|<<<|#endregion|\son\s*-->/i;
const GENERATED =
  /auto-?generated|(?:automatically|auto) (?:generated|updated|managed)|generated (?:by|from|with|file|automatically)|managed by|@generated|do not (?:edit|modify)|don.t edit|will be overwritten/i;
const ABOUT_THIS_FILE = /\bthis (?:file|document)\b|^\W*(?:auto-?generated|generated (?:by|from)|do not edit\W*$)/im;
const NOTICE_LENGTH = 400;
const TAG = /<(\/?)([a-z][\w:.-]*)(?:\s[^<>]*)?(?<!\/)>/gi;

/** What a program writes: it would put moved text back, or no longer find its markers. */
const generatedIn = memoByObject((file: TextFile): readonly Span[] => {
  const whole = { start: 0, end: file.text.length };
  const banners = blocksOf(file)
    .slice(0, 3)
    .filter(({ kind }) => kind === 'paragraph')
    .map(({ start, end }) => file.text.slice(start, end));
  if (banners.some((text) => GENERATED.test(text) && ABOUT_THIS_FILE.test(text))) return [whole];
  const regions: Span[] = [];
  const open: RegExpExecArray[] = [];
  const comments = [...proseOf(file).matchAll(COMMENT)];
  const wordsOf = (comment?: RegExpExecArray): string => comment?.[0].replace(/([a-z])([A-Z])/g, '$1 $2') ?? '';
  for (const [index, comment] of comments.entries()) {
    const opening = OPENS.exec(wordsOf(comment))?.index ?? Infinity;
    const closing = CLOSES.exec(wordsOf(comment))?.index ?? Infinity;
    if (closing < opening) {
      // A notice just inside a region ends with it. Some regions open with a bare name, such as `toc`.
      const start = open.findLastIndex((one) => OPENS.test(wordsOf(one)));
      const opener = open.splice(Math.max(start, 0))[0] ?? comments[index - 1];
      if (opener) regions.push({ start: opener.index, end: spanOf(comment).end });
    } else if (opening !== Infinity || GENERATED.test(comment[0])) open.push(comment);
  }
  const unclosed = open.filter(([text]) => GENERATED.test(text));
  return [
    ...regions,
    ...unclosed.map(({ index, 0: text }) => ({ ...whole, start: /this file/i.test(text) ? 0 : index })),
  ];
});

/** Comments, elements and footnotes, each as the parts that make no sense apart. */
const unitsIn = memoByObject((file: TextFile): readonly (readonly Span[])[] => {
  const prose = proseOf(file);
  const elements = [...groupBy(prose.matchAll(TAG), (tag) => tag[2]?.toLowerCase()).values()].flatMap((tags) => {
    const open: number[] = [];
    return tags.flatMap((tag) => {
      const isClosing = tag[1] === '/';
      if (!isClosing) open.push(tag.index);
      const start = isClosing ? open.pop() : undefined;
      return start === undefined ? [] : { start, end: spanOf(tag).end };
    });
  });
  // A link's one definition is copied to where it is needed. Of several, the first wins, so their order matters.
  const notes = [...groupBy(definitionsOf(file), ({ label }) => label)]
    .filter(([label, definitions]) => label.startsWith('^') || definitions.length > 1)
    .map(([, definitions]) => [...definitions, ...definitions[0].uses])
    .filter((parts) => parts.some(({ start }) => !/^\s*\[(\/\/|comment|_)\]/.test(prose.slice(start, start + 12))));
  const comments = Array.from(prose.matchAll(COMMENT), spanOf);
  return [...comments, ...elements].map((span) => [span]).concat(notes);
});

export function isGenerated(file: TextFile, span: Span = { start: 0, end: file.text.length }): boolean {
  return generatedIn(file).some((region) => overlaps(region, span));
}

const mayBeGenerated = memoByObject(({ text }: TextFile) => GENERATED.test(text));

/** Whether the region around it says in words that a program writes it. Markers alone may be the author's own. */
export function isStatedGenerated(file: TextFile, span: Span): boolean {
  return (mayBeGenerated(file) ? generatedIn(file) : []).some(
    (region) => contains(region, span) && GENERATED.test(file.text.slice(region.start, region.start + NOTICE_LENGTH)),
  );
}

/** Whether the text can leave its file without tearing anything apart. */
export function isSeparable(file: TextFile, removed: Span): boolean {
  const isTorn = (parts: readonly Span[]): boolean =>
    parts.some((part) => overlaps(part, removed)) && !parts.every((part) => contains(removed, part));
  return !isGenerated(file, removed) && !unitsIn(file).some(isTorn);
}
