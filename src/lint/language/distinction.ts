import { memoByObject, memoByText } from '../../base/memo';
import { asObject } from '../../base/values';
import type { Choice } from '../../report/item';
import { folded } from './cues';
import { withoutGuidance } from './guidance';
import { languageOf } from './language';
import { sentencesOf } from './sentences';

const READ_CHARACTERS = 4000;
const STEM_LENGTH = 5;

/** Words that nearly any tool could have, under this name or another, so their absence shows nothing. */
const GENERIC = new Set(
  `query search term terms keyword keywords text input output value values data content contents body message name names title
  type kind mode format options option params args arguments config context path paths file files filename dir directory folder
  url uri link limit max min count size num number page per offset cursor start end sort order direction filter filters fields
  include exclude result results parallel twice repeatedly concurrently parametro parametros parametre parametres
  timeout verbose debug force dry run key token id ids identifier ref target source item items
  description prompt question request string pattern the and for with from its their this that all any given default using use
  api mcp json http https tool skill agent user not only must always when important note
  consulta texto nombre nome nom ruta archivo limite pagina numero identificador valor datos defecto`.split(/\s+/),
);

const definitionOf = memoByObject((choice: Choice) =>
  folded(
    [
      choice.name,
      choice.group,
      choice.description.slice(0, READ_CHARACTERS),
      JSON.stringify(choice.inputSchema ?? {}),
    ].join(' '),
  ),
);

/** A parameter, lookup key or named format that the rival's definition has and the choice's lacks. */
export function distinctionOf(choice: Choice, rival: Choice): string | undefined {
  const own = definitionOf(choice);
  const isNew = (word: string): boolean => !own.includes(folded(word).replace(/s$/, '').slice(0, STEM_LENGTH));
  return [...parametersOf(choice, rival), ...termsOf(rival.description)].find((term) => {
    const telling = term.split(' ').filter((word) => word.length > 2 && !GENERIC.has(folded(word)));
    return telling.length > 0 && telling.every(isNew) && !folded(rival.group).includes(folded(term));
  });
}

function parametersOf(choice: Choice, rival: Choice): string[] {
  // Where a schema could not be read, nothing shows that a parameter is missing from it.
  if (!choice.inputSchema?.properties) return [];
  return Object.keys(asObject(rival.inputSchema?.properties))
    .filter((name) => /^[\p{L}_-]{3,40}$/u.test(name))
    .map((name) =>
      name
        .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
        .replace(/[_-]+/g, ' ')
        .trim()
        .toLowerCase(),
    );
}

/** Other words may be mere synonyms of the choice's own. */
const termsOf = memoByText((description): readonly string[] => {
  const opening = sentencesOf(withoutGuidance(description).slice(0, READ_CHARACTERS))[0] ?? '';
  if (/\b(?:not|no|never|without|except|sin|sem|sans|ohne|nicht|pas)\b|n't/i.test(opening)) return [];
  const keys = Array.from(
    opening.matchAll(/\b(?:by|por) (?:its |their |su )?(\p{L}{3,20}(?<!ing)(?: \p{L}{2,20})?)(?=[.,;]|$)/gu),
    (match) => match[1] ?? '',
  );
  const formats =
    languageOf(description) === undefined ? [] : (opening.match(/(?<=\p{Ll} )[A-Z]{3,5}(?=s?\b(?!_))/gu) ?? []);
  return [...keys, ...formats];
});
