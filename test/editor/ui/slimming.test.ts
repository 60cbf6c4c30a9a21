import assert from 'node:assert/strict';
import fs from 'node:fs';
import { launch, until, type Editor } from '../harness/editor';
import { movesReply } from '../../support/opinions';
import { prose, Scratch } from '../../support/workspace';

describe('slimming in the editor', () => {
  let editor: Editor;
  let scratch: Scratch;
  const status = async () => (await editor.statusItem('budget'))?.text;
  const files = () => fs.readdirSync(scratch.dir, { recursive: true }).sort();
  const input = () => editor.page.locator('.quick-input-box input');
  const view = () => editor.webview();
  const button = (name: string) => view().getByRole('button', { name, exact: true });
  const totals = () => view().locator('header').getByRole('status');
  const refunds = () =>
    view()
      .getByRole('listitem')
      .filter({ has: view().getByRole('checkbox', { name: /Refunding an order/ }) });

  async function openPlan(): Promise<void> {
    await editor.runCommand('Context Rent: Slimming Plan');
    await totals().getByText('Saves').waitFor();
  }

  before(async () => {
    scratch = Scratch.ofExamples();
    editor = await launch({ folder: scratch.dir, home: scratch.home, settings: { 'editor.lightbulb.enabled': 'off' } });
    await until('the budget', status);
  });
  after(() => editor?.close());

  it('weighs a server after consent', async () => {
    await editor.runCommand('Context Rent: Weigh a Server');
    await editor.pick('A command or an address');
    await editor.page.getByText('Command or address').waitFor();
    await editor.answer(`"${process.execPath}" server/shop.mjs`);
    await editor.clickDialogButton('Measure');
    await editor.webview().getByText('server: 40 tools').waitFor();
    await editor.webview().getByRole('columnheader', { name: 'Structure' }).waitFor();
  });

  it('explains every step, shows its diff, and recounts the ticked ones', async () => {
    await editor.runCommand('View: Close All Editors');
    const { steps, optional, after } = JSON.parse((await scratch.cli('plan', '--json')).stdout);
    await openPlan();
    const text = await view().locator('main').innerText();
    for (const { givesUp, warnings } of [...steps, ...optional])
      for (const sentence of [givesUp, ...warnings]) assert.ok(text.includes(sentence), sentence);
    assert.equal(await view().getByRole('checkbox', { checked: true }).count(), steps.length);
    assert.ok(!(await refunds().getByRole('checkbox').isChecked()));
    assert.match(await totals().innerText(), new RegExp(`own: .*Total: .* → ≈?${after.toLocaleString('en-US')} `));

    await button('none').click();
    await totals().getByText('No step is ticked').waitFor();
    assert.ok(await button('Apply').isDisabled());
    await refunds().getByRole('checkbox').check();
    await totals()
      .getByText(/with 1 of/)
      .waitFor();
    await refunds().getByText('Changes to').click();
    await refunds().getByText('(new file)').waitFor();
    const [removed, added] = await Promise.all(['del', 'ins'].map((tag) => refunds().locator(tag).allInnerTexts()));
    assert.ok(removed.some((line) => line.length > 20 && added.includes(line.replace('-', '+'))));
    await button('Show diff').click();
    await editor.page.locator('.tab.active', { hasText: 'Planned changes' }).waitFor();
    await editor.runCommand('View: Close Editor');
  });

  it('says that a file has changed, and keeps the ticks when it plans again', async () => {
    scratch.write({ 'AGENTS.md': `${scratch.read('AGENTS.md')}\nAnswer briefly.\n` });
    await view().getByText('AGENTS.md changed after this plan was made.').waitFor();
    assert.ok(await button('Apply').isDisabled());
    await button('Plan again').click();
    await totals()
      .getByText(/with 1 of/)
      .waitFor();
  });

  it('asks a model, follows its pasted answers, and asks again', async () => {
    const parcel = view().getByRole('checkbox', { name: /Tracing a late/ });
    const clipboard = (call: string) => editor.page.evaluate<string>(`window.focus(), navigator.clipboard.${call}`);
    const copyQuestions = async (title: string): Promise<string> => {
      await button('Ask a model').click();
      await editor.page.getByText(title).waitFor();
      await editor.pick('The clipboard');
      await editor.clickDialogButton('Copy');
      await editor.page.getByText('The questions are on the clipboard').waitFor();
      return clipboard('readText()');
    };
    const answer = (questions: string, moves: object[]) =>
      clipboard(`writeText(${JSON.stringify(movesReply(questions, moves))})`);
    await editor.page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
    assert.ok(!(await parcel.isChecked()));
    const move = { sections: ['Tracing a late or lost parcel'], trigger: 'Use when a parcel is late.' };
    await answer(await copyQuestions('Ask a model what to move'), [move]);
    await editor.runCommand('Context Rent: Paste a Second Opinion');
    await view()
      .getByRole('checkbox', { name: /Tracing a late/, checked: true })
      .waitFor();
    await view()
      .getByText(/The audit finds \d+ rules? that would no longer/)
      .click();
    await view().locator('header').getByText('when a parcel has missed its date').waitFor();
    await editor.runCommand('Clear All Notifications');

    await answer(await copyQuestions('Ask a model again'), []);
    await editor.pick('Read the reply');
    await until('the new answer', () => !scratch.read('.context-rent/plan-opinions.json').includes(move.trigger));
    await view()
      .getByRole('checkbox', { name: /Tracing a late/, checked: false })
      .waitFor();
    await editor.runCommand('Clear All Notifications');
  });

  it('writes nothing on Discard', async () => {
    const [text, original] = [scratch.read('AGENTS.md'), files()];
    await button('Discard').click();
    await editor.page.locator('.tab', { hasText: 'Slimming Plan' }).waitFor({ state: 'detached' });
    assert.deepEqual([scratch.read('AGENTS.md'), files()], [text, original]);
  });

  it('applies the ticked steps, says what it did, and undoes them without losing text', async () => {
    const [before, text, original] = [await status(), scratch.read('AGENTS.md'), files()];
    await openPlan();
    const proposed = await view().getByRole('checkbox', { checked: true }).count();
    await refunds().getByRole('checkbox').check();
    await totals()
      .getByText(`with ${proposed + 1} of`)
      .waitFor();
    const [promised] = /[\d,]+ tokens/.exec(await totals().innerText())!;
    await button('Apply').click();
    await view()
      .getByRole('heading', { name: new RegExp(`^Saved ≈?${promised}`) })
      .waitFor();
    assert.notEqual(scratch.read('AGENTS.md'), text);
    await until('a smaller total', async () => (await status()) !== before);
    await button('Set a ceiling').click();
    await editor.page.getByText('Set the ceiling for').waitFor();
    await editor.page.keyboard.press('Escape');

    await button('AGENTS.md').click();
    await editor.page.locator('.editor-instance .monaco-editor.focused').waitFor();
    await editor.page.keyboard.press('ControlOrMeta+z');
    await editor.page.locator('.tab', { hasText: 'Slimming Plan' }).click();
    await view().getByRole('heading', { name: 'The plan is partly undone' }).waitFor();
    assert.notDeepEqual(files(), original);
    await button('Undo').click();
    await until('the old total', async () => (await status()) === before);
    await until('the old files', () => String(files()) === String(original));
    assert.equal(scratch.read('AGENTS.md'), text);
  });

  it('moves a heading with the name and the trigger that the user gives', async () => {
    const TRIGGER = 'Use when a customer wants money back.';
    scratch.write({ 'context-rent.yaml': 'version: 1\nclient: claude-code\n' });
    await until('the other agent', async () => (await status())?.includes('Claude Code'));
    await editor.openFile('AGENTS.md');
    await editor.goToLine(6);
    await editor.quickFix(/Refunding an order.*skill.*saves/);
    await editor.page.getByText('Name the skill').waitFor();
    assert.match(await input().inputValue(), /refund/);
    for (const [name, problem] of [
      ['../Up', /digits and single hyphens/],
      ['write-reply', /is taken/],
    ] as const) {
      await editor.answer(name);
      await editor.page.locator('.quick-input-message', { hasText: problem }).waitFor();
    }
    await editor.answer('money-back');
    await editor.page.getByText('Say in one sentence').waitFor();
    assert.match(await input().inputValue(), /refund/i);
    await editor.answer(TRIGGER);
    await until('the skill', () => files().some((file) => /money-back.SKILL/.test(String(file))));
    assert.ok(scratch.read('.claude/skills/money-back/SKILL.md').includes(TRIGGER));
  });

  it('moves a section that is picked from a list', async () => {
    scratch.write({ 'CLAUDE.md': `${scratch.read('CLAUDE.md')}\n## Stocktaking\n\n${prose(20)}\n` });
    await editor.runCommand('Context Rent: Move a Section');
    await editor.page.getByText('Move which section?').waitFor();
    await input().fill('Stocktaking');
    await editor.pick('Stocktaking');
    await editor.pick('linked file');
    await editor.page.getByText('Name the new file').waitFor();
    await editor.answer('stock');
    await editor.page.getByText('Say in one sentence').waitFor();
    await editor.answer('Use when counting the shelves.');
    await until('the pointer', () => /counting the shelves/.test(scratch.read('CLAUDE.md')));
    assert.match(scratch.read('CLAUDE.md'), /stock\.md/);
  });
});
