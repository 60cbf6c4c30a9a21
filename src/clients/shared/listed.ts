import { basename, dirname, join } from 'node:path';
import { uniqueBy } from '../../base/collections';
import { asString } from '../../base/values';
import { relativeSlashed } from '../../files/paths';
import type { FileTree, TextFile } from '../../files/tree';
import type { Edit } from '../../formats/edits';
import { parseFrontMatter } from '../../formats/frontMatter';
import { validFrontMatter } from '../../formats/quoting';
import type { StringSite } from '../../formats/stringSite';
import { locate, replaceSpans, restOfLine, type Location } from '../../formats/text';
import type { Fix } from '../../report/finding';
import type { Load, ScannedItem } from '../../report/item';
import { replacing } from './fixes';
import type { Scan } from './scan';

/** A skill, command or subagent: a file of which the client sends only an entry in a listing. */
export interface Listed {
  readonly kind: 'skill' | 'command' | 'subagent';
  readonly name: string;
  readonly file: TextFile;
  /** Installed from elsewhere, so not the user's to edit. */
  readonly plugin?: string;
}

export interface Described extends Listed {
  readonly description: string;
}

export interface Listing extends Pick<ScannedItem, 'reason' | 'offSwitch' | 'start' | 'textFrom'> {
  /** As its author wrote it, whatever the client cuts off. */
  readonly description: string;
  /** The user's content as it is sent. */
  readonly text: string;
  /** Where that is not simply the cost of `text`. */
  readonly tokens?: number;
}

export function addListed(scan: Scan, { kind, name, file, plugin }: Listed, listing: Listing): ScannedItem {
  const { description, tokens = scan.count(listing.text), ...details } = listing;
  const source = sourceOf(file);
  const isTaken = kind === 'subagent' && scan.items.some((item) => item.choice?.subject === name);
  const choice = {
    subject: isTaken ? `${name} (subagent)` : name,
    kind: kind === 'command' ? 'skill' : kind,
    name,
    sentName: name,
    group: plugin ?? '',
    description,
    source,
    site: plugin ? undefined : descriptionSite(file),
    offSwitch: listing.offSwitch,
  } as const;
  const loadedTokens = bodyTokens(scan, file);
  return scan.add({ kind, name, plugin, load: 'always', tokens, loadedTokens, source, choice, ...details });
}

export function addUnlisted(scan: Scan, entry: Listed, load: Exclude<Load, 'always'>, reason: string): void {
  const { kind, name, file, plugin } = entry;
  const loadedTokens = load === 'never' ? undefined : bodyTokens(scan, file);
  scan.add({ kind, name, plugin, load, reason, tokens: 0, loadedTokens, source: sourceOf(file) });
}

/** Gives the entries that load. Each of the others gets a row that says why it does not. */
export function withoutOff<T extends Listed>(scan: Scan, all: readonly T[], whyOff: (entry: T) => string | false): T[] {
  return all.filter((entry) => {
    const reason = whyOff(entry);
    if (reason) addUnlisted(scan, entry, 'never', reason);
    return !reason;
  });
}

/** The key with which a file keeps itself out of the listing, in most clients. */
export const MANUAL = 'disable-model-invocation';

export function addManual(scan: Scan, entry: Listed): void {
  addUnlisted(scan, entry, 'on-demand', `${MANUAL} leaves it to the user to invoke.`);
}

export function manualSwitch({ path }: TextFile): Edit[] {
  return [{ type: 'set-front-matter', path, keys: [MANUAL], value: true }];
}

/** The form that the Agent Skills standard suggests, without its line end. */
export function skillElement(name: string, description: string, location: string, indent = ''): string {
  const fields = Object.entries({ name, description, location }).map(([tag, text]) => `  <${tag}>${text}</${tag}>`);
  return ['<skill>', ...fields, '</skill>'].map((line) => indent + line).join('\n');
}

/** For an entry in a tool's description, where Claude's format spells line breaks and quotes with a backslash. */
export function countInTool(scan: Scan, text: string): number {
  return scan.count(scan.context.model.tokenizer.startsWith('claude') ? JSON.stringify(text).slice(1, -1) : text);
}

/** Reports the skills that a listing's budget leaves without a description, at one that is the user's to edit. */
export function reportOverBudget(scan: Scan, losers: readonly Listed[], message: string, fixes?: Fix[]): void {
  const shown = losers.find(({ plugin }) => !plugin) ?? losers[0];
  const subjects = losers.map(({ name }) => name);
  if (shown) scan.report({ rule: 'listing-budget', message, subjects, source: problemSource(shown.file), fixes });
}

/** The client lists the file, but `loss` says what it does for want of its fields. */
export function reportLostFields(scan: Scan, { file, name }: Listed, loss: string, fixes?: Fix[]): void {
  const message = `${scan.clientLabel} loses every field of ${scan.nameOf(file.path)} and ${loss}.`;
  const source = problemSource(file);
  scan.report({ rule: 'broken-file', severity: 'warning', message, subjects: [name], source, fixes });
}

/** The client cannot use the file. One finding says why. */
export function addRejected(scan: Scan, entry: Listed, why: string, fixes = quotingFixes(entry.file)): void {
  addUnlisted(scan, entry, 'never', `${scan.clientLabel} leaves it out: ${why}.`);
  const message = `${scan.clientLabel} leaves out the ${entry.kind} in ${scan.nameOf(entry.file.path)}: ${why}.`;
  if (!entry.plugin) scan.reportOn('rejected', entry.name, problemSource(entry.file), message, fixes);
}

interface Winners<T> {
  readonly kept: T[];
  has(name: string): boolean;
  /** Called once the winners are added, so that those keep the plain ids. */
  addShadowed(): void;
}

/** Keeps the first entry of each name, and lists the others as shadowed. */
export function withoutShadowed<T extends Listed>(scan: Scan, entries: readonly T[]): Winners<T> {
  const distinct = uniqueBy(entries, (entry) => scan.context.tree.realPath(entry.file.path));
  const winners = new Map(uniqueBy(distinct, (entry) => entry.name).map((entry) => [entry.name, entry]));
  return {
    kept: [...winners.values()],
    has: (name) => winners.has(name),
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
  const paths = uniqueBy(folders, (folder) => scan.context.tree.realPath(folder)).flatMap((folder) =>
    scan.files(folder, isSkillFile, depth + 1).filter((path) => depth === Infinity || dirname(path) !== folder),
  );
  return scan.readAll(paths).map(skillOf);
}

/** The paths of the `SKILL.md` files that are in no hidden folder below this one. */
export function visibleSkills(scan: Scan, folder: string, depth?: number): string[] {
  return scan.files(folder, isSkillFile, depth).filter((path) => !/(^|\/)\./.test(relativeSlashed(folder, path)));
}

function isSkillFile(name: string): boolean {
  return name === 'SKILL.md';
}

export function skillOf(file: TextFile): Listed {
  return { kind: 'skill', name: basename(dirname(file.path)), file };
}

/** Whether the last step of a path is a symbolic link. */
export function isLink(tree: FileTree, path: string): boolean {
  return tree.realPath(path) !== join(tree.realPath(dirname(path)), basename(path));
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
  return [replacing('Put the value in quotes', file, edit, safe)];
}

export function descriptionSite(file: TextFile): StringSite | undefined {
  const frontMatter = parseFrontMatter(file);
  const [span, value] = [frontMatter.valueSpan('description'), frontMatter.repaired?.description];
  return span && typeof value === 'string' ? { file, span, value, syntax: 'yaml' } : undefined;
}

function sourceOf(file: TextFile): Location {
  const span = parseFrontMatter(file).valueSpan('description');
  if (!span) return locate(file);
  return locate(file, { ...span, end: span.start + file.text.slice(span.start, span.end).trimEnd().length });
}

function bodyTokens(scan: Scan, file: TextFile): () => number {
  return scan.countLoaded(file.text.slice(parseFrontMatter(file).bodyStart));
}

export function fieldOf(file: TextFile, key: string): unknown {
  return parseFrontMatter(file).repaired?.[key];
}

export function bodyOf(file: TextFile): string {
  return file.text.slice(parseFrontMatter(file).bodyStart).trim();
}
