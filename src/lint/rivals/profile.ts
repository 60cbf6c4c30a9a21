import { groupBy, unique } from '../../base/collections';
import { lazy, memoByText } from '../../base/memo';
import { asObject } from '../../base/values';
import type { Choice } from '../../report/item';
import { withoutGuidance } from '../language/guidance';
import { firstSentenceOf } from '../language/sentences';
import { isAction, termOf, termsOf, wordsOf, wordsOfName } from './terms';
import { COMMONS, FORMS, PRODUCTS } from './thesaurus';

const READ_CHARACTERS = 700;
const MOST_WORDS = 20;
/** A word that opens this share of a server's names is its brand. */
const BRAND_SHARE = 0.6;
/** A term that this share of a server's tools open with is what the server is about. */
const TOPIC_SHARE = 0.25;
/** A product that no list knows, as in "a ticket in Heron". */
const PLACE = /(?<= (?:in|on|from|en) (?:an? |the |your )?)\p{Lu}\p{Ll}+/gu;
const BY = new Set(['by', 'por', 'par', 'nach']);
const products = lazy(() => termsOf(wordsOf(PRODUCTS)));
const forms = lazy(() => termsOf(wordsOf(FORMS)));
const commons = lazy(() => termsOf(wordsOf(COMMONS)));

export type Terms = ReadonlySet<string>;

/** A choice's definition as terms. */
export interface Profile {
  readonly choice: Choice;
  /** What its server is about. */
  readonly topics: Terms;
  /** Every term of its server's names and first sentences. */
  readonly vocabulary: Terms;
  readonly action?: string;
  /** The name, without its server's brand. */
  readonly name: Terms;
  /** The actions in that name. */
  readonly verbs: readonly string[];
  /** What the name acts on, up to any "by". */
  readonly objects: Terms;
  /** The words after that "by". */
  readonly key: string;
  readonly isPlural: boolean;
  readonly commons: Terms;
  /** The part of the description that is compared. */
  readonly read: string;
  /** The first sentence. */
  readonly lead: Terms;
  readonly text: Terms;
  readonly parameters: Terms;
  readonly products: Terms;
}

const readingOf = memoByText((description) => {
  const read = withoutGuidance(description.slice(0, READ_CHARACTERS));
  const first = firstSentenceOf(read);
  const words = wordsOf(first).slice(0, MOST_WORDS);
  return {
    read,
    opening: words.slice(0, 3).map(termOf),
    lead: termsOf(words),
    places: termsOf(wordsOf(first.match(PLACE)?.join(' ') ?? '')),
    text: termsOf(wordsOf(read)),
  };
});

export function profilesOf(choices: readonly Choice[]): Profile[] {
  const profiles = [...groupBy(choices, ({ group }) => group)].flatMap(([name, members]) => profilesIn(name, members));
  const byChoice = new Map(profiles.map((profile) => [profile.choice, profile]));
  return choices.map((choice) => byChoice.get(choice) as Profile);
}

function profilesIn(group: string, members: readonly Choice[]): Profile[] {
  const isServer = members[0]?.kind === 'tool';
  const readings = members.map((choice) => {
    const written = wordsOfName(choice.name).slice(0, MOST_WORDS);
    const reading = readingOf(choice.description);
    return { choice, written, claims: unique([...termsOf(written), ...reading.lead]), reading };
  });
  const ownWords = isServer ? wordsOfName(group) : [];
  const claims = isServer ? readings.flatMap(({ claims }) => claims.filter((term) => !isAction(term))) : [];
  const topics = new Set(frequent(claims, Math.max(2, members.length * TOPIC_SHARE)));
  const vocabulary = new Set([...claims, ...termsOf(ownWords)]);
  const ownProducts = [...topics, ...termsOf(ownWords)].filter((term) => products().has(term));
  const prefixes = readings.flatMap(({ written }) => (written.length > 1 ? written.slice(0, 1) : []));
  const brands = [
    ...(members.length > 2 ? frequent(prefixes, members.length * BRAND_SHARE) : []),
    ...ownWords.filter((word) => !commons().has(termOf(word))),
  ].filter((word) => !isAction(termOf(word)));
  return readings.map(({ choice, written, claims, reading }) => {
    const { read, opening, lead, text, places } = reading;
    const unbranded = written.filter((word) => !brands.includes(word));
    const words = unbranded.length > 0 ? unbranded : written;
    const name = termsOf(words);
    const verbs = [...name].filter(isAction);
    // In "run_search" or "start_crawl" the second verb is the job, if the description opens with it.
    const action =
      opening.find((term) => verbs.includes(term)) ??
      verbs.find((term) => !forms().has(term)) ??
      [...lead].find(isAction);
    const parameters = Object.keys(asObject(choice.inputSchema?.properties)).slice(0, MOST_WORDS);
    const common = claims.filter((term) => commons().has(term)).map((term) => (term === 'url' ? 'web' : term));
    const known = [...ownProducts, ...claims.filter((term) => products().has(term))];
    const by = words.findIndex((word) => BY.has(word));
    const core = (by < 0 ? words : words.slice(0, by)).filter((word) => !isServer || !products().has(termOf(word)));
    const verb = core.slice(0, -1).findIndex((word) => isServer && termOf(word) === action);
    return {
      choice,
      topics,
      vocabulary,
      action,
      name,
      verbs,
      objects: new Set([...termsOf(core)].filter((term) => term !== action && !forms().has(term))),
      key: by < 0 ? '' : words.slice(by).join(' '),
      isPlural: core.slice(verb + 1).some((word) => /[^siu]s$/.test(word)), // "notes_get_note" gets one.
      commons: new Set(common),
      read,
      lead,
      text,
      parameters: termsOf(wordsOfName(parameters.join(' '))),
      products: known.length > 0 || common.length > 0 || !isServer ? new Set(known) : places,
    };
  });
}

function frequent(words: readonly string[], least: number): string[] {
  return [...groupBy(words, (word) => word)].flatMap(([word, { length }]) => (length >= least ? word : []));
}
