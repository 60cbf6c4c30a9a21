import { groupBy, unique } from '../base/collections';
import { listOf, oneLine } from '../base/wording';
import { isInside, relativeSlashed } from '../files/paths';
import type { Finding, Fix } from '../report/finding';

/** Every line passes through here, so that no workspace or server text can steer the terminal. */
export function printLines(lines: readonly string[]): void {
  process.stdout.write(lines.map((line) => `${oneLine(line).trimEnd()}\n`).join(''));
}

/** With an empty line between those that have any. */
export function printParagraphs(paragraphs: readonly (readonly string[])[]): void {
  printLines(paragraphs.flatMap((lines) => (lines.length > 0 ? ['', ...lines] : [])).slice(1));
}

/** Text that keeps its tabs and line ends, such as a diff. */
export function printText(text: string): void {
  process.stdout.write(text.replace(/(?:[^\t\r\n]|\r(?!\n))+/g, oneLine));
}

export function printNote(note: string): void {
  process.stderr.write(`context-rent: ${oneLine(note)}\n`);
}

/** Paths inside `folder` are written relative to it. */
export function printJson(document: object, folder?: string): void {
  const relative = (key: string, value: unknown): unknown =>
    (key === 'path' || key === 'triggerIn') && folder && typeof value === 'string' ? shownPath(value, folder) : value;
  const json = JSON.stringify(document, folder ? relative : undefined, 2);
  const safe = json.replace(/[\u007f-\u009f]/g, (control) => `\\u00${control.charCodeAt(0).toString(16)}`);
  process.stdout.write(`${safe}\n`);
}

export function shownPath(path: string, folder: string): string {
  return isInside(folder, path) ? relativeSlashed(folder, path) : path;
}

/** Columns padded to one width. `alignment` has `l` or `r` for each. */
export function table(rows: readonly (readonly string[])[], alignment: string): string[] {
  const widths = [...alignment].map((_, column) =>
    rows.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0),
  );
  return rows.map((row) =>
    row
      .map((cell, column) =>
        alignment[column] === 'r' ? cell.padStart(widths[column] ?? 0) : cell.padEnd(widths[column] ?? 0),
      )
      .join('  '),
  );
}

export function findingLine({ source, severity, message, rule }: Finding, folder: string): string {
  return `${source ? `${shownPath(source.path, folder)}:${source.line}: ` : ''}${severity}: ${message} [${rule}]`;
}

/** The other rules name their places in the message. */
export function placeLines({ rule, related = [] }: Finding, folder: string): string[] {
  const places = rule === 'schema-waste' ? related : [];
  return [...groupBy(places, ({ source }) => `${shownPath(source.path, folder)}:${source.line}`)].map(
    ([place, all]) =>
      `  ${place}: ${listOf(
        all.map(({ message }) => message),
        Infinity,
      )}`,
  );
}

export function fixedLine({ title, edits }: Fix, folder: string): string {
  return `fixed: ${title} (wrote ${listOf(unique(edits.map(({ path }) => shownPath(path, folder))), Infinity)})`;
}
