import type { Choice } from '../../report/item';
import { isEnglish, isSpanish } from './cues';
import { languageOf } from './language';
import { referenceTo } from './names';
import { wordsIn } from './sentences';

/** `%c` is the case and `%n` the other's name. Each is one clause, so no part of it counts while it has a blank. */
type Wording = readonly [redirect: string, exclusion: string, lookup?: string];

const ENGLISH: Wording = ['For %c, use %n instead.', 'Do not use for %c.', 'To look up by %c, use %n instead.'];
const WORDLESS: Wording = ['%c → %n.', '%c.'];
const WORDINGS: Readonly<Record<string, Wording>> = {
  en: ENGLISH,
  es: ['Para %c, usa %n en su lugar.', 'No usar para %c.', 'Para buscar por %c, usa %n en su lugar.'],
  pt: ['Para %c, use %n em vez disso.', 'Não use para %c.', 'Para buscar por %c, use %n em vez disso.'],
  fr: ['Pour %c, utilisez plutôt %n.', 'Ne pas utiliser pour %c.', 'Pour chercher par %c, utilisez plutôt %n.'],
  de: ['Für %c stattdessen %n verwenden.', 'Nicht für %c verwenden.', 'Zur Suche nach %c stattdessen %n verwenden.'],
  zh: ['对于%c，请改用 %n。', '不要用于%c。'],
  ja: ['%cには、代わりに %n を使用してください。', '%cには使用しないでください。'],
  ko: ['%c에는 대신 %n을(를) 사용하세요.', '%c에는 사용하지 마세요.'],
};
const FEWEST_TELLING_WORDS = 5;

/** In the description's language, or in its siblings' where it is too short to tell. */
export function wordingOf({ description }: Choice, siblings: () => readonly Choice[]): Wording {
  const all = (): string => [description, ...siblings().map((it) => it.description)].join(' ');
  const text = wordsIn(description).length < FEWEST_TELLING_WORDS ? all() : description;
  // Plain English is told without loading the library.
  if (isEnglish(text)) return ENGLISH;
  const isAscii = !/(?!\p{ASCII})\p{L}/u.test(description);
  if (isAscii && !isSpanish(text) && isEnglish(all())) return ENGLISH;
  return WORDINGS[languageOf(text)] ?? (isAscii ? ENGLISH : WORDLESS);
}

export function filled(template: string, cases: string, name = ''): string {
  return template.replace(/%[cn]/g, (slot) => (slot === '%c' ? cases : name));
}

/** A server's own descriptions go to every client, so they leave out one client's prefix. */
export function nameIn(choice: Choice, other: Choice): string {
  return referenceTo(other.group === choice.group ? { ...other, sentName: other.name } : other, choice);
}

/** A line for an instruction file. */
export function routingLine(preferred: Choice, other: Choice): string {
  return `Prefer ${referenceTo(preferred, other)} to ${referenceTo(other, preferred)}.`;
}
