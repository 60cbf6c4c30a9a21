import { groupBy } from '../../base/collections';
import { lazy, memoByText } from '../../base/memo';
import { asObject } from '../../base/values';
import type { Choice } from '../../report/item';
import { withoutGuidance } from '../language/guidance';
import { sentencesOf } from '../language/sentences';
import { isAction, termOf, termsOf, wordsOf, wordsOfName } from './terms';
import { COMMONS, FORMS, PRODUCTS } from './thesaurus';

const READ_CHARACTERS = 700;
const LEAD_WORDS = 20;
const MOST_WORDS = 20;
/** A word on this share of a server's names is its brand. */
const BRAND_SHARE = 0.6;
/** A product that no list knows, as in "a ticket in Heron". */
const PLACE = /(?<= (?:in|on|from|en) (?:an? |the |your )?)\p{Lu}\p{Ll}+/gu;
const BY = new Set(['by', 'por', 'par', 'nach']);
const products = lazy(() => termsOf(wordsOf(PRODUCTS)));
const forms = lazy(() => termsOf(wordsOf(FORMS)));
const commons = lazy(() => termsOf(wordsOf(COMMONS)));

export type Terms = ReadonlySet<string>;

/** What the tools of one server, or the skills of one collection, have in common. */
export interface Group {
  /** For each term, the share of the members that claim it. */
  readonly shares: ReadonlyMap<string, number>;
  readonly products: Terms;
}

/** A choice's definition as terms. */
export interface Profile {
  readonly choice: Choice;
  readonly group: Group;
  readonly action?: string;
  /** The name, without its server's brand. */
  readonly name: Terms;
  /** What the name acts on. */
  readonly objects: Terms;
  readonly isPlural: boolean;
  /** The name ends in "by" something. */
  readonly isNarrowed: boolean;
  /** The objects before that. */
  readonly core: Terms;
  readonly commons: Terms;
  /** The first sentence. */
  readonly lead: Terms;
  /** How often the description has each term. */
  readonly text: ReadonlyMap<string, number>;
  readonly parameters: Terms;
  readonly products: Terms;
}

const readingOf = memoByText((description) => {
  const [first = '', ...rest] = sentencesOf(withoutGuidance(description.slice(0, READ_CHARACTERS)));
  const words = wordsOf(first);
  return {
    opening: words.slice(0, 3).map(termOf),
    lead: termsOf(words.slice(0, LEAD_WORDS)),
    places: termsOf(wordsOf(first.match(PLACE)?.join(' ') ?? '')),
    text: countsOf([...words, ...wordsOf(rest.join(' '))]),
  };
});

export function profilesOf(choices: readonly Choice[]): Profile[] {
  const groups = groupBy(choices, ({ group }) => group);
  const profiles = new Map(
    [...groups].flatMap(([name, members]) => profilesIn(name, members)).map((it) => [it.choice, it]),
  );
  return choices.flatMap((choice) => profiles.get(choice) ?? []);
}

function profilesIn(groupName: string, members: readonly Choice[]): Profile[] {
  const names = members.map(({ name }) => wordsOfName(name).slice(0, MOST_WORDS));
  const readings = members.map(({ description }) => readingOf(description));
  const shares = sharesOf(
    readings.map(({ lead }, index) => new Set([...lead, ...termsOf(names[index] ?? [])])),
    2,
  );
  const among = (terms: Terms): Terms => new Set([...terms].filter((term) => (shares.get(term) ?? 0) >= 0.25));
  const ownWords = wordsOfName(groupName);
  const group = {
    shares,
    products: new Set([...among(products()), ...[...termsOf(ownWords)].filter((term) => products().has(term))]),
  };
  const prefixes = sharesOf(names.map((words) => new Set(words.length > 1 ? words.slice(0, 1) : [])));
  const isBrand = (word: string): boolean =>
    !isAction(termOf(word)) &&
    ((members.length > 2 && (prefixes.get(word) ?? 0) >= BRAND_SHARE) ||
      (members[0]?.kind === 'tool' && ownWords.includes(word) && !commons().has(termOf(word))));
  return members.map((choice, index) => {
    const { opening, lead, text, places } = readingOf(choice.description);
    const written = names[index] ?? [];
    const words = written.every(isBrand) ? written : written.filter((word) => !isBrand(word));
    const name = termsOf(words);
    const named = [...name].filter(isAction);
    // In "run_search" or "start_crawl" the second verb is the job, if the description opens with it.
    const action =
      named.find((term) => opening.includes(term)) ??
      named.find((term) => !forms().has(term)) ??
      [...opening, ...lead].find(isAction);
    const parameters = Object.keys(asObject(choice.inputSchema?.properties)).slice(0, MOST_WORDS);
    const common = new Set(
      [...name, ...lead].filter((term) => commons().has(term)).map((term) => (term === 'url' ? 'web' : term)),
    );
    const known = [...termsOf(written), ...lead, ...(choice.kind === 'tool' ? group.products : [])].filter((term) =>
      products().has(term),
    );
    const by = words.findIndex((word) => BY.has(word));
    const objectsOf = (some: readonly string[]): Terms =>
      new Set([...termsOf(some)].filter((term) => term !== action && !forms().has(term) && !products().has(term)));
    return {
      choice,
      group,
      action,
      name,
      objects: objectsOf(words),
      isNarrowed: by >= 0,
      core: objectsOf(by < 0 ? words : words.slice(0, by)),
      commons: common,
      isPlural: words.some((word) => /[^siu]s$/.test(word)),
      lead,
      text,
      parameters: termsOf(wordsOfName(parameters.join(' '))),
      products: new Set(known.length > 0 || common.size > 0 || choice.kind !== 'tool' ? known : places),
    };
  });
}

/** `unseen` further sets keep one word among two or three from looking common. */
function sharesOf(sets: readonly Terms[], unseen = 0): Map<string, number> {
  const shares = new Map<string, number>();
  for (const set of sets)
    for (const term of set) shares.set(term, (shares.get(term) ?? 0) + 1 / (sets.length + unseen));
  return shares;
}

function countsOf(words: readonly string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const term of words.map(termOf)) counts.set(term, (counts.get(term) ?? 0) + 1);
  counts.delete('');
  return counts;
}
