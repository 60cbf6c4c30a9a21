import assert from 'node:assert/strict';
import fc from 'fast-check';
import { fileOfText } from '../../src/files/tree';
import { flatFields } from '../../src/formats/flatYaml';
import { parseYaml } from '../../src/formats/yaml';

describe('the short way through flat YAML', () => {
  it('gives the values and places that the library gives', () => {
    const word = fc.constantFrom(...'a|Bc|null|True|no|é|—| |:|#|,|[|}|"|\'|-|*|&|!|%|1|\t|\u00a0|\u0085'.split('|'));
    const value = fc.tuple(fc.constantFrom('a', 'null', 'e', '1'), fc.array(word, { maxLength: 4 }));
    const line = fc
      .tuple(fc.constantFrom('name', 'a-b', 'x_1', 'true', 'constructor'), value, fc.constantFrom('\n', '\r\n'))
      .map(([key, [first, rest], end]) => `${key}: ${first}${rest.join('')}${end}`);
    const read = (text: string) => {
      const document = parseYaml(fileOfText('/a.yaml', text));
      const paths = [['name'], ['a-b'], ['name', 'inner'], [0]];
      return [document.value, paths.map((keys) => [document.keySpan(keys), document.valueSpan(keys)])];
    };
    const texts = fc.sample(fc.array(line, { minLength: 1, maxLength: 2 }), { seed: 1, numRuns: 4000 });
    const flat = texts.map((lines) => lines.join('')).filter((text) => flatFields(text, 0));
    assert.ok(flat.length > 300);
    // A comment sends the same text to the library.
    for (const text of flat) assert.deepEqual(read(text), read(`${text}# end\n`), text);
  });
});
