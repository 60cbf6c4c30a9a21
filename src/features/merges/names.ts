import { LINKS, meaningOf } from '../../lint/families/traits';
import { wordsOf } from '../../lint/rules/shared/words';

/** The selector's value for the tool whose name the merged one keeps. */
export const GENERAL = 'general';

/** Joins words in the way that `model` does. */
export function inStyleOf(model: string, words: readonly string[]): string {
  const separator = /[_.-]/.exec(model)?.[0];
  if (separator !== undefined || !/\p{Lu}/u.test(model)) return words.join(separator ?? '_');
  const isPascal = /^\p{Lu}/u.test(model);
  return words.map((word, at) => (at > 0 || isPascal ? word.charAt(0).toUpperCase() + word.slice(1) : word)).join('');
}

/** Whether `name` has every word of `base`, or a verb of the same meaning. */
export function extendsName(name: string, base: string): boolean {
  const meanings = wordsOf(name).map(meaningOf);
  return wordsOf(base).every((word) => meanings.includes(meaningOf(word)));
}

/** The general tool's name, else the words that all the names have, else the first name. */
export function mergedName(names: readonly [string, ...string[]]): string {
  const [first] = names;
  const general = names.find((base) => names.every((name) => extendsName(name, base)));
  const shared = wordsOf(first).filter((word) => !LINKS.has(word) && names.every((name) => extendsName(name, word)));
  return general ?? (shared.length > 0 ? inStyleOf(first, shared) : first);
}

/** The word that leads up to the difference in all the names that differ, as "by" does. */
export function linkOf(names: readonly string[], base: string): string | undefined {
  const variants = names.filter((name) => name !== base).map(wordsOf);
  return variants[0]?.find((word) => LINKS.has(word) && variants.every((words) => words.includes(word)));
}

/** What an old name says beyond the merged one. */
export function selectorValue(name: string, base: string): string {
  if (name === base) return GENERAL;
  const beyond = (spelling: (word: string) => string): string => {
    const words = wordsOf(name);
    for (const word of wordsOf(base)) {
      const at = words.findIndex((it) => spelling(it) === spelling(word));
      if (at >= 0) words.splice(at, 1);
    }
    return words.filter((word, at) => at > 0 || !LINKS.has(word)).join('_');
  };
  return beyond(meaningOf) || beyond((word) => word) || name;
}

/** `wanted`, with a number after it if that is taken. */
export function freeName(wanted: string, taken: readonly string[]): string {
  let name = wanted;
  for (let copy = 2; taken.includes(name); copy++) name = `${wanted}${copy}`;
  return name;
}
