import { memoByKey, memoByObject } from '../../base/memo';
import { asObject, asStrings, type JsonObject } from '../../base/values';
import type { Choice } from '../../report/item';
import { firstSentenceOf } from '../language/sentences';
import { isAction, termOf, termsOf, wordsOf as plainWordsOf } from '../rivals/terms';
import { headOf, wordSet, wordsOf } from '../rules/shared/words';

/** The word between a job and its key, as in `find_by_author`. */
export const LINKS = wordSet('by por par per nach pelo pela op');
const JOINS = wordSet('and or then y e o ou et und oder');
const READING = wordSet('get list search check track count calculate compare summarize analyze explain');
const DESTROYING =
  /^(delete|stop|clear|reset|uninstall|purg|wipe|trunca|revok|anul|purga|vacia|apaga|effac|entfern|cancel|irrever)/;
const UNMERGEABLE = ['anyOf', 'oneOf', 'allOf', 'not', 'if', '$ref', 'dependentRequired', 'patternProperties'];
/** Inflection leaves this many letters of a verb alone. */
const ROOT_LETTERS = 3;
const MOST_TOPIC_CHARACTERS = 300;

/** What tells whether two tools do one job. */
export interface Traits {
  readonly tool: Choice;
  readonly words: readonly string[];
  /** The words of its name, with one spelling for all the verbs of one meaning. */
  readonly meanings: readonly string[];
  /** The meanings of the words that say what it does. There are none for a name like `weather_today`. */
  readonly verbs: readonly string[];
  readonly effect: 'reads' | 'destroys' | 'other';
  /** The words of its description's first sentence. */
  readonly opening: readonly string[];
  /** What the start of its description is about. */
  readonly topic: ReadonlySet<string>;
  readonly parameters: JsonObject;
  readonly required: readonly string[];
}

const termOfWord = memoByKey((word) => termOf(plainWordsOf(word)[0] ?? word));

export function meaningOf(word: string): string {
  const term = termOfWord(word);
  return isAction(term) ? term : word;
}

export function haveOneRoot(a: string, b: string): boolean {
  const [first, second] = [a, b].map((word) => plainWordsOf(word)[0]?.slice(0, ROOT_LETTERS));
  return first?.length === ROOT_LETTERS && first === second;
}

/** The same for tools whose parameters have the same names. */
export function parameterKeyOf({ inputSchema }: Choice): string {
  return Object.keys(asObject(inputSchema?.properties)).sort().join();
}

export function mergeable(tools: readonly Choice[]): Traits[] {
  return tools.filter((tool) => obstacleOf(tool) === undefined).map(traitsOf);
}

export const traitsOf = memoByObject((tool: Choice): Traits => {
  const words = wordsOf(tool.name);
  const meanings = words.map(meaningOf);
  const opening = plainWordsOf(firstSentenceOf(headOf(tool.description)));
  const verbs = verbsOf(words, opening[0] ?? '');
  const isDestroying = [...words, ...opening].some((word) => DESTROYING.test(termOfWord(word)));
  const deeds = verbs.length > 0 ? verbs : [termOf(opening[0] ?? '')];
  const topic = termsOf(plainWordsOf(tool.description.slice(0, MOST_TOPIC_CHARACTERS)));
  return {
    tool,
    words,
    meanings,
    verbs,
    effect: isDestroying ? 'destroys' : deeds.every((verb) => READING.has(verb)) ? 'reads' : 'other',
    opening,
    topic: new Set([...topic].filter((term) => !verbs.includes(term) && term !== termOf(opening[0] ?? ''))),
    parameters: asObject(tool.inputSchema?.properties),
    required: asStrings(tool.inputSchema?.required),
  };
});

/** Many nouns are verbs too, as in `review_list`. The word that the description opens with settles it. */
function verbsOf(words: readonly string[], opener: string): string[] {
  const meanings = words.map(meaningOf);
  const echoed =
    words.find((word) => meaningOf(word) === termOf(opener)) ?? words.find((it) => haveOneRoot(it, opener));
  const main = echoed === undefined ? [] : [meaningOf(echoed)];
  const known = main.some(isAction) ? [] : meanings.filter(isAction).slice(0, 1);
  const joined = meanings.filter((_, index) => JOINS.has(words[index - 1] ?? ''));
  return [...main, ...known, ...joined];
}

/** Different actions stay different tools, since permissions are granted by tool. */
export function actionOf({ verbs, effect }: Traits): string {
  return `${effect} ${verbs.join(' ')}`;
}

/** Why no merged definition can be written for a tool, as words that follow its name. */
export function obstacleOf({ unread = [], inputSchema = {} }: Choice): string | undefined {
  if (unread.length > 0) return `has parts that are only known at run time: its ${unread.join(' and ')}`;
  const keyword = UNMERGEABLE.find((key) => key in inputSchema);
  if (keyword) return `has "${keyword}" at the top of its schema`;
  const refersWithin = JSON.stringify(inputSchema).includes('"$ref":"#/properties/');
  return refersWithin ? 'has a parameter that refers to another' : undefined;
}
