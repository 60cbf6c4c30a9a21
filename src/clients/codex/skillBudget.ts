import { sum } from '../../base/collections';

const BYTES_PER_TOKEN = 4;

export interface Entry {
  /** The line without a description. */
  readonly bare: string;
  /** By character. */
  readonly description: readonly string[];
}

/**
 * How many characters of each description are sent; `undefined` for an entry that is left out.
 * Codex deals the budget out one character at a time, so the long descriptions end up equally long.
 */
export function fitListing(entries: readonly Entry[], budget: number): (number | undefined)[] {
  const lines = entries.map(({ bare, description }) => ({
    description,
    bytes: Buffer.byteLength(`${bare}\n`),
    kept: 0,
  }));
  const costOf = (bytes: number): number => Math.ceil(bytes / BYTES_PER_TOKEN);
  let left = budget - sum(lines.map(({ bytes }) => costOf(bytes)));
  if (left < 0) {
    left = budget;
    return lines.map(({ bytes }) => {
      if (costOf(bytes) > left) return undefined;
      left -= costOf(bytes);
      return 0;
    });
  }
  for (let growing = lines; growing.length > 0;) {
    growing = growing.filter((line) => {
      const next = line.description[line.kept];
      if (next === undefined) return false;
      // The first character brings a space with it.
      const bytes = line.bytes + Buffer.byteLength(next) + Number(line.kept === 0);
      const extra = costOf(bytes) - costOf(line.bytes);
      if (extra > left) return false;
      left -= extra;
      line.bytes = bytes;
      line.kept++;
      return true;
    });
  }
  return lines.map(({ kept }) => kept);
}
