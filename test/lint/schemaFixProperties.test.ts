import assert from 'node:assert/strict';
import { Ajv } from 'ajv';
import { Ajv2020 } from 'ajv/dist/2020.js';
import fc from 'fast-check';
import { parse, stringify } from 'yaml';
import { fileOfText } from '../../src/files/tree';
import { replaceSpans } from '../../src/formats/text';
import { schemaWaste } from '../../src/lint/rules/schema-waste';
import { WASTES } from '../../src/lint/rules/shared/waste';
import { resolveModel } from '../../src/tokens/models';
import { check, tool } from '../support/ruleTable';

const DRAFT_7 = 'http://json-schema.org/draft-07/schema#';
const options = {
  strict: false,
  validateSchema: false,
  meta: false,
  logger: false,
  code: { optimize: false },
} as const;
const early = new Ajv({ ...options, ignoreKeywordsWithRef: true });
const current = new Ajv2020(options);

const key = fc.constantFrom('a', 'b', 'title');
const reference = fc.constantFrom('#/$defs/A', '#/$defs/B~1C', '#/$defs/D%20E').map(($ref) => ({ $ref }));
const some = (fields: Record<string, fc.Arbitrary<unknown>>, ...requiredKeys: string[]) =>
  fc.record(fields, { requiredKeys, noNullPrototype: true });
const mapOf = <T>(value: fc.Arbitrary<T>) => fc.dictionary(key, value, { maxKeys: 3, noNullPrototype: true });
const open = fc.constantFrom(true, false, {}, { type: 'string' });
const scalar = fc.oneof(
  some({ type: fc.constant('string'), minLength: fc.constant(2), title: fc.constantFrom('A', 'Title') }, 'type'),
  some({ type: fc.constant('integer'), minimum: fc.constant(1), title: fc.constant('B') }, 'type'),
  fc.constantFrom({ type: 'string', enum: ['x'] }, { type: 'string', const: 'xy' }, { title: 'A' }),
);

function schemaOf(depth: number, leaf: fc.Arbitrary<object>): fc.Arbitrary<object> {
  if (depth === 0) return leaf;
  const inner = schemaOf(depth - 1, leaf);
  const beside = fc.constantFrom({}, {}, { description: "It's #1, or not." }, { type: 'string' }, { minLength: 3 });
  const nullable = fc
    .tuple(inner, fc.boolean(), beside)
    .map(([it, isLast, rest]) => ({ anyOf: isLast ? [it, { type: 'null' }] : [{ type: 'null' }, it], ...rest }));
  return fc.oneof(
    leaf,
    { arbitrary: nullable, weight: 3 },
    some({ type: fc.constant('array'), items: inner }, 'type', 'items'),
    some({ additionalProperties: open, type: fc.constant('object'), properties: mapOf(inner) }, 'type'),
    fc.constantFrom(
      { type: 'array', prefixItems: [{ type: 'string' }] },
      { allOf: [{ additionalProperties: true }], unevaluatedProperties: false },
    ),
  );
}

const limitedReference = reference.map((it) => ({ ...it, maxLength: 1 }));
const schemas = some(
  {
    $schema: fc.constantFrom(DRAFT_7, 'https://json-schema.org/draft/2020-12/schema'),
    type: fc.constant('object'),
    properties: mapOf(schemaOf(3, fc.oneof({ arbitrary: scalar, weight: 6 }, reference, limitedReference))),
    required: fc.constant(['a']),
    $defs: some(
      {
        A: fc.oneof(scalar, fc.constantFrom({ $ref: '#/$defs/B~1C' }, { $ref: '#/$defs/F/anyOf/0' })),
        'B/C': schemaOf(1, scalar),
        'D E': scalar,
        F: fc.constant({ anyOf: [{ type: 'integer' }, { type: 'null' }] }),
      },
      ...['A', 'B/C', 'D E', 'F'],
    ),
    additionalProperties: open,
  },
  ...['type', 'properties', '$defs'],
);

const atom = fc.constantFrom(null, 'x', 'xy', 0, 2);
const inputs = fc.sample(mapOf(fc.oneof(atom, atom, fc.array(atom, { maxLength: 2 }), mapOf(atom))), {
  seed: 1,
  numRuns: 150,
});

function verdicts(schema: any) {
  const validate = (schema.$schema === DRAFT_7 ? early : current).compile(schema);
  return inputs.map((input) => validate(input));
}

const evaluate = (text: string) => new Function(`const True = true, False = false; return (${text})`)();
const script = (schema: object) =>
  JSON.stringify(schema, null, '\t')
    .replace(/"([\w$]+)":/g, '$1:')
    .replace(/\n(\t*[}\]])/g, ',\n$1');
const FORMATS: [name: string, write: (schema: object) => string, read: (text: string) => unknown][] = [
  ['tools.json', (schema) => JSON.stringify(schema), JSON.parse],
  ['tools.json', (schema) => JSON.stringify(schema, null, 2).replaceAll('\n', '\r\n'), JSON.parse],
  ['tools.yaml', (schema) => stringify(schema, { aliasDuplicateObjects: false }), parse],
  ['tools.yaml', (schema) => stringify(schema, { aliasDuplicateObjects: false, collectionStyle: 'flow' }), parse],
  ['tools.ts', script, evaluate],
  [
    'tools.py',
    (schema) => JSON.stringify(schema, null, 4).replaceAll('true', 'True').replaceAll('false', 'False'),
    evaluate,
  ],
];

/** Counts so dearly that the smallest waste is reported. */
const counter: any = {
  text: () => Infinity,
  tool: (sent: object) => JSON.stringify(sent).length * 1000,
  label: 'characters',
};

describe('a fix of schema-waste', () => {
  it('accepts and rejects the same inputs as before', function () {
    this.timeout(60_000);
    const seen = new Map<string, number>();
    const note = (what: string) => seen.set(what, (seen.get(what) ?? 0) + 1);
    fc.assert(
      fc.property(schemas, fc.constantFrom(...FORMATS), (inputSchema, [name, write, read]) => {
        const file = fileOfText(`/project/${name}`, write(inputSchema));
        const schemaSite = /json|yaml/.test(name) ? { file, keys: [] } : { file, start: 0, end: file.text.length };
        const choices = [tool('find', 'Finds.', {}, { inputSchema, schemaSite })];
        const before = verdicts(inputSchema);
        const findings = check(schemaWaste, { choices, delivery: { counter, model: resolveModel('claude-opus-4-5') } });
        for (const { message, fixes } of findings.filter((finding) => !finding.message.includes(' up to '))) {
          const { title, edits } = fixes?.[0] ?? assert.fail(`no fix for: ${message}\n${file.text}`);
          const text = replaceSpans(file.text, edits as any);
          assert.notDeepEqual(read(text), read(file.text));
          assert.deepEqual(verdicts(read(text)), before, text);
          if (before.includes(true) && before.includes(false)) [name, title.replace(/ in 1 tool.*/, '')].forEach(note);
        }
      }),
      { seed: 17, numRuns: 250 },
    );
    // Each fix and each format has met schemas that take some of the inputs and refuse others.
    for (const what of [...WASTES.flatMap(({ fix }) => fix?.title ?? []), ...FORMATS.map(([name]) => name)])
      assert.ok((seen.get(what) ?? 0) >= 10, `${what}: ${seen.get(what)}`);
  });
});
