import assert from 'node:assert/strict';
import { server, Scratch, tool } from '../../support/workspace';
import { launch, until, type Editor } from '../harness/editor';

describe('a window with several folders', () => {
  let editor: Editor;
  let scratch: Scratch;

  before(async () => {
    scratch = new Scratch({
      'all.code-workspace': { folders: [{ path: 'notes' }, { path: 'shop' }, { path: 'depot' }] },
      'notes/todo.txt': 'Nothing for agents.\n',
      'shop/CLAUDE.md': 'Be brief.\n',
      'depot/.github/copilot-instructions.md': 'Count every crate before it leaves the depot.\n'.repeat(20),
      'depot/context-rent.yaml': 'client: vscode-chat\n',
      'depot/tools.json': [tool('find_crate')],
      'depot/.vscode/mcp.json': {
        // The server makes a file of this name.
        servers: { crates: server('tools.json', '${input:site}-${input:region}-${input:key}-${input:other}') },
        inputs: [
          { id: 'site', type: 'promptString', description: 'Name of the [site](command:type)', default: 'north' },
          {
            id: 'region',
            type: 'pickString',
            description: 'Where?',
            options: ['us', { label: 'Europe', value: 'eu' }],
            default: 'eu',
          },
          { id: 'key', type: 'promptString', description: 'Depot key', password: true },
        ],
      },
    });
    editor = await launch({ folder: scratch.path('all.code-workspace'), home: scratch.home });
  });
  after(() => editor?.close());

  const shows = (agent: RegExp) =>
    until(`the bar to show ${agent}`, async () => agent.test((await editor.statusItem('budget'))?.text ?? ''));
  const box = () => editor.page.locator('.quick-input-widget');
  const group = (index: number) => editor.page.locator('.editor-group-container').nth(index);
  const activate = (index: number) =>
    group(index)
      .locator('.monaco-editor')
      .first()
      .click({ position: { x: 150, y: 400 } });

  it('starts with a folder that has agent files, and names it in the tooltip', async () => {
    await shows(/Claude Code/);
    assert.match(await editor.tooltip('budget'), /Folder: shop/);
  });

  it('moves the focus into the tree at the first Enter on the status item, and names the folder there', async () => {
    await editor.page.keyboard.press('Escape');
    await editor.page.locator('.statusbar-item[id$=".budget"] a').press('Enter');
    await editor.treeRow('every turn').waitFor();
    await editor.page.locator('.sidebar .monaco-list:focus').waitFor();
    await editor.page.locator('.sidebar .pane-header', { hasText: 'shop · Claude Code' }).waitFor();
  });

  it("gives no error for the walkthrough's Measure step where there are no servers", async () => {
    await editor.pressInWalkthrough('See the cost', 'Measure MCP Servers');
    const toast = editor.page.locator('.notifications-toasts .notification-list-item', { hasText: 'no MCP server' });
    await toast.waitFor();
    assert.equal(await toast.locator('.codicon-info').count(), 1);
    await editor.runCommand('View: Close All Editors');
  });

  it("keeps both files' lenses in a split editor", async () => {
    await editor.openFile('CLAUDE.md');
    await editor.page.keyboard.press('ControlOrMeta+2');
    await group(1).waitFor();
    await editor.openFile('copilot-instructions.md');
    await shows(/VS Code/);
    const lensIn = async (index: number) => (await group(index).locator('.codelens-decoration').allInnerTexts()).join();
    const hasCost = async (index: number) => /tokens\severy\sturn/.test(await lensIn(index));
    await until('both lenses', async () => (await hasCost(0)) && (await hasCost(1)));
    // A lens that was merely left on screen would not follow this.
    const before = await lensIn(0);
    scratch.write({ 'shop/CLAUDE.md': 'Be brief, and name the till that you mean.\n'.repeat(9) });
    await until('the new cost', async () => (await lensIn(0)) !== before && (await hasCost(0)));
    await shows(/VS Code/);
  });

  it('asks for inputs as they are declared, and stays with its folder meanwhile', async () => {
    const input = box().locator('.quick-input-box input');
    await editor.openFile('mcp.json');
    await activate(0);
    await shows(/Claude Code/);
    // A lens acts in its file's folder, which is not the active one.
    await group(1).locator('.codelens-decoration a', { hasText: 'Measure it' }).click();
    await box().getByText('Name of the [site]').waitFor();
    assert.deepEqual([await input.inputValue(), await input.getAttribute('type')], ['north', 'text']);
    await shows(/VS Code/);
    await activate(0);
    await shows(/Claude Code/);
    await input.press('Enter');
    await box().getByPlaceholder('Where?').waitFor();
    await until('the options', async () => (await editor.picks()).length > 0);
    assert.match((await editor.picks()).join('\n'), /^Europe: eu default.*\nus\b.*$/);
    await editor.pick('Europe');
    for (const [text, value] of [
      ['Depot key', 'k'],
      ['"other"', 'o'],
    ] as const) {
      await box().getByText(text).waitFor();
      assert.equal(await input.getAttribute('type'), 'password');
      await editor.answer(value);
    }
    await editor.clickDialogButton('Measure');
    await until('the server to start', () => scratch.exists('depot/north-eu-k-o'));
  });

  it('finishes a command in the folder that it started in, while the bar follows the editor', async () => {
    scratch.write({
      'shop/CLAUDE.md': '# Shop\n\nBe brief.\n\n## Refunds\n\nAsk for the receipt, then refund to the same card.\n',
    });
    await group(0).getByText('Refunds').waitFor();
    await editor.runCommand('Context Rent: Move a Section');
    await editor.pick('Refunds');
    await editor.pick(/skill/i);
    await box().getByText('Name the skill').waitFor();
    await activate(1);
    await shows(/VS Code/);
    await editor.answer('refunds');
    await box().getByText('when this text is needed').waitFor();
    await editor.answer('Use when a customer wants money back.');
    await until('the skill', () => scratch.exists('shop/.claude/skills/refunds/SKILL.md'));
    await until('the section to leave', () => !scratch.read('shop/CLAUDE.md').includes('receipt'));
    await shows(/VS Code/);
  });
});

describe('folders with long Markdown files', () => {
  let editor: Editor;

  before(async () => {
    const steps = Array.from(
      { length: 300 },
      (_, at) => `${at + 1}. Check crate ${at} and write the result in the log.`,
    );
    const long = `# Big\n\nNever push.\n\n## Style\n\nUse tabs.\n\n## Releasing\n\n${steps.join('\n')}\n`;
    const scratch = new Scratch({
      'all.code-workspace': { folders: ['docs', 'light', 'big', 'third'].map((path) => ({ path })) },
      'docs/readme.md': 'Nothing for agents.\n',
      'light/AGENTS.md': '# Light\n\nUse tabs.\n',
      'big/CLAUDE.md': long,
      'third/GEMINI.md': long,
    }).commit();
    editor = await launch({ folder: scratch.path('all.code-workspace'), home: scratch.home });
    await until('the bar', async () => /%/.test((await editor.statusItem('budget'))?.text ?? ''));
  });
  after(() => editor?.close());

  const lensIn = (index: number, hasText: RegExp) =>
    editor.page
      .locator('.editor-group-container')
      .nth(index)
      .locator('.codelens-decoration', { hasText })
      .first()
      .waitFor();

  it('has lenses on both sides of a split that is made at once', async () => {
    await editor.openFile('AGENTS.md');
    await editor.runCommand('View: Split Editor Right');
    await editor.openFile('CLAUDE.md');
    await lensIn(1, /in\sthis\ssection/);
    await lensIn(0, /every\sturn/);
  });

  it('has lenses on a file that is opened after one of another folder', async () => {
    await editor.runCommand('View: Close All Editors');
    await editor.openFile('AGENTS.md');
    await editor.runCommand('View: Keep Editor');
    await lensIn(0, /every\sturn/);
    await editor.openFile('GEMINI.md');
    await lensIn(0, /in\sthis\ssection/);
  });

  it('names the folder in the audit', async () => {
    await editor.runCommand('Context Rent: Audit');
    await editor.webview().getByRole('heading', { name: 'Audit since HEAD in third' }).waitFor();
  });
});
