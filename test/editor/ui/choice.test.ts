import assert from 'node:assert/strict';
import { contributes } from '../../../package.json';
import { Scratch, skill } from '../../support/workspace';
import { launch, until, type Editor } from '../harness/editor';

describe('choosing the agent, model and window on screen', () => {
  let editor: Editor;
  const runCommand = (id: string) =>
    editor.runCommand(
      `Context Rent: ${contributes.commands.find(({ command }) => command === `contextRent.${id}`)!.title}`,
    );
  const questions = async () => (await editor.notifications()).filter((text) => /Several agents fit/.test(text));
  const counts = (agent: string) =>
    until(`the figure for ${agent}`, async () => (await editor.statusItem('budget'))?.text.includes(agent));
  const current = (text: RegExp) =>
    until(`the mark on ${text}`, async () => {
      const marked = (await editor.picks()).filter((row) => /\bcurrent\b/.test(row));
      return marked.length === 1 && text.test(marked[0]!);
    });

  before(async () => {
    const scratch = new Scratch({
      'AGENTS.md': 'Use tabs.',
      '~/.codex/local.config.toml': 'model_context_window = 64000',
      '~/.config/opencode/opencode.json': '{}',
      '.agents/skills/pack/SKILL.md': skill('pack', 'Packs a parcel.'),
    });
    editor = await launch({ folder: scratch.dir, home: scratch.home });
  });
  after(() => editor?.close());

  it('takes an agent that reads the files, asks once, and keeps the answer', async () => {
    await counts('OpenCode');
    await until('the question', async () => (await questions()).length === 1);
    await editor.page.getByRole('button', { name: 'Choose Another' }).click();
    await current(/^Automatic/);
    await editor.pick('Codex');
    await counts('Codex');
    await runCommand('switchClient');
    await current(/^Codex/);
    await editor.pick('Another Release');
    await editor.pick('Codex 0.172.0');
    await until('the release', async () => /0\.172\.0/.test(await editor.tooltip('budget')));
    await runCommand('switchClient');
    await current(/^Another Release/);
    await editor.pick('Codex with the profile local');
    await until('the profile', async () => /60,800/.test(await editor.tooltip('budget')));
    assert.match(await editor.tooltip('budget'), /0\.172\.0/);
    await runCommand('switchClient');
    await current(/^Codex with the profile local/);
    await editor.pick('from your settings');
    await counts('OpenCode');
    assert.deepEqual(await questions(), []);
  });

  it('takes 128k as a window, says when a switch ends it, and marks the model', async () => {
    await runCommand('setWindow');
    await editor.page.locator('.quick-input-title', { hasText: 'current:' }).waitFor();
    await editor.answer('128k');
    // Reading a tooltip presses Escape, which would cancel an answer that is still being validated.
    await editor.page.locator('.quick-input-widget').waitFor({ state: 'hidden' });
    await until('the window', async () => /128,000/.test(await editor.tooltip('budget')));
    await runCommand('switchModel');
    await current(/^Automatic/);
    await editor.pick('claude-opus-5-6');
    await editor.page.locator('.statusbar-item', { hasText: '128,000 tokens, no longer applies' }).waitFor();
    await runCommand('switchModel');
    await current(/^claude-opus-5-6/);
  });
});
