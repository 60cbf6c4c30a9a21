import { groupBy } from '../../base/collections';
import { listOf } from '../../base/wording';
import type { Finding } from '../../report/finding';
import type { Choice } from '../../report/item';
import type { Rule } from '../rule';
import { isOwn, toolsOf } from './shared/faults';
import { fieldsOf } from './shared/schema';
import { wordSet, wordsOf } from './shared/words';

const SMALLEST = 3;
const MOST_NAME_WORDS = 8;
const FEWEST_SHARED_WORDS = 4;
const LEAST_SHARED = 0.6;
/** Different actions stay different tools, since permissions are granted by tool. */
const ACTIONS = wordSet(
  'get list read search find create add update edit set write delete remove start stop restart pause resume cancel retry play ' +
    'open close enable disable approve unapprove reject merge publish lock unlock archive crear obtener listar actualizar borrar eliminar',
);

export const toolFamily: Rule = {
  id: 'tool-family',
  check(input) {
    const members = toolsOf(input).flatMap((tool) => patternsOf(tool).map((key) => ({ key, tool })));
    const candidates = [...groupBy(members, ({ key }) => key).values()].filter(({ length }) => length >= SMALLEST);
    const taken = new Set<Choice>();
    return candidates
      .sort((a, b) => b.length - a.length)
      .flatMap((candidate) => {
        const family = alike(candidate.map(({ tool }) => tool).filter((tool) => !taken.has(tool)));
        const [first] = family;
        if (!first || family.length < SMALLEST) return [];
        for (const tool of family) taken.add(tool);
        return [findingOf(first, family)];
      });
  },
};

/** Its server, its parameters, and its name with one word left open. */
function patternsOf({ group, name, inputSchema }: Choice): string[] {
  const words = wordsOf(name);
  // A schema that lists no properties leaves the parameters unknown.
  if (!inputSchema?.properties || words.length < 2 || words.length > MOST_NAME_WORDS) return [];
  const parameters = fieldsOf(inputSchema)
    .map((field) => field.name)
    .sort()
    .join();
  return words.flatMap((word, open) =>
    ACTIONS.has(word)
      ? []
      : [`${group}\n${parameters}\n${words.map((each, index) => (index === open ? '*' : each)).join(' ')}`],
  );
}

/** The tools whose descriptions are mostly words that most of the others use too. */
function alike(tools: readonly Choice[]): Choice[] {
  const described = tools.map((tool) => ({ tool, words: [...new Set(wordsOf(tool.description.slice(0, 500)))] }));
  const uses = groupBy(
    described.flatMap(({ words }) => words),
    (word) => word,
  );
  const isCommon = (word: string): boolean => (uses.get(word)?.length ?? 0) >= Math.max(SMALLEST, tools.length / 2);
  return described
    .filter(({ words }) => words.filter(isCommon).length >= Math.max(FEWEST_SHARED_WORDS, words.length * LEAST_SHARED))
    .map(({ tool }) => tool);
}

function findingOf(first: Choice, family: readonly Choice[]): Finding {
  const subjects = family.map(({ subject }) => subject);
  return {
    rule: toolFamily.id,
    severity: isOwn(first) ? 'info' : 'hint',
    message: `${listOf(subjects)} take the same parameters and read almost alike. One tool with a parameter would cost less.`,
    subjects,
    source: first.source,
  };
}
