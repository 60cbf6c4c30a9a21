import assert from 'node:assert/strict';
import fc from 'fast-check';
import { asArray, isObject, valueAt } from '../../src/base/values';
import { decodeFile, fileOfText, type FileTree } from '../../src/files/tree';
import { parseData } from '../../src/formats/data';
import { resolveEdits, type Edit } from '../../src/formats/edits';
import { parseFrontMatter } from '../../src/formats/frontMatter';

const SEEDED = { seed: 7, numRuns: 200 };

function edited(text: string | Buffer, ...edits: Edit[]): string {
  const tree: FileTree = {
    kind: () => 'file',
    list: () => [],
    realPath: (path) => path,
    read: (path) => decodeFile(path, Buffer.from(text)),
  };
  return resolveEdits(tree, edits)[0]?.after ?? String(text);
}

function valueOf(path: string, text: string): unknown {
  const { value, problem } = parseData(fileOfText(path, text));
  assert.equal(problem, undefined, text);
  return value;
}

function withValue(root: unknown, [key, ...rest]: string[], value: unknown): unknown {
  return key === undefined
    ? value
    : { ...(isObject(root) && root), [key]: withValue(valueAt(root, [key]), rest, value) };
}

const plain = (value: unknown) => JSON.parse(JSON.stringify(value));
const awkward = fc.constantFrom(
  'true',
  '1',
  '',
  'a: b',
  'a #b',
  'x\ny',
  'A line that is long enough to be folded,\n\nand a second one.\n',
  '- a',
  '*',
  'é😀',
  '"\'\\',
  '\u007f',
  '$&',
);
const scalar = fc.oneof(awkward, fc.string(), fc.integer(), fc.boolean());
const values = fc
  .oneof(scalar, fc.array(scalar, { maxLength: 2 }), fc.dictionary(fc.constantFrom('k', 'x y'), scalar))
  .map(plain);
const keyPaths = fc.array(fc.constantFrom('a', 'b', 'list', 'new.key'), { minLength: 1, maxLength: 3 });

const LAYOUTS = {
  'a.json': [
    '',
    '// keep',
    '{}',
    '{ // keep\n}\n',
    '{"a":{"b":1},"list":[]}',
    '{\n\t"a": {\n\t\t"list": [\n\t\t\t1, // keep\n\t\t],\n\t},\n\t"b": true // keep\n}\n',
    '{\n  "list": [1 /* keep, */ ],\n  "b": 1 /* keep */ ,\n}',
    '{\n  "b": 1 /* keep */ /* over\n two lines */\n}',
  ],
  'a.yaml': [
    '',
    '# keep',
    '---\n# keep\n',
    '{}\n',
    'a:\nb: # keep\nlist: []\n',
    '# keep\na:\n    b: 1   # keep\n    list:\n    - 1\n\n# keep\nlist:\n  - x: 1\n    y: 2 # keep\n',
    'a: {b: 1, list: [1, ], a} # keep\nb: |\n  text\n\n  more\nlist: [{x: 1}]',
    'a:\n  b:\n  # keep\nb: >-\n  folded\n# keep\n',
    'a: # keep\n  a: 1\nlist: # keep\n  - 1\n',
    'other: &shared\n  b: 1\na: *shared\nb: !!str 1\n',
    'a: &a # keep\n  b: &b 1 # keep\n  list: &l [1]\nb: *a # keep\nlist: *l\nother: [*b, *a]\n',
    'a: &a {a: &n {b: 1}, list: [1]}\nb: # keep\n  <<: *a # keep\n  b: *n\nother: {<<: [*n, *a]}\n',
    'other: &o\n  a: {b: 1}\n  list: [1]\n<<: *o # keep\nb: &b |\n  text\nlast: *b\n',
    'list: &x\n  - &e {b: 1} # keep\na: *e\nother: *x\nb: &x {a: 1}\nlast: *x\n',
  ],
  'a.toml': [
    '',
    '# keep',
    'b = 1 # keep\nlist = [\n  1, # keep\n]\n\n[a] # keep\n  list = []\n',
    'a.b = 1 # keep\nb = { a = 1, b.a = 2 }\nlist = {}',
    '# keep\n[a.b]\nb = "x"\n\n# keep\n[b]\na.a = 1\n',
    '[[list]]\nx = 1\n\n[a]\n[a.a]\nb = """\ntext"""\n',
  ],
};

describe('edits', () => {
  for (const [path, layouts] of Object.entries(LAYOUTS)) {
    for (const type of ['set', 'add-to-list'] as const) {
      for (const [index, layout] of layouts.entries()) {
        it(`${type} changes one value of ${path} layout ${index}, and keeps line ends and comments`, () => {
          const property = fc.property(fc.boolean(), keyPaths, values, (crlf, keys, value) => {
            const text = crlf ? layout.replaceAll('\n', '\r\n') : layout;
            const before = valueOf(path, text);
            const current = valueAt(before, keys);
            fc.pre(
              type === 'set' ||
                ((current === undefined || Array.isArray(current)) && !asArray(current).includes(value)),
            );
            const edit = () => edited(text, { path, type, keys, value });
            if (keys.some((_, end) => !isObject(valueAt(before, keys.slice(0, end)) ?? {})))
              return assert.throws(edit, /without changing another value/);
            const after = edit();
            const wanted = withValue(before, keys, type === 'set' ? value : [...asArray(current), value]);
            assert.deepEqual(valueOf(path, after), wanted, after);
            assert.doesNotMatch(after, text.includes('\r') ? /(?<!\r)\n|\r(?!\n)/ : /\r/);
            // A comment inside a collection goes when the collection is replaced.
            const replacesCollection = type === 'set' && typeof current === 'object' && current;
            if (!replacesCollection) assert.equal(after.split('keep').length, text.split('keep').length, after);
          });
          fc.assert(property, SEEDED);
        });
      }
    }
  }

  for (const [path, before, after] of [
    ['a.json', '{\n\t"list": [\n\t\t"a" // why\n\t]\n}', '{\n\t"list": [\n\t\t"a", // why\n\t\t"b"\n\t]\n}'],
    ['a.yaml', 'list:\n-   a # why\n\nz:   1\n', 'list:\n-   a # why\n- b\n\nz:   1\n'],
    ['a.toml', "list   = ['a'] # why\n", 'list   = [\'a\', "b"] # why\n'],
  ] as const) {
    it(`keeps the layout of ${path}, and adds an entry only once`, () => {
      const edit: Edit = { path, type: 'add-to-list', keys: ['list'], value: 'b' };
      assert.equal(edited(before, edit), after);
      assert.equal(edited(after, edit), after);
    });
  }

  for (const [path, text] of [
    ['a.json', '{"list": ["a", {"k": 1}]}'],
    ['a.yaml', 'list:\n  - a\n  - k: 1\n'],
    ['a.toml', 'list = ["a", { k = 1 }]'],
  ] as const) {
    it(`sets values inside a list of ${path}`, () => {
      const after = edited(
        text,
        { path, type: 'set', keys: ['list', 0], value: 'b' },
        { path, type: 'set', keys: ['list', 1, 'k'], value: 2 },
      );
      assert.deepEqual(valueOf(path, after), { list: ['b', { k: 2 }] });
    });
  }

  it('writes out an alias only when the edit would change it', () => {
    const text = 'a: &a {x: 1, y: 2} # why\nb:\n  <<: *a\n  x: 5\n';
    const set = (key: string) => edited(text, { path: 'a.yaml', type: 'set', keys: ['a', key], value: 3 });
    assert.equal(set('x'), text.replace('x: 1', 'x: 3'));
    assert.equal(set('y'), 'a: &a {x: 1, y: 3} # why\nb:\n  <<: {x: 1, y: 2}\n  x: 5\n');
  });

  for (const text of [
    'list: &l\n  - name: x\n  - name: y\nother: *l # keep\n',
    'list:\n  - &e\n    name: x\n  - name: y\nother: *e # keep\n',
    'list: [&e {name: x}, {<<: *e, name: y}] # keep\n',
    'other: &l [{name: x}, {name: y}]\nlist: *l # keep\n',
    'other: &e {name: x}\nlist: # keep\n  - *e\n',
    'other: &o {list: [{name: x}]}\n<<: *o # keep\n',
  ]) {
    it(`removes an entry from one list only in ${JSON.stringify(text)}`, () => {
      const path = 'a.yaml';
      const after = edited(text, { path, type: 'remove-from-list', keys: ['list'], where: ['name'], equals: 'x' });
      const before = valueOf(path, text);
      assert.deepEqual(valueOf(path, after), withValue(before, ['list'], asArray(valueAt(before, ['list'])).slice(1)));
      assert.match(after, /# keep/);
    });
  }

  it('refuses an edit that would change another value', () => {
    const edit: Edit = { path: 'a.yaml', type: 'set', keys: ['a', 'x'], value: 2 };
    const text = 'a: &a {x: 1, day: !!timestamp 2020-01-01}\nb: *a\n';
    assert.throws(() => edited(text, edit), /a\.yaml: "a\.x" cannot be edited without changing another value/);
  });

  it('does not drop the comments of a TOML list in order to remove an entry', () => {
    const edit: Edit = { path: 'a.toml', type: 'remove-from-list', keys: ['list'], where: [], equals: 'x' };
    assert.throws(() => edited('list = [\n  "x",\n  "y", # why\n]\n', edit), /edit it by hand/);
  });

  it('changes one of two front matter fields that share an anchor', () => {
    const edit: Edit = { path: 'a.md', type: 'set-front-matter', keys: ['description'], value: 'New' };
    assert.equal(
      edited('---\ndescription: &d Old\ntitle: *d\n---\n', edit),
      '---\ndescription: &d New\ntitle: Old\n---\n',
    );
  });

  it('turns a lone string into a list without losing it', () => {
    for (const [path, text] of Object.entries({ 'a.json': '{"k": "a"}', 'a.yaml': 'k: a', 'a.toml': 'k = "a"' })) {
      assert.deepEqual(valueOf(path, edited(text, { path, type: 'add-to-list', keys: ['k'], value: 'b' })), {
        k: ['a', 'b'],
      });
    }
  });

  it('sets a front matter field and leaves the body alone', () => {
    const fronts = fc.constantFrom(
      '',
      '---\n---\n',
      '---\nname: a\ndescription: >\n  old\n  text\n---\n',
      '---\ndescription: old # why\nname: a\n---\n',
    );
    const property = fc.property(fronts, values, fc.constantFrom('\n', '\r\n'), (front, value, end) => {
      const text = `${front}Body\n`.replaceAll('\n', end);
      const after = edited(text, { path: 'a.md', type: 'set-front-matter', keys: ['description'], value });
      const fields = (source: string) => parseFrontMatter(fileOfText('a.md', source)).strict;
      assert.deepEqual(fields(after), { ...fields(text), description: value });
      assert.ok(after.endsWith(`${end}Body${end}`));
      assert.equal(after.includes('# why'), text.includes('# why'));
    });
    fc.assert(property, SEEDED);
  });

  it('sets a field in front matter that only a lenient reader accepts', () => {
    const text = '---\ndescription: Use when: asked\nname: a\n---\n';
    const after = edited(text, { path: 'a.md', type: 'set-front-matter', keys: ['hidden'], value: true });
    assert.deepEqual(parseFrontMatter(fileOfText('a.md', after)).repaired, {
      description: 'Use when: asked',
      name: 'a',
      hidden: true,
    });
  });

  it('joins several text edits in the line ends of the file', () => {
    const edits: Edit[] = [
      { path: 'a.md', type: 'append-text', text: 'd' },
      { path: 'a.md', type: 'replace', start: 0, end: 1, text: 'b\nc' },
    ];
    assert.equal(edited('a\r\n', ...edits), 'b\r\nc\r\n\r\nd\r\n');
  });

  it('refuses a merge conflict, but not a file with many marks that make none', () => {
    const edit: Edit = { path: 'a.md', type: 'append-text', text: 'c' };
    const marks = '<<<<<<< a\n=======\n'.repeat(20_000);
    assert.equal(edited(marks, edit), `${marks}\nc\n`);
    assert.throws(() => edited(`${marks}>>>>>>> b\n`, edit), /merge conflict/);
  });

  it('refuses a broken file, a file that is not UTF-8 and a new file that exists', () => {
    const edit: Edit = { path: 'a.json', type: 'set', keys: ['a'], value: 1 };
    assert.throws(() => edited('{\n"a"', edit), /a\.json:2: .*mend it/);
    assert.throws(() => edited(Buffer.from('"é"', 'latin1'), edit), /not saved as UTF-8/);
    assert.throws(() => edited('x', { path: 'a.md', type: 'create', text: '' }), /already exists/);
  });
});
