import { sum } from '../../../base/collections';
import { fingerprint } from '../../../base/hash';
import { flattened, type Topic } from './outline';

/** The reply to a longer part could pass the limit on output. */
const MOST_CHARACTERS = 160_000;

/** What a model reads at once. */
export interface Part {
  /** A reply echoes it, and so proves which text, on which lines, it is about. */
  readonly id: string;
  /** By their ids in the question. */
  readonly topics: ReadonlyMap<string, Topic>;
  /** Those without a verdict, whose text is sent. */
  readonly asked: ReadonlySet<Topic>;
}

/** They depend on the text alone, so a later process finds the same parts. A file is split only if it must be. */
export function partsOf(files: readonly Topic[], mostCharacters = MOST_CHARACTERS): Part[] {
  const most = Math.min(mostCharacters, MOST_CHARACTERS);
  const sizeOf = (topics: readonly Topic[]): number => sum(topics.map(({ own }) => own.end - own.start));
  const piecesOf = (topic: Topic): Topic[][] =>
    topic.end - topic.start <= most ? [flattened([topic])] : [[topic], ...topic.children.flatMap(piecesOf)];
  const packed: Topic[][] = [];
  for (const piece of files.flatMap(piecesOf).map((topics) => topics.filter(({ isFixed }) => !isFixed))) {
    const last = packed.at(-1);
    if (last && sizeOf(last) + sizeOf(piece) <= most) last.push(...piece);
    else if (piece.length > 0) packed.push(piece);
  }
  return packed.map((topics) => partOf(new Map(topics.map((topic, index) => [`s${index + 1}`, topic])), topics));
}

export function openParts(parts: readonly Part[], open: readonly Topic[]): Part[] {
  const isOpen = new Set(open);
  const narrowed = ({ topics, asked }: Part): Part =>
    partOf(
      topics,
      [...asked].filter((topic) => isOpen.has(topic)),
    );
  return parts.map(narrowed).filter(({ asked }) => asked.size > 0);
}

function partOf(topics: Part['topics'], some: readonly Topic[]): Part {
  const asked = new Set(some);
  const shown = [...topics].flatMap(([id, topic]) => (asked.has(topic) ? [id, topic.line, topic.ownKey] : []));
  return { id: fingerprint(shown).slice(0, 10), topics, asked };
}
