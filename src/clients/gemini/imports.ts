import { dirname, join, resolve } from 'node:path';
import { LIMITS } from '../../base/limits';
import { ancestors, isInside } from '../../files/paths';
import { withBom, type TextFile } from '../../files/tree';
import { locate, replaceSpans, restOfLine, startOfLine } from '../../formats/text';
import type { ItemKind } from '../../report/item';
import { replacing } from '../shared/fixes';
import { addSentFile } from '../shared/instructions';
import type { Scan } from '../shared/scan';
import { mentionsIn, type Mention } from './importSyntax';
import type { Settings } from './settings';
import { WRAPPER } from './wrappers';

const MAX_DEPTH = 5;

/** The nearest folder with a boundary marker, else the folder itself. */
export function boundaryOf({ context: { tree } }: Scan, settings: Settings, folder: string): string {
  const keys = ['context', 'memoryBoundaryMarkers'];
  const markers = settings.value(...keys) === undefined ? ['.git'] : settings.texts(...keys);
  return ancestors(folder).find((parent) => markers.some((marker) => tree.kind(join(parent, marker)))) ?? folder;
}

export interface Destination {
  readonly kind: ItemKind;
  /** The system prompt loses its runs of blank lines. */
  readonly tidy: (text: string) => string;
}

/** Adds one context file and what it imports, each as an item of its own. */
export class ContextFile {
  private readonly boundary: string;
  private followed = 0;

  constructor(
    private readonly scan: Scan,
    private readonly settings: Settings,
    private readonly top: TextFile,
    private readonly destination: Destination,
  ) {
    this.boundary = boundaryOf(scan, settings, dirname(top.path));
  }

  add(): void {
    const wrapperTokens = WRAPPER.contextFile + this.namedTwice(this.scan.context.sentPath(this.top.path));
    if (this.settings.value('context', 'importFormat') === 'flat') this.addFlat(this.top, wrapperTokens, new Set());
    else this.addNested(this.top, wrapperTokens, []);
  }

  /** `chain` holds the imports that led here. The top file is not among them, so it can import itself once. */
  private addNested(file: TextFile, wrapperTokens: number, chain: readonly string[], importer?: TextFile): void {
    const mentions = (chain.length < MAX_DEPTH ? mentionsIn(file) : []).map((mention) => ({
      ...mention,
      ...this.outcomeOf(file, mention, chain),
    }));
    // A mention that fails stays, without its `@`, inside a comment that gives the cause.
    const own = replaceSpans(
      file.text,
      mentions.map(({ start, end, written, imported }) => ({ start, end, text: imported ? '' : written })),
    );
    const comments = mentions.reduce((total, { failureTokens = 0 }) => total + failureTokens, 0);
    this.addItem(file, importer ? withBom({ ...file, text: own }) : own.trim(), wrapperTokens + comments, importer);
    for (const mention of mentions) {
      const { imported, written } = mention;
      if (!imported || !this.mayFollow(file, mention)) continue;
      if (timesSent(this.scan, imported.path) === 1) reportRepeat(this.scan, file, mention, imported);
      this.addNested(imported, WRAPPER.imported + this.namedTwice(written), [...chain, imported.path], file);
    }
  }

  /** The flat format leaves the mentions as they are, and appends each file once, at any depth. */
  private addFlat(file: TextFile, outerTokens: number, seen: Set<string>, importer?: TextFile): void {
    const label = this.scan.context.sentPath(importer ? file.path : dirname(file.path));
    this.addItem(file, file.text.trim(), outerTokens + WRAPPER.flatFile + this.namedTwice(label), importer);
    for (const mention of mentionsIn(file).toReversed()) {
      const { imported } = this.outcomeOf(file, mention, []);
      if (imported && !seen.has(imported.path) && this.mayFollow(file, mention))
        this.addFlat(imported, 0, seen.add(imported.path), file);
    }
  }

  private outcomeOf(
    file: TextFile,
    { written }: Mention,
    chain: readonly string[],
  ): { imported?: TextFile; failureTokens?: number } {
    const { tree, sentPath } = this.scan.context;
    const path = resolve(dirname(file.path), written);
    const kind = isInside(this.boundary, path) ? tree.kind(path) : 'outside';
    const isOutside = kind && (kind === 'outside' || !isInside(tree.realPath(this.boundary), tree.realPath(path)));
    if (isOutside || /^(file|https?):\/\//.test(written)) return { failureTokens: WRAPPER.importOutside };
    if (chain.includes(path)) return { failureTokens: WRAPPER.importCircular };
    if (!kind) return { failureTokens: WRAPPER.importMissing + this.scan.count(sentPath(path)) };
    const imported = this.scan.read(path);
    return imported ? { imported } : { failureTokens: WRAPPER.importUnreadable };
  }

  private mayFollow(file: TextFile, mention: Mention): boolean {
    const name = `Further imports of ${this.scan.nameOf(this.top.path)}`;
    if (this.followed++ === LIMITS.imports)
      this.scan.addUnmeasured(name, `there are more than ${LIMITS.imports} imports`, locate(file, mention), 'import');
    return this.followed <= LIMITS.imports;
  }

  private addItem(file: TextFile, text: string, wrapperTokens: number, importer?: TextFile): void {
    addSentFile(this.scan, file, {
      kind: importer ? 'import' : this.destination.kind,
      text: this.destination.tidy(text),
      wrapperTokens,
      reason: importer && `Imported by ${this.scan.nameOf(importer.path)}.`,
    });
  }

  private namedTwice(name: string): number {
    return 2 * this.scan.count(` ${name}`);
  }
}

export function timesSent({ items, context: { tree } }: Scan, path: string): number {
  const real = tree.realPath(path);
  return items.filter(({ file }) => file && tree.realPath(file.path) === real).length;
}

/** Reports the import that makes Gemini CLI send a file a second time. */
export function reportRepeat(scan: Scan, importer: TextFile, mention: Mention, imported: TextFile): void {
  const name = scan.nameOf(imported.path);
  const { start, end, written } = mention;
  const line = restOfLine(importer.text, startOfLine(importer.text, start));
  // In a sentence, the file's name has to stay.
  const text = importer.text.slice(line.start, line.end).trim() === `@${written}` ? '' : written;
  const message = `${scan.clientLabel} sends ${name} without this import too, so it is sent twice.`;
  const fix = replacing('Remove this import', importer, { start, end, text });
  scan.reportOn('sent-twice', name, locate(importer, mention), message, [fix]);
}
