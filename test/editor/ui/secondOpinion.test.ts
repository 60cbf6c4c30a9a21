import assert from 'node:assert/strict';
import path from 'node:path';
import type { Locator } from 'playwright-core';
import { startLoopback, type Reply } from '../../support/loopback';
import { movesReply, repliesTo, textReply } from '../../support/opinions';
import { ROOT, Scratch, skill } from '../../support/workspace';
import { launch, until, type Editor } from '../harness/editor';

const POST = '.claude/skills/post/SKILL.md';
const STORE = '.context-rent/opinions.json';
const ORIGINAL = skill('post', 'Send a parcel by ordinary mail. Use when something must be posted.');
const SENTENCE = 'For same-day delivery, use courier.';
// Providers came with VS Code 1.104. Older editors are tested through the endpoint.
const hasProviders = Number(process.env.CONTEXT_RENT_EDITOR_VERSION?.split('.')[1] ?? Infinity) >= 104;
const ENDPOINT = 'Your OpenAI-compatible endpoint';

describe("the user's own model in the editor", () => {
  let scratch: Scratch;
  let editor: Editor;
  let model: Awaited<ReturnType<typeof startLoopback>>;
  let wasAskedForKey = false;
  let answer: (question: string) => Reply;

  before(async () => {
    scratch = new Scratch({
      [POST]: ORIGINAL,
      'CLAUDE.md': '# Shop\n\nA small web shop.\n',
      '.claude/skills/courier/SKILL.md': skill('courier', 'Book a rider who delivers today. Use for urgent items.'),
    });
    model = await startLoopback(({ body }) => answer(body.messages[0].content));
    editor = await launch({
      folder: scratch.dir,
      home: scratch.home,
      theme: 'light',
      companion: hasProviders ? path.join(ROOT, 'test/support/modelProvider') : undefined,
      env: { MODEL_PROVIDER_URL: model.url },
      settings: {
        'contextRent.evalOpenAiUrl': model.url,
        'contextRent.judgeModel': 'm',
        'contextRent.modelTimeout': 4,
      },
    });
    await until('the budget', () => editor.statusItem('budget'));
    await editor.openFile(POST);
  });

  after(async () => {
    await editor?.close();
    model.close();
  });

  // A toast may not be on screen, but the list has every notification.
  async function inNotifications(action: (list: Locator) => Promise<void>): Promise<void> {
    await editor.runCommand('Notifications: Show Notifications');
    await action(editor.page.locator('.notifications-center'));
    await editor.runCommand('Clear All Notifications');
  }

  const notified = (text: RegExp) => inNotifications((list) => list.getByText(text).first().waitFor());
  const isEdited = async () => (await editor.page.locator('.tab.dirty').count()) > 0 || scratch.read(POST) !== ORIGINAL;

  async function choose(way = hasProviders ? 'Scripted' : ENDPOINT): Promise<void> {
    await editor.pick(way);
    if (way !== ENDPOINT || wasAskedForKey) return;
    wasAskedForKey = true;
    await editor.page.getByText('The key for').waitFor();
    await editor.answer('');
  }

  async function write(button = 'Send'): Promise<void> {
    const sent = model.requests.length;
    await editor.page.locator('.editor-instance .view-line', { hasText: 'description' }).click();
    await editor.quickFix('Write it with a model');
    await choose();
    assert.match(await editor.dialogText(), /Send this to .*1 request, ≈\d+ input tokens/);
    assert.equal(model.requests.length, sent);
    await editor.clickDialogButton(button);
    if (button === 'Send') await until('the request', () => model.requests.length > sent);
  }

  it('loses nothing to a refusal, a malformed reply, a time-out or a cancellation', async () => {
    await write('Cancel');
    answer = () => ({ status: 403, body: 'Not allowed' });
    await write();
    await notified(/Not allowed/);
    answer = () => textReply('{"text": "For');
    await write();
    await notified(/not in the format/);
    answer = () => undefined;
    await write();
    await notified(/timed out/);
    await write();
    await inNotifications(async (list) => {
      await list.getByRole('button', { name: 'Cancel' }).click();
      await list.getByText('Asking').waitFor({ state: 'hidden' });
    });
    assert.equal(model.requests.length, 4);
    assert.ok(model.requests.every(({ url }) => (url === '/provider') === hasProviders));
    assert.ok(!(await isEdited()));
  });

  it('stores a second opinion from the endpoint, and shows its finding', async () => {
    answer = (questions) => textReply(repliesTo(questions, [['post', 'courier']]).join());
    await editor.runCommand('Get a Second Opinion');
    await choose(ENDPOINT);
    assert.match(await editor.dialogText(), /at http:\/\/127\.0\.0\.1:.*second opinion on 2 descriptions/);
    await editor.clickDialogButton('Send');
    await notified(/second opinion on 2 descriptions and 1 confusable pair/);
    assert.match(scratch.read(STORE), /both send a parcel/);
    await until('a warning', async () => /^0 1\b/.test((await editor.statusItem('status.problems'))?.text ?? ''));
  });

  it('shows the text and its price, and applies it only when told to', async () => {
    answer = () => textReply(`\`\`\`json\n${JSON.stringify({ text: SENTENCE })}\n\`\`\``);
    await write();
    await editor.page.getByText(SENTENCE).waitFor();
    assert.match(await editor.dialogText(), /Add this to the description of post \(\+\d+ tokens\)/);
    assert.ok(!(await isEdited()));
    await editor.clickDialogButton('Apply');
    await until('the edit', isEdited);
    await editor.save();
    assert.match(scratch.read(POST), /must be posted\. For same-day delivery, use courier\./);
  });

  it('asks about the edited description through the clipboard', async () => {
    await editor.page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
    await editor.runCommand('Get a Second Opinion');
    await editor.pick('The clipboard');
    assert.match(await editor.dialogText(), /second opinion on 1 description\./);
    await editor.clickDialogButton('Copy');
    await editor.page.getByText('The questions are on the clipboard').waitFor();
    const questions = await editor.page.evaluate<string>('navigator.clipboard.readText()');
    await editor.page.evaluate(`navigator.clipboard.writeText(${JSON.stringify(repliesTo(questions).join())})`);
    await editor.pick('Read the reply');
    await notified(/second opinion on 1 description and 0 confusable pairs/);
    assert.match(scratch.read(STORE), /Reader 1/);
  });

  it('asks what to move, after saying that the text of the files is sent', async () => {
    answer = (questions) => textReply(movesReply(questions, []));
    await editor.runCommand('Ask a Model What to Move');
    await choose();
    assert.match(await editor.dialogText(), /text of the project's instruction files is sent/);
    await editor.clickDialogButton('Send');
    await notified(/second opinion on 2 sections and 0 moves/);
    assert.match(scratch.read('.context-rent/plan-opinions.json'), /CLAUDE\.md#shop/);
  });
});
