import assert from 'node:assert/strict';
import path from 'node:path';
import { launch, until, type Editor } from '../harness/editor';
import { twoServers } from '../../support/rivals';
import { Scratch, skill, tool } from '../../support/workspace';

const TOOLS = [
  ['print_label', 'Prints a shipping label.'],
  ['weigh_crate', 'Weighs a crate on the scales.'],
  ['book_courier', 'Books a courier for tomorrow.'],
] as const;
const SKILL = '.claude/skills/pack-boxes/SKILL.md';

async function capture(editor: Editor, name: string): Promise<void> {
  const folder = process.env.CONTEXT_RENT_SCREENSHOTS;
  if (folder) await editor.screenshot(path.join(folder, `${name}.png`));
}

describe('the fix with a blank', () => {
  let editor: Editor;
  let scratch: Scratch;

  before(async () => {
    scratch = new Scratch({
      'context-rent.yaml':
        'client: claude-code\nsources: [post.ts, post.py]\nrules: { overlap: off, missing-when-not: info }\nagents:\n  desk: { tools: post.json }\n',
      'post.ts': `import { McpServer } from '@modelcontextprotocol/server';\n${TOOLS.map(([name, text]) => `server.registerTool('${name}', { description: '${text}' }, run);\n`).join('')}`,
      'post.py': `from fastmcp import FastMCP\nmcp = FastMCP("almacen")\n${[
        ['ver_pedido', 'Devuelve el estado de un pedido.'],
        ['crear_factura', 'Crea la factura de un cliente.'],
        ['pesar_caja', 'Pesa una caja en la balanza.'],
      ]
        .map(([name, text]) => `@mcp.tool()\ndef ${name}():\n    """${text}"""\n`)
        .join('')}`,
      'post.json': JSON.stringify(
        [tool('add_note', 'Adds a note.'), tool('send_fax', 'Sends a fax.'), tool('ring_bell', 'Rings the bell.')],
        null,
        2,
      ),
      [SKILL]: skill('pack-boxes', 'Packs the boxes for a move.'),
      '.claude/skills/plan-menu/SKILL.md': skill('plan-menu', 'Plans the meals of a week.'),
      '.claude/skills/tune-piano/SKILL.md': skill('tune-piano', 'Tunes an upright piano.'),
    });
    // Problems draws only the rows in view, and TypeScript's own errors would fill it.
    const settings = { 'typescript.validate.enable': false };
    editor = await launch({ folder: scratch.dir, home: scratch.home, settings });
    await until('the budget', () => editor.statusItem('budget'));
    await editor.runCommand('View: Focus Problems');
  });
  after(() => editor?.close());

  const typed = String.raw`Ann's "bug" #12: C:\new`;
  for (const [file, line, name, sibling, result] of [
    ['post.ts', 2, 'print_label', undefined, String.raw`label. Do not use for Ann\'s "bug" #12: C:\\new.' }`],
    [
      'post.py',
      5,
      'ver_pedido',
      'pesar_caja',
      String.raw`Para Ann's \"bug\" #12: C:\\new, usa pesar_caja en su lugar."""`,
    ],
    [
      SKILL,
      3,
      'pack-boxes',
      undefined,
      `${JSON.stringify(`Packs the boxes for a move. Do not use for ${typed}.`)}\n---`,
    ],
    ['post.json', 4, 'add_note', 'ring_bell', JSON.stringify(`Adds a note. For ${typed}, use ring_bell instead.`)],
  ] as const) {
    it(`quotes what is typed in ${path.basename(file)}, and names a sibling only if it is picked`, async () => {
      if (file === 'post.json')
        scratch.write({ 'context-rent.yaml': scratch.read('context-rent.yaml').replace('claude-code', 'desk') });
      await editor.openFile(file);
      await until('the findings', async () => (await editor.codeLenses()).join().includes('Say when not'));
      await editor.goToLine(line, 200);
      await editor.quickFix(new RegExp(`In ${name}, fill in.*\\+\\d+ tokens`));
      await editor.page.locator('.quick-input-title', { hasText: '____' }).waitFor();
      await editor.type(typed);
      await capture(editor, `${path.basename(file)}-blank`);
      await editor.page.keyboard.press('Enter');
      await until('the sentences', async () => (await editor.picks()).length > 1);
      await capture(editor, path.basename(file));
      await (sibling ? editor.pick(sibling) : editor.page.keyboard.press('Enter'));
      await editor.page.locator('.view-line', { hasText: '#12' }).first().waitFor();
      await editor.save();
      assert.ok(scratch.read(file).includes(result), scratch.read(file));
      const { json } = await scratch.cli('lint', '--json');
      assert.ok(
        !json.findings.some(({ rule, subjects }: any) => rule === 'missing-when-not' && subjects[0].endsWith(name)),
      );
    });
  }
});

describe('fixes in a catalog document', () => {
  let editor: Editor;
  let scratch: Scratch;

  before(async () => {
    scratch = new Scratch(twoServers());
    editor = await launch({ folder: scratch.dir, home: scratch.home, theme: 'light' });
    await until('the budget', () => editor.statusItem('budget'));
    await editor.runCommand('Context Rent: Measure MCP Servers');
    for (const name of ['first', 'second']) {
      await until(`the consent for ${name}`, async () => (await editor.dialogText()).includes(`"${name}"`));
      await editor.clickDialogButton('Measure');
    }
    await until('a complete total', async () => (await editor.statusItem('budget'))?.text.startsWith('≥') === false);
    await editor.openFile('.mcp.json');
    await until('the summary', () => editor.squiggles('warning'));
    await editor.goToLine(3, 7);
    await editor.quickFix('Open the catalog of first');
    await editor.page.locator('.view-line', { hasText: 'get_order' }).waitFor();
  });
  after(() => editor?.close());

  it('come from a lens, and say which file they wrote', async () => {
    await editor.clickCodeLens('Fix…');
    await until('the fixes', async () => (await editor.picks()).length > 0);
    await capture(editor, 'catalog');
    await editor.pick('Turn off second/find_order');
    await until('the message', async () => (await editor.notifications()).includes('Wrote .claude/settings.json.'));
    assert.match(scratch.read('.claude/settings.json'), /mcp__second__find_order/);
  });

  it('come from the Quick Fix key', async () => {
    await editor.page.locator('.view-line', { hasText: 'Refund an order' }).click();
    await editor.page.keyboard.press('ControlOrMeta+.');
    await editor.pick('Turn off second/issue_refund');
    await until('the edit', () => scratch.read('.claude/settings.json').includes('mcp__second__issue_refund'));
  });
});
