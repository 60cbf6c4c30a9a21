import type { Choice } from '../../../report/item';
import { readingOf } from './reading';
import { commonsOf, type Server } from './server';
import { stapleOf } from './staples';
import { actionOf, isPlural, meaningsOf, type Terms, termsOf, wordsOfName } from './terms';

const MOST_NAME_WORDS = 12;
const MOST_PARAMETERS = 20;
/** Every browser tool acts on these, whether it says so or not. */
const BROWSER_SCENE = meaningsOf('browser page element url log message');
/** With these actions a page is a tab, not the scene. */
const TAB_ACTIONS = new Set(['create', 'select', 'list', 'close']);
/** Before "search" these add nothing. */
const LIGHT_VERBS = new Set(['start', 'run', 'execute', 'post']);
const ARTICLES = new Set(['a', 'an', 'the']);
const PREPOSITIONS = new Set(['by', 'with', 'for', 'from', 'in', 'to', 'of', 'on']);

/** What a tool does. */
export interface Job {
  readonly tool: Choice;
  readonly server: Server;
  readonly action: string | undefined;
  /** What the name acts on. */
  readonly objects: readonly string[];
  /** What the first sentence acts on. */
  readonly lead: Terms;
  /** The name and the first sentence. */
  readonly claim: Terms;
  /** The opening sentences, without boilerplate. */
  readonly body: Terms;
  readonly parameters: Terms;
  readonly staple: string | undefined;
  /** The name without its branding. */
  readonly bareName: string;
  readonly isBatch: boolean;
  readonly commons: readonly string[];
  readonly properNouns: readonly string[];
}

export function jobOf(tool: Choice, server: Server): Job {
  const { lead, leadWords, rest, properNouns } = readingOf(tool.description);
  const words = wordsOfName(tool.name)
    .slice(0, MOST_NAME_WORDS)
    .filter((word) => !server.affixes.has(word));
  const verb = verbIn(words);
  // In "Process a refund" the opening word only carries the action that follows.
  const isLight = (word: string, index: number): boolean =>
    index < words.indexOf(verb ?? '') &&
    (LIGHT_VERBS.has(word) || (word === leadWords[0] && ARTICLES.has(leadWords[1] ?? '') && verb === words.at(-1)));
  const nouns = words.filter((word, index) => index !== words.indexOf(verb ?? '') && !isLight(word, index));
  const named = termsOf(nouns);
  const claim = new Map([...termsOf(words), ...lead]);
  const commons = [...commonsOf(claim), ...server.commons];
  const action = refined(verb ?? leadVerb(leadWords), nouns, verb !== undefined);
  const isObject = ([term, word]: readonly [string, string]): boolean =>
    term !== 'multiple' &&
    term !== action &&
    !server.products.includes(word) &&
    !(server.commons.includes('browser') && BROWSER_SCENE.has(term));
  const properties = tool.inputSchema?.properties;
  const parameters =
    properties && typeof properties === 'object' ? Object.keys(properties).slice(0, MOST_PARAMETERS) : [];
  const isOnTab =
    server.commons.includes('browser') && named.size === 1 && named.has('page') && TAB_ACTIONS.has(action ?? '');
  if (isOnTab) claim.set('tab', 'page');
  const objects = isOnTab ? ['tab'] : [...named].filter(isObject).map(([term]) => term);
  return {
    tool,
    server,
    action,
    objects,
    staple: stapleOf(action, objects, claim),
    bareName: words.join('_'),
    lead: new Map([...lead].filter((entry) => isObject(entry) && !actionOf(entry[1]))),
    claim,
    body: new Map([...rest.flatMap(({ text, terms }) => (server.boilerplate.has(text) ? [] : [...terms])), ...lead]),
    parameters: termsOf(wordsOfName(parameters.join(' '))),
    isBatch: named.has('multiple') || (action !== 'list' && action !== 'search' && words.includes('all')),
    commons,
    properNouns,
  };
}

function verbIn(words: readonly string[]): string | undefined {
  const verb = words.find((word) => !isPlural(word) && actionOf(word));
  return verb && LIGHT_VERBS.has(verb) && words.at(-1) === 'search' ? 'search' : verb;
}

/** English and Spanish open with the verb; Japanese and Korean end with it. */
function leadVerb(words: readonly string[]): string | undefined {
  return words.find((word, index) => (index < 3 || /[^a-z]/.test(word)) && actionOf(word));
}

/** Getting many things is listing them, and finding one thing is getting it. */
function refined(verb: string | undefined, nouns: readonly string[], isNamed: boolean): string | undefined {
  const action = verb && actionOf(verb);
  const end = nouns.findIndex((word) => PREPOSITIONS.has(word));
  const head = (end > 0 ? nouns.slice(0, end) : nouns).at(-1);
  if (!head || !isNamed) return action;
  if (verb === 'post' && head === 'message') return 'send';
  if (action === 'search' && head.startsWith('detail')) return 'get';
  const isMany = isPlural(head) && !['contents', 'details', 'results'].includes(head);
  if (action === 'get' && isMany) return 'list';
  return verb === 'find' && !isMany ? 'get' : action;
}
