/** Gives the two-letter code of a text's language, or an empty string where it cannot tell. */
export type LanguageOf = (text: string) => string;

const SAMPLE_CHARACTERS = 600;

/** A letter of another script counts as a word, since some have no spaces. */
export function wordsIn(text: string): string[] {
  return text.slice(0, SAMPLE_CHARACTERS).match(/[\p{sc=Latin}_-]+|\p{L}/gu) ?? [];
}

/** The library is large, so only what writes words for the user loads it. No rule does. */
export async function loadLanguages(): Promise<LanguageOf> {
  const { eld } = await import('eld/extrasmall');
  return (text) => {
    const words = wordsIn(text);
    // The names of products and parameters would outweigh a text in another script.
    const others = words.filter((word) => !/[\p{sc=Latin}_-]/u.test(word));
    if (others.length > words.length / 2)
      return eld.detect(others.join('')).language || (/\p{sc=Han}/u.test(text) ? 'zh' : '');
    const result = eld.detect(words.join(' '));
    return result.isReliable() ? result.language : '';
  };
}
