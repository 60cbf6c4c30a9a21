import assert from 'node:assert/strict';
import fc from 'fast-check';
import * as v from 'valibot';
import { decodeFile, fileOfText } from '../../src/files/tree';
import { describeProblem, locateKey } from '../../src/formats/document';
import { parseData } from '../../src/formats/data';
import { parseFrontMatter } from '../../src/formats/frontMatter';
import { parseJson } from '../../src/formats/json';
import { trailingCommaRemovals } from '../../src/formats/jsonEdits';
import { withoutKeywords } from '../../src/formats/jsonSchema';
import { proseOf } from '../../src/formats/links';
import { sectionsOf } from '../../src/formats/markdown';
import { piecesOf } from '../../src/formats/outline';
import { difference, replaceSpans, type Span } from '../../src/formats/text';
import { readToolList } from '../../src/formats/toolDefinitions';
import { validateInput } from '../../src/formats/validate';

const SEEDED = { seed: 7, numRuns: 300 };
const parse = (name: string, text: string) => parseData(fileOfText(name, text));
const cut = (text: string, span?: Span) => span && text.slice(span.start, span.end);
const markdown = (text: string) => fileOfText('a.md', text);

describe('data readers', () => {
  for (const [name, text, key] of [
    ['a.json', '// é😀\r\n{"servers": {\r\n  "shop": [1, 22],\r\n}}', '"shop"'],
    ['a.yaml', '# é😀\r\nservers:\r\n  shop: [1, 22]\r\n', 'shop'],
    ['a.toml', '# é😀\r\n[servers]\r\n  shop = [1, 22]\r\n', 'shop'],
  ] as const) {
    it(`gives the value and ranges of ${name}`, () => {
      const document = parse(name, text);
      assert.deepEqual(document.value, { servers: { shop: [1, 22] } });
      assert.equal(cut(text, document.keySpan(['servers', 'shop'])), key);
      assert.equal(cut(text, document.valueSpan(['servers', 'shop'])), '[1, 22]');
      const { line, column } = locateKey(document, ['servers', 'shop', 'missing']);
      assert.deepEqual([line, column], [3, 3]);
    });

    it(`never throws on a damaged ${name}`, () => {
      const damage = fc.string({ unit: fc.constantFrom(...'{}[]"\':,#&*!|>-=.\\\n\t a1\0'), maxLength: 8 });
      const property = fc.property(fc.nat(text.length), fc.nat(6), damage, (at, removed, added) => {
        const damaged = text.slice(0, at) + added + text.slice(at + removed);
        const document = parse(name, damaged);
        if (document.problem) assert.match(describeProblem(document.file, document.problem), /^a\.\w+:\d+: it/);
        assert.ok(locateKey(document, ['servers', 'shop']).line <= damaged.split('\n').length);
      });
      fc.assert(property, SEEDED);
    });
  }

  for (const depth of [150, 900, 50_000]) {
    const nest = '['.repeat(depth) + ']'.repeat(depth);
    for (const [name, text] of Object.entries({
      'a.json': nest,
      'a.jsonc': `// c\n${nest}`,
      'a.yaml': nest,
      'a.toml': `a = ${nest}`,
    })) {
      it(`refuses ${name} nested ${depth} deep`, () => {
        assert.match(parse(name, text).problem!.message, /nested|too complex/);
      });
    }
  }

  it('refuses JSON whose nesting hides behind the wrong closing brackets', () => {
    assert.ok(parse('a.json', '[},'.repeat(50_000)).problem);
  });

  it('refuses an alias bomb and an alias that holds itself', () => {
    const levels = Array.from({ length: 12 }, (_, n) => `l${n + 1}: &l${n + 1} [${Array(9).fill(`*l${n}`)}]`);
    assert.match(parse('a.yaml', ['l0: &l0 [x]', ...levels].join('\n')).problem!.message, /alias/i);
    assert.match(parse('a.yaml', 'a: &a [*a, *a]').problem!.message, /nested|alias/);
  });

  it('keeps __proto__ as an ordinary key', () => {
    parse('a.toml', '[__proto__]\npolluted = 1');
    parse('a.toml', 'constructor.prototype.polluted = 1');
    parse('a.yaml', '__proto__: {polluted: 1}');
    assert.deepEqual(Object.keys(parse('a.json', '{"__proto__": {"polluted": 1},}').value!), ['__proto__']);
    assert.ok(!('polluted' in {}));
  });

  it('tells the JSON dialects apart', () => {
    const problem = (text: string, dialect: 'json' | 'json-with-comments') =>
      parseJson(fileOfText('a', text), dialect).problem?.message;
    assert.match(problem('{} // c', 'json')!, /comment/);
    assert.equal(problem('{} // c', 'json-with-comments'), undefined);
    assert.match(problem('[1,]', 'json-with-comments')!, /trailing comma/);
    assert.match(parseJson(decodeFile('a', Buffer.from('\ufeff{}', 'utf16le')), 'jsonc').problem!.message, /UTF-16/);
  });

  it('points at the last of two equal JSON keys', () => {
    const text = '{"a": 1, "a": 2}';
    assert.equal(cut(text, parse('a.json', text).valueSpan(['a'])), '2');
  });

  it('removes trailing commas, and no others', () => {
    assert.deepEqual(
      trailingCommaRemovals('{"a": [",]", 1, /* c */ ],}').map(({ start }) => start),
      [14, 25],
    );
  });

  it('names the file, line and key that fail a schema', () => {
    const schema = v.strictObject({ version: v.literal(1) });
    assert.throws(
      () => validateInput(parse('a.yaml', 'version: 1\nclinet: x'), schema),
      /a\.yaml:2: "clinet" is not a known key/,
    );
    assert.throws(() => validateInput(parse('a.yaml', '{}'), schema), /"version" is missing/);
  });
});

describe('front matter', () => {
  it('gives fields, ranges and the body', () => {
    const text = '---\r\nname: café\r\n---\r\nBody';
    const front = parseFrontMatter(markdown(text));
    assert.deepEqual(front.strict, { name: 'café' });
    assert.equal(cut(text, front.valueSpan('name')), 'café');
    assert.equal(text.slice(front.bodyStart), 'Body');
  });

  for (const end of ['\n', '\r\n']) {
    it(`repairs an unquoted colon with ${JSON.stringify(end)} line ends`, () => {
      const text = ['---', 'description: Use when: asked', '---', ''].join(end);
      const front = parseFrontMatter(markdown(text));
      assert.ok(front.problem);
      assert.deepEqual([front.strict, front.repaired], [{}, { description: 'Use when: asked' }]);
      assert.equal(cut(text, front.valueSpan('description')), 'Use when: asked');
    });
  }

  it('is absent without a closing fence', () => {
    assert.equal(parseFrontMatter(markdown('---\nname: a\n')).block, undefined);
  });
});

describe('Markdown', () => {
  it('ends a section at the next heading of its level or above', () => {
    const text = '---\n# yaml comment\n---\n# A\n## B\n```\n# code\n```\nC\n-\ntext\n# D';
    assert.deepEqual(
      sectionsOf(markdown(text)).map((section) => cut(text, section)),
      ['# A\n## B\n```\n# code\n```\nC\n-\ntext\n', '## B\n```\n# code\n```\n', 'C\n-\ntext\n', '# D'],
    );
  });

  it('finds each heading on its own line among any blocks', () => {
    const others = [
      'text\nmore',
      '- a\n\t- b',
      '> quote\nlazy',
      '> - a\nlazy\n> b',
      '```\n# H\n```',
      '[x]: /url',
      'text\n    indented',
      '<!--\n# H\n-->',
      '\t# H',
      '1. a\n\n   b',
      '***',
      ' ',
    ];
    const blocks = fc.array(fc.oneof(fc.constant('# H'), fc.constantFrom(...others)), { maxLength: 10 });
    const property = fc.property(
      blocks,
      fc.constantFrom('\n', '\r\n'),
      fc.constantFrom('\n', '\n\n'),
      (parts, end, gap) => {
        const written = parts.map((part) => (part + gap).replaceAll('\n', end));
        const starts = parts.flatMap((part, index) =>
          part === '# H' ? [written.slice(0, index).join('').length] : [],
        );
        assert.deepEqual(
          sectionsOf(markdown(written.join(''))).map(({ start }) => start),
          starts,
        );
      },
    );
    fc.assert(property, { ...SEEDED, numRuns: 1000 });
  });

  it('survives very deep quotes', () => {
    const odd = '# Setup\n\n<pre>\n# install\n</pre>\n\nTo ship\nit\n===\n\nTwo\nlines\n---\n';
    assert.deepEqual(
      sectionsOf(markdown(odd)).map(({ start }) => odd.slice(start, start + 7)),
      ['# Setup', 'To ship'],
    );
    assert.deepEqual(sectionsOf(markdown(`${'>'.repeat(50_000)} x`)), []);
  });

  it('blanks code and keeps offsets', () => {
    const text = 'a `@b` c\r\n```\n@d\n```\n@e\n\n    @f\n\n<x>\n    @g\n</x>';
    assert.equal(proseOf(markdown(text)), 'a      c\r\n   \n  \n   \n@e\n\n      \n\n<x>\n    @g\n</x>');
  });

  it('reads Markdown between tags, however it is indented', () => {
    const text =
      '<rules>\n## A\n<list>\n    - one\n    - two\n</list>\n```\n# x\n\n# y\n```\n</rules>\n| a |\n|--|\n| b |';
    assert.deepEqual(
      piecesOf(markdown(text)).map(({ kind, parent }) => `${parent?.kind ?? ''}>${kind}`),
      ['>tag', 'tag>heading', 'heading>tag', 'tag>item', 'tag>item', 'heading>code', '>table', 'table>row'],
    );
  });
});

describe('text', () => {
  it('finds a difference that restores the text and splits no line end or character', () => {
    const text = fc.string({ unit: fc.constantFrom('a', '\r\n', '\n', '😀', '😁'), maxLength: 6 });
    const property = fc.property(text, text, (before, after) => {
      const change = difference(before, after);
      assert.equal(replaceSpans(before, [change]), after);
      for (const offset of [change.start, change.end]) assert.doesNotMatch(before.slice(0, offset), /[\r\ud83d]$/);
    });
    fc.assert(property, SEEDED);
  });
});

describe('tool definitions', () => {
  const schema = { type: 'object' };

  it('reads the shapes of MCP, Anthropic and OpenAI, and skips a nameless entry', () => {
    const tools = [
      { name: 'a', inputSchema: schema },
      { name: 'b', input_schema: schema },
      { function: { name: 'c', parameters: schema } },
      7,
    ];
    const list = readToolList({ result: { tools } });
    assert.ok('tools' in list);
    assert.deepEqual(
      list.tools.map(({ definition }) => definition.inputSchema),
      [schema, schema, schema],
    );
    assert.deepEqual(list.tools[2]!.keys, ['result', 'tools', 2, 'function']);
    assert.deepEqual(list.skipped, ['entry 4 has no name']);
  });

  it('does not take a property name for a keyword', () => {
    const written = { title: 'x', properties: { title: { title: 'y', type: 'string' } } };
    assert.deepEqual(withoutKeywords(written, ['title']), { properties: { title: { type: 'string' } } });
  });
});
