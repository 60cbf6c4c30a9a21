import assert from 'node:assert/strict';
import { findDescriptions } from '../../src/analysis/descriptionSearch';
import { fileOfText } from '../../src/files/tree';
import { appendSentence } from '../../src/formats/stringSite';
import { replaceSpans } from '../../src/formats/text';
import { lensesFor } from '../../src/views/lenses';
import { analyse } from '../support/analyse';
import { tool as choice } from '../support/ruleTable';
import { server, tool } from '../support/workspace';

const ORDER = choice('get_order', 'Gets the "café" order.\nNeeds its id.');
const find = (name: string, text: string, choices = [ORDER]) => findDescriptions(choices, [fileOfText(name, text)]);

describe('descriptions in other languages', () => {
  // The description is what lies between the two marks.
  for (const [name, marked, grows] of [
    [
      'a.go',
      `q := '"' // it's "odd\nNewTool("get_order", «"Gets the \\"caf\\u00e9\\" order.\\n" +\n\t"Needs its id."»)`,
      true,
    ],
    ['raw.go', 'Tool{Name: "get_order", Description: «`Gets the "café" order.\r\nNeeds its id.`»}', true],
    [
      'A.java',
      '@Tool(description = «"""\n    Gets the "café" order.\n    Needs its id.\n    """»)\nString getOrder()',
      true,
    ],
    [
      'Doc.java',
      '«/**\n * Gets the "café" order.\n * Needs its id.\n * @param id which\n */»\nString getOrder()',
      true,
    ],
    ['A.cs', '[Description(«@"Gets the ""café"" order.\nNeeds its id."»)]\nTask GetOrderAsync()', true],
    ['Raw.cs', '[Description(«"""\n  Gets the "café" order.\n  Needs its id.\n  """»)]\nvoid GetOrder()', true],
    ['Doc.cs', '«/// <summary>Gets the "café" order.\n/// Needs its <c>id</c>.</summary>»\nvoid GetOrder()', true],
    [
      'a.rs',
      `impl<'a> A<'a> {\n#[tool(description = «"Gets the \\"caf\\u{e9}\\" order.\\n\\\n   Needs its id."»)]\nfn get_order()`,
      true,
    ],
    ['raw.rs', '#[tool(description = «r#"Gets the "café" order.\nNeeds its id."#»)]\nfn get_order()', true],
    ['concat.rs', 'tool("get_order", concat!(«"Gets the \\"café\\" order.\\n",\n "Needs its id."»))', true],
    ['doc.rs', '«/// Gets the "café" order.\n  /// Needs its id.»\n#[tool]\nfn get_order()', true],
    [
      'a.rb',
      `# it's\nclass GetOrder\n  description «<<~TEXT\n    Gets the "café" order.\n    Needs its id.\n  TEXT»\nend`,
      false,
    ],
  ] as const) {
    it(`finds one in ${name}${grows ? ', and adds to it' : ''}`, () => {
      const text = marked.replace(/[«»]/g, '');
      const [found] = find(name, text);
      assert.equal(text.slice(found?.passage.start, found?.passage.end), /«([^]*)»/.exec(marked)?.[1]);
      assert.deepEqual([found?.description, found?.site !== undefined], [ORDER.description, grows]);
      if (!found?.site) return;
      const [grown] = find(name, replaceSpans(text, [appendSentence(found.site, 'Not for "old" ones.')]));
      assert.match(grown!.description, /Needs its id\. Not for .old. ones\.\s*$/);
    });
  }

  it('tells equal descriptions apart by the nearest name, and never adds to a shared one', () => {
    const twins = [choice('get_order', 'Gets it.'), choice('get_parcel', 'Gets it.')];
    const apart = find('a.go', 'Add("get_order", "Gets it.", handle)\nAdd("get_parcel", "Gets it.", handle)', twins);
    assert.deepEqual(
      apart.map(({ site }) => site?.span.start),
      [17, 55],
    );
    const shared = find('a.go', 'const d = "Gets it."\nAdd("get_order", d)\nAdd("get_parcel", d)', twins);
    assert.deepEqual(
      shared.map(({ site }) => site),
      [undefined, undefined],
    );
  });

  it('takes no short string for a description without the name of its tool', () => {
    assert.deepEqual(find('a.go', 'label := "List orders"', [choice('orders_index', 'List orders')]), []);
  });

  it('keeps the measured text, and offers no edit, where the code fills in a part', () => {
    const measured = choice('ship', 'Ships a parcel from the nearest warehouse that has it to Peru or Chile.');
    const text = 'Add("ship", Sprintf("Ships a parcel from the nearest warehouse that has it to %s.", countries))';
    const [found] = find('a.go', text, [measured]);
    assert.deepEqual([found?.description, found?.site], [measured.description, undefined]);
  });

  it('puts lenses, findings and fixes of a measured server in its code', async () => {
    const tools = [
      tool('get_order', 'Get an order by its id.', ['id']),
      tool('find_order', 'Find an order by its id.', ['id']),
    ];
    const code = `package main\n${tools.map(({ name, description }) => `s.Add("${name}", "${description}", handle)\n`).join('')}`;
    const report = await analyse(
      {
        'context-rent.yaml': 'sources: ["*.go"]',
        '.mcp.json': { mcpServers: { shop: server('a.json') } },
        'a.json': { tools },
        'a_test.go': code,
        'main.go': code,
      },
      { measure: true },
    );
    const path = report.scratch.path('main.go');
    assert.deepEqual(
      (await lensesFor(report.session, report.analysis, path)).map(({ line }) => line),
      [2, 3],
    );
    assert.equal(report.finding('overlap').source?.path, path);
    const { scratch } = await report.fix('overlap');
    const fixed = await analyse(scratch.write({ 'main.go': scratch.read('main.go').replace('____', 'old orders') }));
    assert.ok(!fixed.problems.includes('overlap'));
    assert.deepEqual(fixed.finding('stale-catalog').subjects, ['shop']);
  });
});
