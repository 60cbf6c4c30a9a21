import { basename, dirname } from 'node:path';
import { uniqueBy } from '../../base/collections';
import { asString } from '../../base/values';
import type { TextFile } from '../../files/tree';
import type { Edit } from '../../formats/edits';
import { parseFrontMatter } from '../../formats/frontMatter';
import { validFrontMatter } from '../../formats/quoting';
import type { StringSite } from '../../formats/stringSite';
import { replaceSpans, locate, restOfLine, type Location } from '../../formats/text';
import type { Fix } from '../../report/finding';
import type { Load, ScannedItem } from '../../report/item';
import type { Scan } from './scan';

/** A skill, command or subagent: a file of which the client sends only an entry in a listing. */
export interface Listed {
  readonly kind: 'skill' | 'command' | 'subagent';
  readonly name: string;
  readonly file: TextFile;
  /** Installed from elsewhere, so not the user's to edit. */
  readonly plugin?: string;
}

export interface Listing {
  /** As its author wrote it, whatever the client cuts off. */
  readonly description: string;
  /** The user's content as it is sent. */
  readonly text: string;
  readonly tokens: number;
  readonly reason?: string;
  readonly offSwitch?: readonly Edit[];
  readonly start?: ScannedItem['start'];
  readonly textFrom?: ScannedItem['textFrom'];
}

export function addListed(
  scan: Scan,
  entry: Listed,
  { description, text, tokens, reason, offSwitch, start, textFrom }: Listing,
): ScannedItem {
  const { kind, name, file, plugin } = entry;
  const source = sourceOf(file);
  const subject =
    kind === 'subagent' && scan.items.some((item) => item.choice?.subject === name) ? `${name} (subagent)` : name;
  const site = plugin ? undefined : descriptionSite(file);
  const choice = {
    subject,
    kind: kind === 'command' ? 'skill' : kind,
    name,
    sentName: name,
    group: plugin ?? '',
    description,
    source,
    site,
    offSwitch,
  } as const;
  return scan.add({
    kind,
    name,
    plugin,
    load: 'always',
    reason,
    tokens,
    loadedTokens: bodyTokens(scan, file),
    start,
    text,
    textFrom,
    source,
    choice,
    offSwitch,
  });
}

export function addUnlisted(
  scan: Scan,
  { kind, name, file, plugin }: Listed,
  load: Exclude<Load, 'always'>,
  reason: string,
): void {
  scan.add({
    kind,
    name,
    plugin,
    load,
    reason,
    tokens: 0,
    loadedTokens: load === 'never' ? undefined : bodyTokens(scan, file),
    source: sourceOf(file),
  });
}

/** The client cannot use the file. One finding says why. */
export function addRejected(
  scan: Scan,
  entry: Listed,
  why: string,
  fixes: readonly Fix[] | undefined = quotingFixes(entry.file),
): void {
  addUnlisted(scan, entry, 'never', `${scan.clientLabel} leaves it out: ${why}.`);
  if (entry.plugin) return;
  const message = `${scan.clientLabel} leaves out the ${entry.kind} in ${scan.nameOf(entry.file.path)}: ${why}.`;
  scan.report({
    rule: 'rejected',
    message,
    subjects: [entry.name],
    source: problemSource(entry.file),
    fixes,
  });
}

/** Keeps the first entry of each name, and lists the others as shadowed. */
export function withoutShadowed<T extends Listed>(
  scan: Scan,
  entries: readonly T[],
): { kept: T[]; addShadowed(): void } {
  const distinct = uniqueBy(entries, (entry) => scan.context.tree.realPath(entry.file.path));
  const winners = new Map(uniqueBy(distinct, (entry) => entry.name).map((entry) => [entry.name, entry]));
  return {
    kept: [...winners.values()],
    // Added after the winners, so that those keep the plain ids.
    addShadowed(): void {
      for (const entry of distinct) {
        const winner = winners.get(entry.name) ?? entry;
        if (winner !== entry)
          addUnlisted(scan, entry, 'never', `Shadowed by ${scan.nameOf(winner.file.path)}, which has the same name.`);
      }
    },
  };
}

/** The `SKILL.md` files below the folders, `depth` folders down at most. */
export function findSkills(scan: Scan, folders: readonly string[], depth = Infinity): Listed[] {
  return uniqueBy(folders, (folder) => scan.context.tree.realPath(folder))
    .flatMap((folder) =>
      scan
        .files(folder, (name) => name === 'SKILL.md', depth + 1)
        .filter((path) => depth === Infinity || dirname(path) !== folder),
    )
    .flatMap((path) => scan.read(path) ?? [])
    .map((file) => ({ kind: 'skill', name: basename(dirname(file.path)), file }));
}

export function isMarkdown(name: string): boolean {
  return name.endsWith('.md');
}

export function isMarkdownInAnyCase(name: string): boolean {
  return isMarkdown(name.toLowerCase());
}

/** `true`, and the spellings that people use for it. */
export function isYes(value: unknown): boolean {
  return value === true || value === 1 || /^(true|yes|on|1)$/i.test(asString(value)?.trim() ?? '');
}

/** Why a client that needs a description finds none; `undefined` if there is front matter that it can read. */
export function frontMatterFault(file: TextFile, reader: 'strict' | 'repaired'): string | undefined {
  const frontMatter = parseFrontMatter(file);
  if (file.utf16Text !== undefined) return 'it is saved as UTF-16, not UTF-8';
  if (!frontMatter.block) return 'it has no front matter';
  const isBroken = reader === 'strict' ? frontMatter.problem !== undefined : frontMatter.repaired === undefined;
  return isBroken ? `its front matter cannot be read, as ${frontMatter.problem?.message ?? ''}` : undefined;
}

export function problemSource(file: TextFile): Location {
  const { problem } = parseFrontMatter(file);
  return problem ? locate(file, restOfLine(file.text, problem.offset)) : sourceOf(file);
}

export function quotingFixes(file: TextFile): Fix[] | undefined {
  const { problem, repaired } = parseFrontMatter(file);
  const edit = problem && validFrontMatter(file);
  if (!edit) return undefined;
  // An agent that reads the broken line takes what follows a `#` for part of the description.
  const { description } = parseFrontMatter({ ...file, text: replaceSpans(file.text, [edit]) }).strict;
  const safe = !repaired || repaired.description === description;
  return [{ title: 'Put the value in quotes', safe, edits: [{ type: 'replace', path: file.path, ...edit }] }];
}

export function descriptionSite(file: TextFile): StringSite | undefined {
  const frontMatter = parseFrontMatter(file);
  const [span, value] = [frontMatter.valueSpan('description'), frontMatter.repaired?.description];
  return span && typeof value === 'string' ? { file, span, value, syntax: 'yaml' } : undefined;
}

function sourceOf(file: TextFile): Location {
  const span = parseFrontMatter(file).valueSpan('description');
  return locate(
    file,
    span && { start: span.start, end: span.start + file.text.slice(span.start, span.end).trimEnd().length },
  );
}

function bodyTokens(scan: Scan, file: TextFile): () => number {
  return scan.countLoaded(file.text.slice(parseFrontMatter(file).bodyStart));
}
