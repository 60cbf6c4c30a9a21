import assert from 'node:assert/strict';
import { startLoopback } from '../../support/loopback';
import { server, Scratch, skill, tool } from '../../support/workspace';
import { launch, until, type Editor } from '../harness/editor';

describe('keys in the editor', () => {
  let editor: Editor;
  let scratch: Scratch;
  let first: Awaited<ReturnType<typeof startLoopback>>;
  let second: typeof first;
  let status = 400;

  before(async () => {
    // A server makes a file that is named by the value it was given.
    const entry = server('tools.json', '${input:api-key}');
    const filesOf = (folder: string, servers: object) => ({
      [`${folder}/.vscode/mcp.json`]: { servers },
      [`${folder}/tools.json`]: [tool('find_note'), tool('add_note')],
      [`${folder}/.github/skills/post/SKILL.md`]: skill('post', 'Send a parcel. Use when an order must be posted.'),
      [`${folder}/${folder}.txt`]: '',
    });
    scratch = new Scratch({
      'all.code-workspace': { folders: [{ path: 'one' }, { path: 'two' }] },
      ...filesOf('one', { notes: entry }),
      ...filesOf('two', { notes: entry, more: { ...entry, env: { MORE: '1' } } }),
    });
    const answer = () => ({ status, body: 'No answer' });
    [first, second] = [await startLoopback(answer), await startLoopback(answer)];
    editor = await launch({
      folder: scratch.path('all.code-workspace'),
      home: scratch.home,
      settings: {
        'contextRent.client': 'vscode-chat',
        'contextRent.evalOpenAiUrl': first.url,
        'contextRent.judgeModel': 'm',
      },
    });
    await until('the budget', () => editor.statusItem('budget'));
  });

  after(async () => {
    await editor?.close();
    [first, second].forEach((each) => each.close());
  });

  const asked = (text: string) => editor.page.locator('.quick-input-widget').getByText(text).waitFor();
  const made = (...files: string[]) => files.filter((file) => scratch.exists(file));

  it('gives an input to the server that asked, though another folder becomes active meanwhile', async () => {
    await editor.openFile('two.txt');
    await editor.page.locator('.tab.active').dblclick();
    await editor.openFile('one.txt');
    // This moves the first tab out from under the prompt.
    await editor.runCommand('View: Toggle Primary Side Bar Visibility');
    await editor.runCommand('Context Rent: Measure MCP Servers');
    await asked('notes in one needs a value for "api-key"');
    await editor.page.locator('.tab', { hasText: 'two.txt' }).click();
    await editor.page.locator('.tab.active', { hasText: 'two.txt' }).waitFor();
    await editor.answer('alpha');
    assert.match(await editor.dialogText(), /Folder: .*one/);
    await editor.clickDialogButton('Measure');
    await until('the server to start', () => scratch.exists('one/alpha'));
    assert.deepEqual(made('two/alpha'), []);
  });

  it("asks again for another folder's input of the same name, and for another server's", async () => {
    await editor.openFile('two.txt');
    await editor.runCommand('Context Rent: Measure MCP Servers');
    for (const [name, value] of [
      ['notes', 'beta'],
      ['more', 'gamma'],
    ] as const) {
      await asked(`${name} in two needs a value`);
      await editor.answer(value);
    }
    for (const name of ['notes', 'more']) {
      await until(`consent for ${name}`, async () => (await editor.dialogText()).includes(`"${name}"`));
      await editor.clickDialogButton('Measure');
    }
    await until('both servers to start', () => made('two/beta', 'two/gamma').length === 2);
    assert.deepEqual(made('two/alpha', 'one/beta', 'one/gamma'), []);
  });

  /** Gives the header that the model got. Without `key`, the dialog must come with no question before it. */
  async function send(model: typeof first, key?: string) {
    const before = model.requests.length;
    await editor.runCommand('Get a Second Opinion');
    await editor.pick('Your OpenAI-compatible endpoint');
    if (key !== undefined) {
      await asked(`The key for ${model.url}`);
      await editor.answer(key);
    }
    await editor.clickDialogButton('Send');
    await until('the request', () => model.requests.length > before);
    await editor.runCommand('Notifications: Show Notifications');
    await editor.page.locator('.notifications-center').getByText(String(status)).first().waitFor();
    await editor.runCommand('Clear All Notifications');
    return model.requests.at(-1)?.headers.authorization;
  }

  async function switchTo(model: typeof first) {
    await editor.configure({ 'contextRent.evalOpenAiUrl': model.url });
    await until('the new address', async () => {
      await editor.runCommand('Get a Second Opinion');
      await asked('Your own agent');
      return (await editor.picks()).some((row) => row.includes(model.url));
    });
  }

  it('keeps a key for its own address, and remembers that another needs none', async () => {
    assert.equal(await send(first, 'first-key'), 'Bearer first-key');
    await switchTo(second);
    assert.equal(await send(second, ''), undefined);
    assert.equal(await send(second), undefined);
    await switchTo(first);
    assert.equal(await send(first), 'Bearer first-key');
  });

  it('asks again after a 401', async () => {
    status = 401;
    assert.equal(await send(first), 'Bearer first-key');
    assert.equal(await send(first, 'new-key'), 'Bearer new-key');
  });
});
