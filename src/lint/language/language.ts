import { eld } from 'eld/extrasmall';
import { memoByText } from '../../base/memo';
import { wordsIn } from './sentences';

/** The two-letter code of a text's language, or an empty string where it cannot be told. */
export const languageOf = memoByText((text): string => {
  const words = wordsIn(text);
  // The names of products and parameters would outweigh a text in another script.
  const others = words.filter((word) => !/[\p{sc=Latin}_-]/u.test(word));
  if (others.length > words.length / 2)
    return eld.detect(others.join('')).language || (/\p{sc=Han}/u.test(text) ? 'zh' : '');
  const result = eld.detect(words.join(' '));
  return result.isReliable() ? result.language : '';
});
