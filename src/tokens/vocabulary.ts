import { asNumber, asObject } from '../base/values';
import { MARKS, withMarks, type MarkingRules } from './marks';

/** Counts with a piece list in the format of sanderland/ctok: the fewest pieces that cover the marked text. */
export function vocabularyCounter(data: unknown): ((text: string) => number) | undefined {
  const { meta, tokens } = asObject(data);
  const { bytes_fallback: fallback, ...groups } = asObject(tokens);
  const contractions = Object.keys(asObject(groups.contractions));
  const pieces = [
    ...Object.values(groups).flatMap((group) => Object.keys(asObject(group))),
    ...contractions.map((ending) => ending + MARKS.eow),
  ];
  if (pieces.length === 0) return undefined;
  const trie = new Trie(
    pieces.map((piece) => piece.replace(/⟨(bow|eow|shift|caps)⟩/g, (_, mark: keyof typeof MARKS) => MARKS[mark])),
  );
  const prefixes = new Set(Object.keys(asObject(fallback)));
  const rules: MarkingRules = {
    foldQuotes: asObject(meta).fold_quotes === true,
    allCapsFrom: asNumber(asObject(meta).allcaps_min),
  };
  return (text) => fewestPieces(withMarks(text, rules), trie, prefixes);
}

const UNITS = 0x10000;

class Trie {
  /** From node and character to the next node. */
  readonly edges = new Map<number, number>();
  readonly ends = new Set<number>();

  constructor(pieces: readonly string[]) {
    for (const piece of pieces) {
      let node = 0;
      for (let index = 0; index < piece.length; index++) {
        const edge = node * UNITS + piece.charCodeAt(index);
        if (!this.edges.has(edge)) this.edges.set(edge, this.edges.size + 1);
        node = this.edges.get(edge) ?? 0;
      }
      this.ends.add(node);
    }
  }
}

/** Linear, since no piece is longer than a fixed length. */
function fewestPieces(text: string, trie: Trie, prefixes: ReadonlySet<string>): number {
  const cost = new Uint32Array(text.length + 1);
  for (let start = text.length - 1; start >= 0; start--) {
    const codePoint = text.codePointAt(start) ?? 0;
    let best = byteCost(codePoint, prefixes) + (cost[start + (codePoint >= UNITS ? 2 : 1)] ?? 0);
    let node: number | undefined = 0;
    for (let end = start; end < text.length; end++) {
      node = trie.edges.get(node * UNITS + text.charCodeAt(end));
      if (node === undefined) break;
      if (trie.ends.has(node)) best = Math.min(best, 1 + (cost[end + 1] ?? 0));
    }
    cost[start] = best;
  }
  return cost[0] ?? 0;
}

/** A character without a piece costs its UTF-8 bytes; a known prefix of them costs one. */
function byteCost(codePoint: number, prefixes: ReadonlySet<string>): number {
  if (codePoint < 0x80) return 1;
  const hex = Buffer.from(String.fromCodePoint(codePoint)).toString('hex');
  const bytes = hex.length / 2;
  const known = [3, 2].find((length) => length <= bytes && prefixes.has(hex.slice(0, 2 * length)));
  return known ? bytes - known + 1 : bytes;
}
