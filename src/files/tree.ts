import { LIMITS } from '../base/limits';

export const TOO_LARGE = `it is larger than the limit of ${LIMITS.fileBytes / 2 ** 20} MiB`;

export type EntryKind = 'file' | 'folder' | 'other';

/** A file as agents read it: UTF-8. An unchanged file is the same object, so parsers remember it by identity. */
export interface TextFile {
  readonly path: string;
  /** Without the byte order mark, as an editor shows it. */
  readonly text: string;
  readonly bom: boolean;
  readonly bytes: number;
  readonly validUtf8: boolean;
  /** When it was last written to disk, in milliseconds since 1970. */
  readonly savedAt?: number;
  /** Its permissions on disk. */
  readonly mode?: number;
  /** What the author meant, when the file was saved as UTF-16. */
  readonly utf16Text?: string;
}

export interface Unreadable {
  readonly path: string;
  readonly problem: string;
}

/** Paths are absolute. Links are followed. What is missing comes back as `undefined` or empty. */
export interface FileTree {
  kind(path: string): EntryKind | undefined;
  read(path: string): TextFile | Unreadable | undefined;
  /** Names, sorted. */
  list(folder: string): readonly string[];
  realPath(path: string): string;
}

export function decodeFile(path: string, data: Buffer): TextFile {
  const bom = data[0] === 0xef && data[1] === 0xbb && data[2] === 0xbf;
  const body = data.subarray(bom ? 3 : 0);
  const text = body.toString('utf8');
  const validUtf8 = !text.includes('\ufffd') || Buffer.from(text).equals(body);
  return { path, text, bom, bytes: data.length, validUtf8, utf16Text: decodeUtf16(data) };
}

function decodeUtf16(data: Buffer): string | undefined {
  if (data.length < 2 || data.length % 2 !== 0) return undefined;
  if (data.readUInt16LE() === 0xfeff) return data.toString('utf16le', 2);
  return data.readUInt16BE() === 0xfeff ? Buffer.from(data).swap16().toString('utf16le', 2) : undefined;
}

export function fileOfText(path: string, text: string, bom = false): TextFile {
  return { path, text, bom, bytes: Buffer.byteLength(text) + (bom ? 3 : 0), validUtf8: true };
}

export function withLineEnds(file: TextFile, lineEnd: '\n' | '\r\n'): TextFile {
  const text = file.text.replace(/\r?\n/g, lineEnd);
  return text === file.text ? file : { ...file, text, bytes: file.bytes + text.length - file.text.length };
}

/** For our own input files, which need not share the agents' blindness to UTF-16. */
export function asMeant(file: TextFile): TextFile {
  return file.utf16Text === undefined ? file : { ...file, text: file.utf16Text, utf16Text: undefined };
}

/** The text for a reader that does not strip the byte order mark. */
export function withBom(file: TextFile): string {
  return file.bom ? `\ufeff${file.text}` : file.text;
}

/** For callers to whom an unreadable file is as good as a missing one. */
export function readIfPossible(tree: FileTree, path: string): TextFile | undefined {
  const file = tree.read(path);
  return file && 'text' in file ? file : undefined;
}
