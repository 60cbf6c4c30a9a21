import assert from 'node:assert/strict';
import { launch, until, type Editor } from '../harness/editor';
import { startRemoteServer } from '../../support/mcp/remoteServer';
import { Scratch } from '../../support/workspace';

const HOSTILE = '[x](command:type) <b>y $(zap) **z**';
const SECRET = 'hunter2-very-secret';

describe("a stranger's repository on screen", () => {
  let editor: Editor;
  let scratch: Scratch;
  const measure = async () => {
    await editor.runCommand('Context Rent: Measure MCP Servers');
    const dialog = await editor.dialogText();
    await editor.clickDialogButton('Measure');
    return dialog;
  };
  const linksIn = (selector: string) => editor.page.locator(`${selector} :is(a, b, .codicon-zap)`).allInnerTexts();

  before(async () => {
    const crash = { command: process.execPath, args: ['-e', 'console.error("bad key", process.env.API_KEY)'] };
    scratch = new Scratch({
      '.claude/settings.json': { model: HOSTILE },
      '.mcp.json': { mcpServers: { [HOSTILE]: { ...crash, env: { API_KEY: '${SHOP_KEY}' } } } },
    });
    editor = await launch({ folder: scratch.dir, home: scratch.home, env: { SHOP_KEY: SECRET } });
  });
  after(() => editor?.close());

  it('has its names shown as text in the tooltip', async () => {
    await until('the budget', () => editor.statusItem('budget'));
    assert.ok((await editor.tooltip('budget')).includes(HOSTILE));
    assert.deepEqual(
      (await linksIn('.monaco-hover:visible')).filter((text) => text.length < 2),
      [],
    );
  });

  it('keeps a secret out of the dialog, the warning and the log', async () => {
    const dialog = await measure();
    const warning = await until('the warning', async () =>
      (await editor.notifications()).find((text) => /Not measured/.test(text)),
    );
    assert.deepEqual(await linksIn('.notification-list-item-message'), []);
    const log = await until('the log', () => /bad key/.test(editor.log()) && editor.log());
    for (const text of [dialog, warning, log]) assert.ok(!text.includes(SECRET), text);
  });

  it("opens a server's sign-in page with its query intact", async function () {
    // Shown as pending in a desktop editor, which hands the address to a browser that this test cannot see.
    if (!editor.page.url().startsWith('http')) this.skip();
    let opened: string | undefined;
    await editor.page.context().route('https://sign-in.example/**', (route) => {
      opened ??= route.request().url();
      return route.fulfill({ body: 'Sign in' });
    });
    const remote = await startRemoteServer({ oauth: true, authorizationPage: 'https://sign-in.example/?to=a%26b%2Bc' });
    try {
      scratch.write({ '.mcp.json': { mcpServers: { remote: { type: 'http', url: `${remote.origin}/mcp` } } } });
      await measure();
      assert.match(await editor.dialogText(), /sign-in\.example/);
      await editor.clickDialogButton(/^Open/);
      assert.equal(new URL(await until('the sign-in page', () => opened)).searchParams.get('to'), 'a&b+c');
    } finally {
      remote.close();
    }
  });
});
