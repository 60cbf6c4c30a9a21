import { sum } from '../../../base/collections';
import { packed, partId } from '../../opinions/questionnaire';
import { flattened, type Topic } from './topics';

/** The reply to a longer part could pass the limit on output. */
const MOST_CHARACTERS = 160_000;

/** What a model reads at once. */
export interface Part {
  readonly id: string;
  /** By their ids in the question. */
  readonly topics: ReadonlyMap<string, Topic>;
  /** Those without a verdict, whose text is sent. */
  readonly asked: ReadonlySet<Topic>;
}

/** They depend on the text alone, so a later process finds the same parts. A file is split only if it must be. */
export function sectionParts(files: readonly Topic[], mostCharacters = MOST_CHARACTERS): Part[] {
  const most = Math.min(mostCharacters, MOST_CHARACTERS);
  const piecesOf = (topic: Topic): Topic[][] =>
    topic.end - topic.start <= most ? [flattened([topic])] : [[topic], ...topic.children.flatMap(piecesOf)];
  const pieces = files.flatMap(piecesOf).map((topics) => topics.filter(({ isFixed }) => !isFixed));
  return packed(pieces, (topics) => sum(topics.map(({ own }) => own.end - own.start)) <= most, true).map((topics) =>
    partOf(new Map(topics.map((topic, index) => [`s${index + 1}`, topic])), new Set(topics)),
  );
}

export function openParts(parts: readonly Part[], open: ReadonlySet<Topic>): Part[] {
  return parts.map(({ topics }) => partOf(topics, open)).filter(({ asked }) => asked.size > 0);
}

function partOf(topics: Part['topics'], open: ReadonlySet<Topic>): Part {
  const shown = [...topics].filter(([, topic]) => open.has(topic));
  const id = partId(shown.flatMap(([name, { line, ownKey }]) => [name, line, ownKey]));
  return { id, topics, asked: new Set(shown.map(([, topic]) => topic)) };
}
