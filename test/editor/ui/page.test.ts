import assert from 'node:assert/strict';
import path from 'node:path';
import { launch, until, type Editor } from '../harness/editor';
import { prose, Scratch } from '../../support/workspace';

const MARKUP = '<img src=x onerror="alert(1)">';

describe('the page in the editor', () => {
  let editor: Editor;
  let scratch: Scratch;
  const section = (title: string) => editor.webview().getByRole('region', { name: title });

  before(async () => {
    scratch = Scratch.ofExamples().commit();
    scratch.write({
      'AGENTS.md': `${scratch.read('AGENTS.md')}\n## \`${MARKUP}\`\n\n${prose(40)}\n`,
      '.claude/agents/odd.md': `---\nname: '${MARKUP}'\ndescription: ${prose(40).replaceAll('\n', ' ')}\n---\nHelp.\n`,
    });
    editor = await launch({
      folder: scratch.dir,
      home: scratch.home,
      settings: {
        'contextRent.client': 'claude-code',
        'contextRent.window': 100_000,
        'files.simpleDialog.enable': true,
      },
    });
    await editor.runCommand('Context Rent: Open Page');
  });
  after(() => editor?.close());

  it('shows the change since HEAD, with names as text', async () => {
    assert.ok((await section('Change since HEAD').innerText()).includes(MARKUP));
    assert.equal(await section('Where it goes').getByRole('button', { name: MARKUP }).count(), 1);
    assert.equal(await editor.webview().locator('img').count(), 0);
    assert.match(await section('The agents side by side').innerText(), /Claude Code[^]*OpenCode/);
  });

  it('takes its colours from the theme', async () => {
    for (const [theme, isDark] of [
      ['Light Modern', false],
      ['Dark Modern', true],
    ] as const) {
      await editor.runCommand('Preferences: Color Theme');
      await editor.pick(theme);
      await until(theme, async () => {
        const colour = await editor
          .webview()
          .locator('body')
          .evaluate((body) => getComputedStyle(body).backgroundColor);
        return colour === (isDark ? 'rgb(31, 31, 31)' : 'rgb(255, 255, 255)');
      });
      const folder = process.env.CONTEXT_RENT_SCREENSHOTS;
      for (const title of folder ? ['The window', 'The agents side by side'] : []) {
        await section(title).scrollIntoViewIfNeeded();
        await editor.screenshot(path.join(folder!, `${theme} - ${title}.png`));
      }
    }
  });

  it('opens a source from the keyboard, and follows an edit', async () => {
    await section('Where it goes')
      .getByRole('button', { name: /^AGENTS\.md/ })
      .press('Enter');
    await editor.page.locator('.tab.active', { hasText: 'AGENTS.md' }).waitFor();
    await editor.page.locator('.editor-instance .monaco-editor.focused').waitFor();
    await editor.type('# Freshly typed\n\nKeep it short.\n\n');
    await until('the new heading', async () =>
      (
        await section('Change since HEAD')
          .innerText({ timeout: 2_000 })
          .catch(() => '')
      ).includes('Freshly typed'),
    );
  });

  it('copies the changes as Markdown', async () => {
    await editor.page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
    await editor.runCommand('Context Rent: Copy Changes as Markdown');
    await editor.pick('HEAD');
    const copied = await until('the table', () => editor.page.evaluate(() => navigator.clipboard.readText()));
    assert.match(copied, /^### Context Rent: Change since HEAD[^]*&emsp;\\<img/);
  });

  it('pins a baseline, compares with it and exports the result', async () => {
    await editor.runCommand('Context Rent: Pin Baseline');
    await until('the baseline', async () => scratch.exists('.context-rent/baseline.json'));
    await editor.runCommand('Context Rent: Show Changes Since');
    await editor.pick('The pinned baseline');
    await until('the comparison', () =>
      section('Change since the baseline')
        .isVisible()
        .catch(() => false),
    );
    await editor.runCommand('Context Rent: Export Page');
    await editor.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
    await until('the file', async () => scratch.exists('context-rent.html') && scratch.read('context-rent.html'));
    assert.match(scratch.read('context-rent.html'), /Change since the baseline/);
    assert.doesNotMatch(scratch.read('context-rent.html'), /<script/);
  });
});
