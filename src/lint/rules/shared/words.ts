const MOST_READ = 6000;

/** The start of a description, which bounds the work on a huge one. */
export function headOf(description: string): string {
  return description.slice(0, MOST_READ).trim();
}

/** The lower-case words of a name or a short text, in any naming style. */
export function wordsOf(text: string): string[] {
  const spaced = text.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2');
  return spaced.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
}

export function wordSet(words: string): ReadonlySet<string> {
  return new Set(words.split(' '));
}

const ENGLISH =
  /\b(?:the|and|with|from|of|to|that|this|by|its|your|gets?|lists?|search(?:es)?|returns?|creates?|updates?|deletes?|an? [a-z]+ (?:in|on|for))\b/i;
const SPANISH = /\b(?:los|las|del|una|el)\b[^.]{0,80}\b(?:y|con|para|el|los|las|del)\b/i;

/** Whether the wording is in a language whose phrases the linter knows. */
export function isKnownLanguage(description: string): boolean {
  const text = description.slice(0, 600);
  return !/[^\P{L}\p{Script=Latin}]|[ãõçàèêäößłż]/u.test(text) && (ENGLISH.test(text) || SPANISH.test(text));
}
