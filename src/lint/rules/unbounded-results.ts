import type { Choice } from '../../report/item';
import type { Rule } from '../rule';
import { isWhollyRead, reportFaults, toolsOf } from './shared/faults';
import { allFieldsOf } from './shared/schema';
import { headOf, isKnownLanguage, wordSet, wordsOf } from './shared/words';

const LISTING = wordSet('list search listar buscar');
const OTHER_ACTION = wordSet('create add update delete remove set stop start cancel clear save rename replace get');
/** Sets that stay small however much the user has. */
const FEW = wordSet('allowed supported available types kinds roots tabs sessions languages regions contexts searches');
const BOUND =
  /limit|límite|max|page|pagina|cursor|offset|count|size|^top|^(?:n|k|num\w*|first|last|take|head|tail|after|next\w*)$/i;
const STATED_BOUND =
  /\b(?:up to|at most|top|first|last|latest|max(?:imum)?(?: of)?|hasta|máximo(?: de)?) (?:\d|three|five|ten|twenty)|pagina|truncat|capped|limited to/i;

export const unboundedResults: Rule = {
  id: 'unbounded-results',
  check: (input) =>
    reportFaults(toolsOf(input).filter(isWhollyRead), {
      rule: unboundedResults.id,
      faultOf: (tool) =>
        isUnbounded(tool) ? 'has no limit or paging, so one large result can fill the context' : undefined,
      ofSeveral: 'have no limit or paging, so one large result can fill the context',
    }),
};

function isUnbounded({ name, description, inputSchema }: Choice): boolean {
  const words = wordsOf(name);
  if (!words.some((word) => LISTING.has(word))) return false;
  if (words.some((word) => OTHER_ACTION.has(word) || FEW.has(word) || word.startsWith('detail'))) return false;
  // Without a schema the parameters are unknown, and in another language so is a stated limit.
  if (!inputSchema?.properties || !isKnownLanguage(description)) return false;
  return !allFieldsOf(inputSchema).some((field) => BOUND.test(field.name)) && !STATED_BOUND.test(headOf(description));
}
