import type { Choice } from '../../report/item';
import { isEmpty } from './empty-description';
import { ruleOfEach } from './shared/faults';
import { wordSet, wordsOf } from './shared/words';

const LONGEST = 100;
const GLUE = wordSet(
  'a an the this that it to for of with and or on in is use used el la los las un una de del para con y',
);
const FILLER = wordSet(
  'tool tools helper utility function skill agent does do handle handles process processes manage manages perform performs help helps work works ' +
    'stuff thing things data various general generic misc miscellaneous useful some operation operations task tasks action actions request requests ' +
    'herramienta utilidad hace gestiona maneja procesa ayuda cosas datos varias varios tareas operaciones',
);

export const vagueDescription = ruleOfEach({
  id: 'vague-description',
  faultOf: (choice) =>
    isVague(choice)
      ? 'has a description that adds nothing to its name. Say what it acts on and what comes back'
      : undefined,
  ofSeveral: 'have descriptions that add nothing to their names',
});

function isVague({ name, description }: Choice): boolean {
  if (description.length > LONGEST || isEmpty(description)) return false;
  const singular = (word: string): string => word.replace(/s$/, '');
  const named = new Set(wordsOf(name).map(singular));
  const words = wordsOf(description).filter((word) => !GLUE.has(word));
  const telling = words.filter((word) => !FILLER.has(word));
  // "Delete a branch" repeats its name, but an action and its object can be all that there is to say.
  return telling.length < 2 && telling.every((word) => named.has(singular(word)));
}
