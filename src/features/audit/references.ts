import { basename, dirname, extname, resolve } from 'node:path';
import { unique } from '../../base/collections';
import { listOf } from '../../base/wording';
import { ancestors, isInside } from '../../files/paths';
import type { FileTree, TextFile } from '../../files/tree';
import { anchorsOf } from '../../formats/anchors';
import { decoded, importsOf, linksOf } from '../../formats/links';
import { plainText, sectionsOf, slugOf } from '../../formats/markdown';
import { locate, restOfLine, startOfLine, type Location, type Span } from '../../formats/text';
import { DOCUMENT } from './passages';
import type { Repository } from './repository';

export interface Remark {
  readonly kind: string;
  readonly message: string;
  readonly source?: Location;
}

const POINTER = /`([\p{L}\p{N}_.-]+(?:\/[\p{L}\p{N}_.-]+)+\.mdc?)(#[^`\s]+)?`/dgu;
/** Saves parsing a file that cannot refer to another. */
const MAY_REFER = /\][(:]|(?:href|src)=|@|\.mdc?[`#]/;
const WRITES = /(?<![-=<])>>? *["'$\w]|\b(?:sed -i|tee|cp|mv|write_?(?:file|text)\w*|(?:set|add)-content)\b/i;
/** It cites what was there at the time. */
const HISTORY = /[\\/](changelog|changes\.|history\.|release.?notes)[^\\/]*$/i;
const SCRIPT = /(\.(sh|bash|ps1|py|[cm]?[jt]s|rb|ya?ml)|[\\/](Makefile|justfile|package\.json))$/i;

interface Reference extends Span {
  readonly written: string;
  /** Where it may lead. */
  readonly targets: readonly string[];
  readonly anchor?: string;
}

function referencesIn(file: TextFile, root: string): Reference[] {
  const reference = (span: Span, path: string, suffix = '', ...folders: string[]): Reference => ({
    ...span,
    written: path + suffix,
    targets: [dirname(file.path), ...folders].map((folder) => (path ? resolve(folder, decoded(path)) : file.path)),
    anchor: /^#(?!L\d)./.test(suffix) ? decoded(suffix.slice(1)).toLowerCase() : undefined,
  });
  return [
    ...linksOf(file).map(({ start, end, path, suffix }) => reference({ start, end }, path, suffix)),
    ...importsOf(file)
      .filter(({ start, target }) => target.endsWith('.md') && file.text[start + 1] !== '~')
      .map(({ start, end }) => reference({ start, end }, file.text.slice(start + 1, end), '', root)),
    ...Array.from(file.text.matchAll(POINTER), ({ index, 0: all, 1: path = '', 2: suffix }) =>
      reference({ start: index, end: index + all.length }, path, suffix, ...ancestors(dirname(file.path), root)),
    ),
  ];
}

function leadsSomewhere({ targets, anchor }: Reference, tree: FileTree, root: string): boolean {
  return targets.some((target) => {
    if (!isInside(root, target) || tree.kind(`${target}.md`)) return true;
    const file = anchor !== undefined && extname(target) === '.md' ? tree.read(target) : undefined;
    return file && 'text' in file ? anchorsOf(file).some(({ name }) => name === anchor) : tree.kind(target);
  });
}

/** Links that the change broke or wrote wrongly. `edited` are the changed documents that agents get or were given text. */
export function deadLinks(
  repository: Repository,
  edited: readonly string[],
  mentioning: readonly TextFile[],
): Remark[] {
  const { root, before, after } = repository;
  const all = (file?: TextFile): Reference[] =>
    file && DOCUMENT.test(file.path) && MAY_REFER.test(file.text) ? referencesIn(file, root) : [];
  // A link that was dead where it stood is as dead where it was moved to.
  const deadBefore = new Set(
    edited
      .flatMap((path) => all(repository.earlier(path)))
      .flatMap((one) => (leadsSomewhere(one, before, root) ? [] : basename(one.written))),
  );
  const [isEdited, names] = [new Set(edited), new Set(Array.from(repository.changed, (path) => basename(path)))];
  // A link to a file that is still there can only have lost its heading.
  const needles = edited.map((path) => basename(path) + (after.kind(path) ? '#' : ''));
  const files = [
    ...edited.flatMap((path) => repository.now(path) ?? []),
    ...mentioning.filter(({ path, text }) => !isEdited.has(path) && needles.some((needle) => text.includes(needle))),
  ];
  return files.flatMap((file) =>
    all(file)
      .filter((one) =>
        isEdited.has(file.path)
          ? !deadBefore.has(basename(one.written))
          : one.targets.some((target) => isEdited.has(after.realPath(target))) && leadsSomewhere(one, before, root),
      )
      .filter((one) => !leadsSomewhere(one, after, root))
      // A path in code may name a file that is yet to be written.
      .filter((one) => file.text[one.start] !== '`' || names.has(basename(one.targets[0] ?? '')))
      .map((one) => {
        const hasFile = one.targets.some((target) => after.kind(target));
        const message = `${one.written} leads to no ${hasFile ? 'heading' : 'file'}.`;
        return { kind: hasFile ? 'dead-anchor' : 'dead-link', message, source: locate(file, one) };
      }),
  );
}

type Mention = { readonly file: TextFile; readonly at: Span; readonly line: string; readonly around: string };

/** Each place where a file is named, with the lines next to it, since comments and prose are wrapped. */
function mentionsOf(path: string, { root, before }: Repository, files: readonly TextFile[]): Mention[] {
  const pattern = new RegExp(`${basename(path).replace(/\W/g, '\\$&')}(?!\\w)`, 'g');
  return files.flatMap((file) =>
    Array.from(file.path === path ? [] : file.text.matchAll(pattern)).flatMap(({ index, 0: last }) => {
      const folders = /[\w./-]*$/.exec(file.text.slice(Math.max(0, index - 200), index))?.[0] ?? '';
      // A script may write the folder as a variable.
      const name = folders.replace(/^[A-Z_]*\/$/, '') + last;
      const candidates = ancestors(dirname(file.path), root).map((folder) => resolve(folder, name));
      if (before.realPath(candidates.find((candidate) => before.kind(candidate)) ?? root) !== path) return [];
      const { text } = file;
      const at = restOfLine(text, startOfLine(text, index));
      const isComment = !DOCUMENT.test(file.path) && /^\s*(\/\/|#|\*)/.test(text.slice(at.start, at.end));
      const [from, to] = isComment
        ? [startOfLine(text, Math.max(0, at.start - 1)), restOfLine(text, text.indexOf('\n', at.end) + 1 || at.end).end]
        : [at.start, at.end];
      const around = text.slice(Math.max(from, index - 200), Math.min(to, index + 200)).replace(/\s*\n[\s/#*]*/g, ' ');
      return { file, at, line: text.slice(at.start, at.end), around };
    }),
  );
}

/** Removed headings that another file cites by file and name. Links are left to `deadLinks`. */
export function citedHeadings(repository: Repository, path: string, mentioning: readonly TextFile[]): Remark[] {
  const titlesOf = (file?: TextFile): string[] => (file ? sectionsOf(file).map(({ title }) => plainText(title)) : []);
  const bare = (title: string): string => title.replace(/^[^\p{L}]+|\s*\(.*\)$|:$/gu, '');
  const left = new Set(titlesOf(repository.now(path)).map((title) => bare(title).toLowerCase()));
  const removed = unique(titlesOf(repository.earlier(path))).filter((title) => !left.has(bare(title).toLowerCase()));
  if (removed.length === 0) return [];
  const mentions = mentionsOf(path, repository, mentioning).filter(({ file }) => !HISTORY.test(file.path));
  // Nobody looks for a citation in code, so those come first.
  const isProse = (file: string): number => Number(DOCUMENT.test(file));
  const cited = removed.flatMap((title) => {
    const [words, file] = [bare(title).replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&'), basename(path).replaceAll('.', '\\.')];
    // A short title is also an ordinary phrase, so it must be marked as a name.
    const marked = `["'“«「§>→]\\s*${words}(?:\\s*["'”»」).,;]|$)|${words}[*\`]* section|section ${words}\\b|${file}\\W{1,4}${words}\\W*(?:$|[).,;])`;
    const named = new RegExp(words.split(' ').length > 2 ? words : marked, 'i');
    const citing = mentions.filter(({ file, around }) =>
      around.includes(`${basename(path)}#`)
        ? !DOCUMENT.test(file.path) && new RegExp(`#${slugOf(title)}(?![\\w-])`).test(around)
        : words.length > 2 && title !== basename(path) && named.test(around),
    );
    const [first] = citing.sort((a, b) => isProse(a.file.path) - isProse(b.file.path));
    if (!first) return [];
    const by = listOf(unique(citing.map(({ file }) => repository.nameOf(file.path))).slice(1), 2);
    const message = `It cites "${title}", which is gone from ${repository.nameOf(path)}.${by && ` It is also cited in ${by}.`}`;
    return { kind: 'cited-heading', message, source: locate(first.file, first.at) };
  });
  return cited.sort((a, b) => isProse(a.source.path) - isProse(b.source.path));
}

/** The scripts and agent commands that name the file and write something. They may undo the change, or need its headings. */
export function writersOf(repository: Repository, path: string, mentioning: readonly TextFile[]): Remark[] {
  const writes = mentionsOf(path, repository, mentioning).filter(({ file, line }) =>
    /[\\/](commands?|prompts)[\\/].*\.(md|toml)$|SKILL\.md$/.test(file.path)
      ? /\b(updat|writ|append|regenerat|add)\w* (\S+ ){0,4}\S*\.md/i.test(line)
      : SCRIPT.test(file.path) &&
        !/^\s*(#|\/\/|\*)|[\\/._-]tests?[\\/._-]/.test(line) &&
        (WRITES.test(line) || (/^\s*(\w+ )?\$?\w+ *=/.test(line) && WRITES.test(file.text))),
  );
  const names = unique(writes.map(({ file }) => repository.nameOf(file.path)));
  const [first] = writes;
  const others = names.length > 1 ? ` So may ${listOf(names.slice(1))}.` : '';
  const message = `It may write ${repository.nameOf(path)}.${others}`;
  return first ? [{ kind: 'writer', message, source: locate(first.file, first.at) }] : [];
}
