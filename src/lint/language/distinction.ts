import { asObject } from '../../base/values';
import type { Choice } from '../../report/item';
import { wordsOf } from '../rules/shared/words';
import { isEnglish } from './cues';

const STEM_LENGTH = 5;
/** "Finds a customer by email or phone", but not "sorted by date". */
const LOOKUP =
  /^(?:get|find|look|search|fetch|retriev|busca|obt|consulta|(?:re)?cherche|trouve|sucht)[^.;\n]{0,80}?(?<!ed|ad[oa]s?|ée?s?|iert) (?:by|por|par|nach) ([^.;:(\n]{1,100})/u;
const NEGATION = /\b(?:not|no|never|without|except|sin|sem|não|sans|pas|ohne|nicht)\b|n['’]t/;
/** Any search may take these under another name. */
const FREE_TEXT = /^(?:q|query|search|terms?|keywords?|text|pattern|filters?|consulta|texto)$/;

const spaced = (text: string): string => wordsOf(text).join(' ');

/** A parameter that the rival says it looks things up by, and that the choice's definition never mentions. */
export function lookupKeyOf(choice: Choice, rival: Choice): string | undefined {
  const [opening, keys] = LOOKUP.exec(rival.description.trimStart().toLowerCase()) ?? [];
  // Where a schema could not be read, nothing shows that a parameter is missing from it.
  if (!opening || !keys || NEGATION.test(opening) || !choice.inputSchema?.properties) return undefined;
  if (isEnglish(choice.description) !== isEnglish(rival.description)) return undefined;
  const own = ` ${spaced([choice.name, choice.description, JSON.stringify(choice.inputSchema)].join(' '))}`;
  const isNew = (word: string): boolean => !FREE_TEXT.test(word) && !own.includes(` ${word.slice(0, STEM_LENGTH)}`);
  return Object.keys(asObject(rival.inputSchema?.properties))
    .map(spaced)
    .find((key) => key !== '' && ` ${spaced(keys)} `.includes(` ${key} `) && key.split(' ').every(isNew));
}
