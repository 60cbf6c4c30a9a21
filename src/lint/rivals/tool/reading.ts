import { memoByText } from '../../../base/memo';
import { withoutGuidance } from '../../language/guidance';
import { sentencesOf } from '../../language/sentences';
import { isCommonWord, type Terms, termsOf, wordsOf } from './terms';

const MOST_CHARACTERS = 2000;
const MOST_SENTENCES = 4;
const MOST_WORDS = 40;

/** What a description says, apart from its tool and server. */
export interface Reading {
  /** The first sentence, which states the job. */
  readonly lead: Terms;
  readonly leadWords: readonly string[];
  /** The next sentences. */
  readonly rest: readonly { readonly text: string; readonly terms: Terms }[];
  readonly properNouns: readonly string[];
}

/** Everything that a description offers, lists of uses included. */
export const offersOf = memoByText((description): Terms =>
  termsOf(wordsOf(withoutGuidance(description.slice(0, MOST_CHARACTERS)))),
);

export const readingOf = memoByText((description): Reading => {
  const [first = '', ...others] = sentencesOf(withoutGuidance(description.slice(0, MOST_CHARACTERS))).slice(
    0,
    MOST_SENTENCES,
  );
  const leadWords = wordsOf(first.replace(/\([^()]*\)/g, ' ')).slice(0, MOST_WORDS);
  const capitalised = first.match(/(?<=[^A-Za-z])[A-Z][a-z]\w+|^[A-Z]\w+(?= ?[|:])/g) ?? [];
  return {
    lead: termsOf(leadWords),
    leadWords,
    rest: others.map((text) => ({ text, terms: termsOf(wordsOf(text).slice(0, MOST_WORDS)) })),
    properNouns: capitalised.map((word) => word.toLowerCase()).filter((word) => !isCommonWord(word)),
  };
});
