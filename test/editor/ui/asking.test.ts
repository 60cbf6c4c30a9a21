import assert from 'node:assert/strict';
import { startLoopback } from '../../support/loopback';
import { installAnsweringAgent, repliesTo } from '../../support/opinions';
import { Scratch, skill } from '../../support/workspace';
import { launch, until, type Editor } from '../harness/editor';

const STORE = '.context-rent/opinions.json';
const SERVER = `from mcp.server.fastmcp import FastMCP

mcp = FastMCP("depot")

@mcp.tool()
def load_lorry(bay: int) -> str:
    """Load the lorry that waits at a bay."""
`;

describe('asking for a second opinion in the editor', () => {
  let scratch: Scratch;
  let editor: Editor;
  let model: Awaited<ReturnType<typeof startLoopback>>;
  const clipboard = (call: string) => editor.page.evaluate<string>(`window.focus(), navigator.clipboard.${call}`);
  const stored = (text: string) => until(text, () => scratch.exists(STORE) && scratch.read(STORE).includes(text));

  before(async () => {
    scratch = new Scratch({
      '.claude/skills/post/SKILL.md': skill('post', 'Send a parcel by mail. Use when something must be posted.'),
      '.claude/skills/courier/SKILL.md': skill('courier', 'Book a rider for today. Use for urgent items.'),
      'depot.py': SERVER,
      'notes.txt': 'Notes',
      'cases.yaml': '- query: Post this\n',
    });
    model = await startLoopback(({ url, body }) => {
      if (url === '/v1/models') return { body: { data: [{ id: 'small' }, { id: 'large' }] } };
      const content = repliesTo(body.messages[0].content).join();
      return { body: { model: `${body.model}-q4`, choices: [{ message: { content } }] } };
    });
    // The editor must not take the usual PATH of a login shell, which could hold a real agent.
    const env = { PATH: installAnsweringAgent(scratch), VSCODE_CLI: '1' };
    scratch.write({ '~/.profile': `PATH='${env.PATH}'\n` });
    const settings = { 'contextRent.evalOpenAiUrl': model.url };
    editor = await launch({ folder: scratch.dir, home: scratch.home, env, settings });
    await editor.page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
    await until('the budget', () => editor.statusItem('budget'));
    await editor.openFile('depot.py');
  });

  after(async () => {
    await editor?.close();
    model.close();
  });

  it('offers the installed agent first, and shows what it stored, also about an open file', async () => {
    await editor.runCommand('Get a Second Opinion');
    await editor.page.getByText('It reads the questions').waitFor();
    assert.match((await editor.picks())[0]!, /Your own agent.*Claude Code/);
    await editor.pick('Your own agent');
    await editor.page.getByText('starts in a terminal').waitFor();
    await editor.pick('Claude Code');
    await stored('load_lorry');
    // The terminal moves the focus as it closes.
    await editor.page.locator('.part.panel').waitFor({ state: 'hidden' });
    await until('a warning', async () => /^0 1\b/.test((await editor.statusItem('status.problems'))?.text ?? ''));
  });

  it("asks again, of a model from the endpoint's list, and records who answered", async () => {
    await editor.runCommand('Get a Second Opinion');
    await editor.pick('Your OpenAI-compatible endpoint');
    await editor.page.getByText('The key for').waitFor();
    await editor.answer('');
    await editor.page.getByText('Which model of the endpoint').waitFor();
    await editor.pick('large');
    assert.match(await editor.dialogText(), /Send this to large at http:\/\/127/);
    await editor.clickDialogButton('Send');
    await stored('"judge":"large-q4"');
    assert.doesNotMatch(scratch.read(STORE), /both send a parcel/);
  });

  it('survives a wrong paste, and takes the reply later on another tab', async () => {
    await editor.runCommand('Get a Second Opinion');
    await editor.pick('The clipboard');
    await editor.clickDialogButton('Copy');
    await editor.page.getByText('The questions are on the clipboard').waitFor();
    await clipboard('writeText("A shopping list")');
    await editor.pick('Read the reply');
    await editor.page.getByText('no complete JSON object').waitFor();
    await editor.pick('Copy the questions again');
    await editor.page.getByText('The questions are on the clipboard').waitFor();
    const questions = await clipboard('readText()');
    assert.match(questions, /load_lorry/);
    await editor.page.keyboard.press('Escape');
    await editor.openFile('notes.txt');
    await clipboard(`writeText(${JSON.stringify(repliesTo(questions, [['post', 'courier']]).join())})`);
    await editor.runCommand('Paste a Second Opinion');
    await stored('both send a parcel');
  });

  it('shows why the cases cannot be read', async () => {
    await editor.openView('Testing');
    await editor.treeRow('cases.yaml cannot be read').waitFor();
    await editor.page
      .locator('.sidebar')
      .getByText(/cases\.yaml:1.*expected/)
      .first()
      .waitFor();
  });
});
