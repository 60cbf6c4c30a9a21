import assert from 'node:assert/strict';
import fs from 'node:fs';
import fc from 'fast-check';
import { fileOfText } from '../../src/files/tree';
import { flatFields } from '../../src/formats/flatYaml';
import { parseYaml } from '../../src/formats/yaml';
import { Scratch, skill } from '../support/workspace';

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

describe("a report's remembered findings", () => {
  const pathOf = (index: number) => `.claude/skills/pack${index}/SKILL.md`;
  const project = () =>
    new Scratch(
      Object.fromEntries(
        Array.from({ length: 20 }, (_, index) => [
          pathOf(index),
          skill(`pack${index}`, index < 2 ? 'Packs a parcel for the post.' : `Topic${index} matter${index}.`),
        ]),
      ),
    );
  const findings = async (scratch: Scratch, command = 'report') => (await scratch.cli(command, '--json')).json.findings;
  const cacheOf = (scratch: Scratch) => {
    const folder = scratch.path('~/.cache/context-rent/findings');
    return `${folder}/${fs.readdirSync(folder)[0]}`;
  };
  const overlaps = async (scratch: Scratch) =>
    (await findings(scratch)).some(
      ({ rule, subjects }: any) => rule === 'overlap' && subjects.includes('pack0') && subjects.includes('pack1'),
    );

  it('are reused while nothing changes, and replaced when damaged', async () => {
    const scratch = project();
    const first = await findings(scratch);
    const cache = cacheOf(scratch);
    const written = fs.statSync(cache).ino;
    assert.deepEqual(await findings(scratch), first);
    assert.equal(fs.statSync(cache).ino, written);
    fs.writeFileSync(cache, fs.readFileSync(cache, 'utf8').replaceAll('"overlap"', '"other"'));
    assert.deepEqual(await findings(scratch), first);
  });

  it('follow an edit and a dismissal', async () => {
    const scratch = project();
    assert.ok(await overlaps(scratch));
    scratch.write({ 'context-rent.yaml': 'version: 1\nignore:\n  - rule: overlap\n    reason: Known.\n' });
    assert.ok(!(await overlaps(scratch)));
    fs.rmSync(scratch.path('context-rent.yaml'));
    assert.ok(await overlaps(scratch));
    scratch.write({ [pathOf(1)]: skill('pack1', 'Translates a contract into Welsh.') });
    assert.ok(!(await overlaps(scratch)));
  });
});
