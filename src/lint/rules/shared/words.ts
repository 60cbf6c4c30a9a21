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
