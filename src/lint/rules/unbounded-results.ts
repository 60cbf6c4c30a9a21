import type { Choice } from '../../report/item';
import { isWhollyRead, ruleOfEach } from './shared/faults';
import { allFieldsOf, fieldsOf } from './shared/schema';
import { headOf } from './shared/words';

/** A parameter that any number of things can match. */
const SELECTOR = /^(?:q|query|search(?:_?(?:term|query|text))?|keywords?|pattern|glob|regex|consulta)$/i;
const BOUND =
  /limit|límite|max|page|pagina|cursor|offset|count|(?<!batch_?|chunk_?)size|^top|^(?:n|k|num\w*|first|last|take|head|tail|after|next\w*)$/i;
const STATED_BOUND =
  /\b(?:up to|at most|top|first|last|latest|max(?:imum)?(?: of)?|hasta|máximo(?: de)?) (?:\d|three|five|ten|twenty)|pagina|truncat|capped|limited to/i;

export const unboundedResults = ruleOfEach({
  id: 'unbounded-results',
  faultOf: (tool) =>
    isWhollyRead(tool) && isUnbounded(tool)
      ? 'has no limit or paging, so one large result can fill the context'
      : undefined,
  ofSeveral: 'have no limit or paging, so one large result can fill the context',
});

function isUnbounded({ description, inputSchema, outputSchema }: Choice): boolean {
  const results = fieldsOf(outputSchema).map(({ schema }) => schema);
  const isList = results.length > 0 && results.every(({ type, maxItems }) => type === 'array' && !maxItems);
  if (!isList && !fieldsOf(inputSchema).some(({ name }) => SELECTOR.test(name))) return false;
  return !allFieldsOf(inputSchema).some(({ name }) => BOUND.test(name)) && !STATED_BOUND.test(headOf(description));
}
