import { groupBy, unique } from '../../base/collections';
import type { Choice } from '../../report/item';
import { wordSet, wordsOf } from '../rules/shared/words';
import { actionOf, mergeable, parameterKeyOf, type Traits } from './traits';
import { MOST_NAME_WORDS, SMALLEST, type Candidate } from './variants';

const FEWEST_SHARED_WORDS = 4;
const LEAST_SHARED = 0.6;
/** A name that differs in one of these is another action, wherever the word stands. */
const ACTIONS = wordSet(
  'get list read search find create add update edit set write delete remove start stop restart pause resume cancel retry play ' +
    'open close enable disable approve unapprove reject merge publish lock unlock archive crear obtener listar actualizar borrar eliminar',
);

/** Tools of one server that take the same parameters, differ in one word of their names and read almost alike. */
export function twinsIn(tools: readonly Choice[]): Candidate[] {
  const members = tools.flatMap((tool) => patternsOf(tool).map((key) => ({ key, tool })));
  // Traits are slow to read, so the names must agree first.
  return [...groupBy(members, ({ key }) => key).values()]
    .filter(({ length }) => length >= SMALLEST)
    .flatMap((named) => [...groupBy(mergeable(named.map(({ tool }) => tool)), actionOf).values()])
    .map((candidate) => ({ members: alike(candidate), isClose: false }));
}

/** Its parameters, and its name with one word left open. */
function patternsOf(tool: Choice): string[] {
  const words = wordsOf(tool.name);
  if (words.length < 2 || words.length > MOST_NAME_WORDS) return [];
  const start = parameterKeyOf(tool);
  return words.flatMap((word, open) => (ACTIONS.has(word) ? [] : `${start}\n${words.with(open, '*').join(' ')}`));
}

/** The tools whose descriptions are mostly words that most of the others use too. */
function alike(tools: readonly Traits[]): Traits[] {
  const wordsIn = ({ tool }: Traits): string[] => unique(wordsOf(tool.description.slice(0, 500)));
  const uses = groupBy(tools.flatMap(wordsIn), (word) => word);
  const isCommon = (word: string): boolean => (uses.get(word)?.length ?? 0) >= Math.max(SMALLEST, tools.length / 2);
  return tools.filter((traits) => {
    const words = wordsIn(traits);
    return words.filter(isCommon).length >= Math.max(FEWEST_SHARED_WORDS, words.length * LEAST_SHARED);
  });
}
