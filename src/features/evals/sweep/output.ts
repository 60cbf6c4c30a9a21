import * as v from 'valibot';
import { InputError } from '../../../base/errors';
import { readInputFile } from '../../../files/disk';
import { parseJson } from '../../../formats/json';
import { validateInput } from '../../../formats/validate';
import { isLoopback } from '../../../network/proxyVariables';
import { providerId } from './promptfoo';
import { conditionsSchema, countSchema, type Sweep } from './results';

/** promptfoo's `failureReason` for an answer that an assertion refused. Any other failure is an error. */
const FAILED_ASSERTION = 1;

const rowSchema = v.object({
  success: v.boolean(),
  failureReason: v.number(),
  provider: v.object({ id: v.string() }),
  vars: v.object({ question: countSchema, length: countSchema }),
});

const outputSchema = v.object({
  config: v.object({
    metadata: v.object({ contextRent: v.object({ ...conditionsSchema.entries, questions: countSchema }) }),
    providers: v.array(
      v.union([v.string(), v.object({ config: v.optional(v.object({ apiBaseUrl: v.optional(v.string()) })) })]),
    ),
  }),
  results: v.object({ timestamp: v.string(), results: v.pipe(v.array(rowSchema), v.nonEmpty('is empty')) }),
});

/** Reads what `promptfoo eval --output FILE.json` wrote for one of our configurations. */
export function sweepOfOutput(path: string): Sweep {
  const { config, results } = validateInput(parseJson(readInputFile(path), 'json'), outputSchema);
  const { questions, ...conditions } = config.metadata.contextRent;
  const { model, lengths } = conditions;
  for (const { provider, vars } of results.results) {
    if (!(['messages', 'chat', 'responses'] as const).some((protocol) => providerId(protocol, model) === provider.id))
      throw new InputError(`${path}: answered by ${provider.id}, but the sweep was written for ${model}`);
    if (!lengths.includes(vars.length) || vars.question < 1 || vars.question > questions)
      throw new InputError(`${path}: question ${vars.question} at length ${vars.length} is not part of the sweep`);
  }
  const addresses = config.providers.map((one) => (typeof one === 'string' ? '' : (one.config?.apiBaseUrl ?? '')));
  const local = conditions.local || addresses.some((url) => URL.canParse(url) && isLoopback(new URL(url)));
  const points = lengths.map((length) => {
    const rows = results.results.filter(({ vars }) => vars.length === length);
    const total = rows.filter(({ success, failureReason }) => success || failureReason === FAILED_ASSERTION).length;
    // An interrupted or filtered run must not look complete.
    const unasked = questions - new Set(rows.map(({ vars }) => vars.question)).size;
    return {
      length,
      passed: rows.filter(({ success }) => success).length,
      total,
      errors: rows.length - total + unasked,
    };
  });
  return { ...conditions, date: results.timestamp, local, points };
}
