import { basename, dirname, join, resolve } from 'node:path';
import type { TextFile } from '../../files/tree';
import { locate, type Span } from '../../formats/text';
import type { Fix } from '../../report/finding';
import type { ItemKind, Load, ScannedItem } from '../../report/item';
import { replacing } from './fixes';
import type { NewItem, Scan } from './scan';

interface SentFile {
  readonly kind?: ItemKind;
  /** The user's content as it is sent. */
  readonly text: string;
  /** What the client puts around it. */
  readonly wrapperTokens?: number;
  readonly reason?: string;
  readonly plugin?: string;
}

export function addSentFile(scan: Scan, file: TextFile, { kind, text, ...details }: SentFile): ScannedItem {
  const [name, source] = [scan.nameOf(file.path), locate(file)];
  if (file.utf16Text !== undefined) {
    const message = `${name} is saved as UTF-16, so ${scan.clientLabel} sends it as unreadable text. Save it as UTF-8.`;
    scan.reportOn('wrong-encoding', name, source, message);
  }
  return scan.addText(kind ?? 'instruction', name, text, { ...details, file, source });
}

/** A file of which the client sends only an entry in an index, until it is needed. */
export function addIndexedFile(scan: Scan, file: TextFile, entry: Omit<NewItem, 'name'>): ScannedItem {
  return scan.add({
    name: scan.nameOf(file.path),
    loadedTokens: scan.countLoaded(file.text),
    source: locate(file),
    ...entry,
  });
}

/** The paths in the same folder whose names match this one's in any letter case. */
export function spellingsOf({ context: { tree } }: Scan, path: string): string[] {
  const names = tree.list(dirname(path)).filter((name) => name.toLowerCase() === basename(path).toLowerCase());
  return names.map((name) => join(dirname(path), name));
}

export function addInstructionsHeader(scan: Scan, tokens: number, sent: readonly ScannedItem[]): void {
  const reason = 'The words with which the agent introduces your instruction files.';
  scan.addWrapper('Instructions header', tokens, sent, reason);
}

/** Clients written in Rust do not take a byte order mark for white space, as JavaScript does. */
export function trimmed(text: string): string {
  return text.startsWith('\ufeff') ? `\ufeff${text.slice(1).trimEnd()}` : text.trim();
}

/** A file that costs nothing up front. */
export function addUnsentFile(
  scan: Scan,
  file: TextFile,
  load: Exclude<Load, 'always'>,
  reason: string,
  kind: ItemKind = 'instruction',
): ScannedItem {
  const loadedTokens = load === 'never' ? undefined : scan.countLoaded(file.text);
  return scan.add({ kind, name: scan.nameOf(file.path), load, reason, tokens: 0, loadedTokens, source: locate(file) });
}

/** Reports a file whose whole content is the path of another: a symbolic link that was checked out as text. */
export function reportLinkAsText(scan: Scan, file: TextFile, importOf?: (target: string) => string): boolean {
  const target = file.text.trim();
  const isPath = /^[\w./-][^\n@=:]{0,200}\.md$/.test(target);
  if (!isPath || scan.context.tree.kind(resolve(dirname(file.path), target)) !== 'file') return false;
  const name = scan.nameOf(file.path);
  const start = file.text.indexOf(target);
  const text = importOf?.(target);
  const fix = text && replacing(`Import it with ${text}`, file, { start, end: start + target.length, text }, true);
  const message = `${name} looks like a symbolic link that was checked out as text: ${scan.clientLabel} gets the name ${target}, not that file.`;
  scan.reportOn('link-as-text', name, locate(file), message, fix ? [fix] : undefined);
  return true;
}

const COPIED_SHARE = 0.8;

/** Reports instructions that the client does not read, unless it gets nearly all of their lines elsewhere. */
export function reportHidden(scan: Scan, file: TextFile, why: string, fixes?: readonly Fix[]): void {
  const linesOf = (text = ''): string[] => text.split('\n').flatMap((line) => line.trim() || []);
  const sent = new Set(scan.items.flatMap((item) => (item.file ? linesOf(item.text) : [])));
  const lines = linesOf(file.text);
  if (lines.filter((line) => sent.has(line)).length >= COPIED_SHARE * lines.length) return;
  const name = scan.nameOf(file.path);
  scan.reportOn('hidden-instructions', name, locate(file), `${scan.clientLabel} does not read ${name}: ${why}`, fixes);
}

/** Reports the place where the client stops reading. */
export function reportCut(
  scan: Scan,
  file: TextFile,
  unread: Span,
  { subject = scan.nameOf(file.path), message, fixes }: { subject?: string; message: string; fixes?: readonly Fix[] },
): void {
  const { start } = unread;
  const end = Math.min(unread.end, Math.max(start + 1, file.text.indexOf('\n', start)));
  const source = locate(file, { start, end });
  scan.report({ rule: 'cut-off', message, subjects: [subject], source, unread: locate(file, unread), fixes });
}
