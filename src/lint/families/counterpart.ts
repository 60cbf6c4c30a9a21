import { asObject } from '../../base/values';
import { wordSet, wordsOf } from '../rules/shared/words';
import { LINKS, type Traits } from './traits';

const SYNONYMS = [
  'query q question term keyword keywords search consulta pregunta termino busqueda pergunta termo requete recherche anfrage suchbegriff frage',
  'text content body texto contenido cuerpo conteudo texte contenu inhalt',
].map(wordSet);

/** Whether it is named after the parameter that it looks things up by, as `find_by_author(author)` is. */
export function isKeyedBy({ words }: Traits, parameter: string): boolean {
  const link = words.findIndex((word) => LINKS.has(word));
  return link > 0 && wordsOf(parameter).some((word) => words.slice(link + 1).includes(word));
}

/** The one required parameter that two tools have under different names: first the anchor's name, then the other's. */
export function counterpartOf(anchor: Traits, other: Traits): readonly [string, string] | undefined {
  const onlyOf = (a: Traits, b: Traits): string[] => a.required.filter((name) => !Object.hasOwn(b.parameters, name));
  const [[ours, ...moreOurs], [theirs, ...moreTheirs]] = [onlyOf(anchor, other), onlyOf(other, anchor)];
  if (ours === undefined || theirs === undefined || moreOurs.length + moreTheirs.length > 0) return undefined;
  if (asObject(anchor.parameters[ours]).type !== asObject(other.parameters[theirs]).type) return undefined;
  const [a, b] = [wordsOf(ours).join(' '), wordsOf(theirs).join(' ')];
  const isQuery = (name: string): boolean => SYNONYMS.some((words) => words.has(name));
  const isSame =
    a === b || a.endsWith(` ${b}`) || b.endsWith(` ${a}`) || SYNONYMS.some((words) => words.has(a) && words.has(b));
  return isSame || (isKeyedBy(other, theirs) && (isKeyedBy(anchor, ours) || isQuery(a))) ? [ours, theirs] : undefined;
}
