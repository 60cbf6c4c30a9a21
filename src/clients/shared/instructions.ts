import { dirname, resolve } from 'node:path';
import type { TextFile } from '../../files/tree';
import { locate, type Span } from '../../formats/text';
import type { Fix } from '../../report/finding';
import type { ItemKind, Load, ScannedItem } from '../../report/item';
import type { Scan } from './scan';

interface SentFile {
  readonly kind?: ItemKind;
  /** The user's content as it is sent. */
  readonly text: string;
  /** What the client puts around it. */
  readonly wrapperTokens: number;
  readonly reason?: string;
  readonly plugin?: string;
}

export function addSentFile(
  scan: Scan,
  file: TextFile,
  { kind = 'instruction', text, wrapperTokens, reason, plugin }: SentFile,
): ScannedItem {
  const name = scan.nameOf(file.path);
  if (file.utf16Text !== undefined) {
    const message = `${name} is saved as UTF-16, so ${scan.clientLabel} sends it as unreadable text. Save it as UTF-8.`;
    scan.report({ rule: 'wrong-encoding', message, subjects: [name], source: locate(file) });
  }
  return scan.add({
    kind,
    name,
    plugin,
    load: 'always',
    reason,
    tokens: scan.count(text) + wrapperTokens,
    text,
    file,
    source: locate(file),
  });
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
  if (
    !/^[\w./-][^\n@=:]{0,200}\.md$/.test(target) ||
    scan.context.tree.kind(resolve(dirname(file.path), target)) !== 'file'
  )
    return false;
  const name = scan.nameOf(file.path);
  const start = file.text.indexOf(target);
  const text = importOf?.(target);
  scan.report({
    rule: 'link-as-text',
    message: `${name} looks like a symbolic link that was checked out as text: ${scan.clientLabel} gets the name ${target}, not that file.`,
    subjects: [name],
    source: locate(file),
    fixes:
      text === undefined
        ? undefined
        : [
            {
              title: `Import it with ${text}`,
              safe: true,
              edits: [{ type: 'replace', path: file.path, start, end: start + target.length, text }],
            },
          ],
  });
  return true;
}

const COPIED_SHARE = 0.8;

/** Whether nearly all of `text` is also in the texts that are sent, line for line. */
function isCopiedIn(text: string, sent: readonly string[]): boolean {
  const linesOf = (source: string): string[] =>
    source
      .split('\n')
      .map((line) => line.trim())
      .filter(Boolean);
  const known = new Set(sent.flatMap(linesOf));
  const lines = linesOf(text);
  return lines.filter((line) => known.has(line)).length >= COPIED_SHARE * lines.length;
}

/** Reports instructions that the client does not read, unless it gets the same text elsewhere. */
export function reportHidden(scan: Scan, file: TextFile, why: string, fixes?: readonly Fix[]): void {
  if (
    isCopiedIn(
      file.text,
      scan.items.map((item) => (item.file ? (item.text ?? '') : '')),
    )
  )
    return;
  const name = scan.nameOf(file.path);
  scan.report({
    rule: 'hidden-instructions',
    message: `${scan.clientLabel} does not read ${name}: ${why}`,
    subjects: [name],
    source: locate(file),
    fixes,
  });
}

/** Reports the place where the client stops reading. */
export function reportCut(
  scan: Scan,
  file: TextFile,
  unread: Span,
  cut: { subject?: string; message: string; fixes?: readonly Fix[] },
): void {
  const range = locate(file, unread);
  const source = locate(file, {
    start: unread.start,
    end: Math.min(unread.end, Math.max(unread.start + 1, file.text.indexOf('\n', unread.start))),
  });
  scan.report({
    rule: 'cut-off',
    message: cut.message,
    subjects: [cut.subject ?? scan.nameOf(file.path)],
    source,
    unread: range,
    fixes: cut.fixes,
  });
}
