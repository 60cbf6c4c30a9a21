import assert from 'node:assert/strict';
import fc from 'fast-check';
import { fileOfText } from '../../src/files/tree';
import { parseFlatYaml } from '../../src/formats/flatYaml';
import { parseYamlPart } from '../../src/formats/yaml';

const SIGNS = [...' :#"\'\\/-[]{},&*!|>%@`?~=.\t\r\0\x7f\x85\u00a0\u2028\ufeffé😀', '\\n', '\\u00e9', '\\x41', '  '];
const word = fc.constantFrom('Use', 'it', 'e5', 'true', 'NULL', 'No', '1');
const text = fc.array(fc.oneof(word, fc.constantFrom(...SIGNS)), { maxLength: 5 }).map((parts) => parts.join(''));
const value = fc.oneof(
  text,
  text.map((it) => `a${it}`),
  text.map((it) => `"${it}"`),
  text.map((it) => JSON.stringify(it)),
);
const key = fc.constantFrom('name', 'description', 'allowed-tools', 'constructor', 'Null', 'a_1', ' name', '');
const line = fc.tuple(key, fc.constantFrom(': ', ': ', ':  ', ':'), value, fc.constantFrom('\n', '\r\n'));

describe('flat YAML', () => {
  it('is read just as the library reads it, or is left to the library', () => {
    let taken = 0;
    const agrees = fc.property(fc.array(line, { minLength: 1, maxLength: 2 }), (lines) => {
      const file = fileOfText('a.md', lines.flat().join(''));
      const flat = parseFlatYaml(file, file.text, 4);
      if (!flat) return;
      taken++;
      const library = parseYamlPart(file, file.text, 4);
      assert.deepEqual(flat.value, library.value);
      for (const [name] of lines) {
        assert.deepEqual(flat.keySpan([name]), library.keySpan([name]));
        assert.deepEqual(flat.valueSpan([name]), library.valueSpan([name]));
      }
    });
    fc.assert(agrees, { seed: 27, numRuns: 20_000 });
    assert.ok(taken > 1_000);
  });
});
