import * as v from 'valibot';
import { readInputFile } from '../../../files/disk';
import { validateInput } from '../../../formats/validate';
import { parseYaml } from '../../../formats/yaml';

const textSchema = v.pipe(v.string(), v.trim(), v.nonEmpty('is empty'));
const answerSchema = v.union([textSchema, v.pipe(v.number(), v.transform(String))]);

const questionSchema = v.pipe(
  v.strictObject({
    question: textSchema,
    expected: v.optional(
      v.pipe(
        v.union([answerSchema, v.array(answerSchema)], 'must be text or a list of texts'),
        v.transform((answers) => [answers].flat()),
      ),
      [],
    ),
    assert: v.optional(v.array(v.looseObject({ type: v.string() })), []),
  }),
  // promptfoo passes a test that has no assertion.
  v.check(({ expected, assert }) => expected.length + assert.length > 0, 'needs "expected" or "assert"'),
);

const taskSchema = v.strictObject({
  version: v.literal(1),
  questions: v.pipe(v.array(questionSchema), v.nonEmpty('is empty')),
});

export type Question = v.InferOutput<typeof questionSchema>;

export function readTask(path: string): Question[] {
  return validateInput(parseYaml(readInputFile(path)), taskSchema).questions;
}
