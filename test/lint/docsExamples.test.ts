import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { parse } from 'yaml';
import { lint, RULES } from '../../src/lint';
import { analyse } from '../support/analyse';
import { ROOT } from '../support/workspace';

const manual = fs.readFileSync(path.join(ROOT, 'docs/rules.md'), 'utf8').replaceAll('\r\n', '\n');
const examples = manual.split(/^### /m).flatMap((section) =>
  [...section.matchAll(/^# (Wrong|Right)\n([^]*?)(?=^# |^```)/gm)].map(([, verdict, yaml]) => ({
    rule: section.split('\n')[0]!,
    verdict: verdict!,
    yaml: yaml!,
  })),
);

/** Writes out what an example abridges with "and so on for N characters" or "and N more tools". */
function toolsOf(yaml: string) {
  return yaml.split(/^(?=- )/m).flatMap((entry) => {
    const [tool] = parse(entry);
    const figure = (pattern: RegExp) => Number(pattern.exec(entry)?.[1]?.replace(',', '') ?? 0);
    const description = tool.description.padEnd(figure(/# and so on for ([\d,]+) characters/), ` ${tool.description}`);
    const more = Array.from({ length: figure(/# and (\d+) more tools/) }, (_, index) => `${tool.name}_${index}`);
    return [tool.name, ...more].map((name) => ({ ...tool, name, description }));
  });
}

describe('the examples in docs/rules.md', () => {
  it('are a wrong and a right one for every rule, all in the form that runs', () => {
    assert.deepEqual(
      examples.map(({ rule, verdict }) => `${rule} ${verdict}`).sort(),
      RULES.flatMap(({ id }) => [`${id} Wrong`, `${id} Right`]).sort(),
    );
    assert.equal(manual.match(/^\W*(?:Wrong|Right)\b/gm)?.length, examples.length);
  });

  for (const { rule, verdict, yaml } of examples) {
    it(`${verdict === 'Wrong' ? 'flags the wrong' : 'passes the right'} one for ${rule}`, async () => {
      const tools = toolsOf(yaml);
      const { analysis } = await analyse({
        'context-rent.yaml': 'agents:\n  shop: { model: claude-opus-4-5, tools: tools.json }\n',
        'tools.json': tools,
      });
      const input = { ...analysis.lintInput(), abilities: ['read files'] };
      assert.equal(input.choices.length, tools.length);
      const rules = lint(input).map((finding) => finding.rule as string);
      assert.deepEqual([rules.includes(rule), rules.includes('not-checked')], [verdict === 'Wrong', false]);
    });
  }
});
