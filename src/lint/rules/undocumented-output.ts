import { listOf } from '../../base/wording';
import type { Choice } from '../../report/item';
import { isWhollyRead, ruleOfEach } from './shared/faults';
import { allFieldsOf, fieldsOf } from './shared/schema';
import { headOf, wordSet, wordsOf } from './shared/words';

/** Names that explain themselves, and the wrappers that SDKs add. */
const PLAIN = wordSet(
  'id name title description url uri path content text message result results items success ok error count total email data blob',
);

export const undocumentedOutput = ruleOfEach({
  id: 'undocumented-output',
  faultOf(tool) {
    const names = isWhollyRead(tool) ? unexplainedFields(tool) : [];
    return names.length > 0 ? `does not explain ${listOf(names)} in its output schema` : undefined;
  },
  ofSeveral: 'have output fields with no explanation',
});

function unexplainedFields({ outputSchema, inputSchema, description }: Choice): string[] {
  if (!outputSchema) return [];
  const said = new Set([headOf(description), ...fieldsOf(inputSchema).map(({ name }) => name)].flatMap(wordsOf));
  const bare = allFieldsOf(outputSchema).filter(
    ({ name, schema }) =>
      !['description', 'enum', 'const', 'format', '$ref', 'properties', 'items'].some((key) => schema[key]) &&
      !/[a-z](?:Name|Id|Url|Count|_name|_id|_url|_count)$/.test(name) &&
      !wordsOf(name).every((word) => PLAIN.has(word) || said.has(word)),
  );
  return [...new Set(bare.map(({ name }) => name))];
}
