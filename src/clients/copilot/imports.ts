import { dirname, isAbsolute, resolve } from 'node:path';
import { LIMITS } from '../../base/limits';
import { formatCount } from '../../base/wording';
import { isInside } from '../../files/paths';
import type { TextFile } from '../../files/tree';
import { locate, type Span } from '../../formats/text';
import { addSentFile } from '../shared/instructions';
import type { Scan } from '../shared/scan';

const DEEPEST = 8;
const TAG = 'imported_custom_instruction';
const MENTION = /(?<![\w.+-])@([^\s<>]+)/g;
const CLOSING_MARKS = `.,;:!?)]}"'`;

/** A file that is sent because another names it. */
export interface Import {
  readonly file: TextFile;
  readonly importer: TextFile;
  /** The mention in the importer. */
  readonly span: Span;
}

/** Adds what one instruction file imports. Each such file starts afresh, and cannot reach outside `boundary`. */
export function addImports(scan: Scan, top: TextFile, boundary: string): Import[] {
  const { tree, sentPath } = scan.context;
  const seen = new Set([tree.realPath(top.path)]);
  const imports: Import[] = [];
  let mentioned = 0;
  const visit = (importer: TextFile, depth: number): void => {
    for (const { written, span } of depth < DEEPEST ? mentionsIn(importer.text) : []) {
      const path = resolve(dirname(importer.path), written);
      if (tree.kind(path) !== 'file') continue;
      const real = tree.realPath(path);
      const file = isInside(tree.realPath(boundary), real) ? scan.read(path) : undefined;
      if (!file?.validUtf8) continue;
      if (++mentioned > LIMITS.imports) {
        const complaint = `cannot be counted in full: it has more than ${formatCount(LIMITS.imports)} imports`;
        return scan.refuse(locate(top), complaint);
      }
      const opening = `\n\n<${TAG} source="${sentPath(real)}"`;
      if (seen.has(real)) {
        const tokens = scan.count(`${opening} skipped="already-loaded" />`);
        const name = `Repeated import of ${scan.nameOf(path)}`;
        const reason = 'The note that the agent sends in place of a file that it has already imported.';
        scan.add({ kind: 'wrapper', name, load: 'always', tokens, source: locate(importer, span), reason });
        continue;
      }
      seen.add(real);
      addSentFile(scan, file, {
        kind: 'import',
        text: file.text.trimEnd(),
        wrapperTokens: scan.count(`${opening}>\n`) + scan.count(`\n</${TAG}>`),
        reason: `Imported by ${scan.nameOf(importer.path)}.`,
      });
      imports.push({ file, importer, span });
      visit(file, depth + 1);
    }
  };
  visit(top, 0);
  return imports;
}

function mentionsIn(text: string): { written: string; span: Span }[] {
  return [...withoutCode(text).matchAll(MENTION)].flatMap(({ 1: word = '', index: start }) => {
    let length = word.length;
    while (length > 0 && CLOSING_MARKS.includes(word.charAt(length - 1))) length--;
    const written = word.slice(0, length);
    const isPath = /[./]/.test(written) && !isAbsolute(written);
    return isPath ? { written, span: { start, end: start + 1 + length } } : [];
  });
}

/** The text with code blocks and code spans turned into spaces, at the same offsets. */
function withoutCode(text: string): string {
  let fence: string | undefined;
  const blank = (code: string): string => ' '.repeat(code.length);
  return text.replace(/[^\r\n]+/g, (line) => {
    const marker = /^[ \t>]*(`{3,}(?!.*`)|~{3,})/.exec(line)?.[1];
    const wasOpen = fence !== undefined;
    if (marker && (!fence || marker.startsWith(fence))) fence = fence ? undefined : marker;
    return wasOpen || fence ? blank(line) : line.replace(/(?<!`)(`{1,3})(?!`).*?(?<!`)\1(?!`)/g, blank);
  });
}
