// Usage: npx tsx test/conformance/liveGauge.ts FILE.vsix [SCREENSHOT.png]
// Checks that the status bar of the real editor follows real Claude Code, which talks to the mock.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { InputError } from '../../src/base/errors';
import { launch, until, type Editor } from '../editor/harness/editor';
import type { StatusItem } from '../editor/harness/editorPage';
import { provideEditor } from '../editor/harness/install';
import { PROMPT } from './driver';
import { claudeCode } from './drivers/claudeCode';
import { folderOf, install } from './install';
import { isIsolated, rerunIsolated } from './isolation';
import { startMock } from './mock/server';
import { Terminal } from './terminal';
import { withSite, type Site, type Workspace } from './workspace';

const ITEM = 'conversation';
/** An Enter that arrives with the text is taken for part of a paste. */
const TYPING_MS = 1500;
const WORKSPACE: Workspace = {
  name: 'live gauge',
  model: claudeCode.families[0]?.[0] ?? '',
  files: { 'CLAUDE.md': 'Run the tests before each commit.\n' },
};
/** The input that the mock reports for each turn, and what the item then shows, of a window of 400,000. */
const TURNS: readonly { readonly input: number; readonly shown: StatusItem }[] = [
  { input: 50_000, shown: { text: '12.5% · 50k in conversation', kind: undefined } },
  { input: 130_000, shown: { text: '32.5% · 130k in conversation', kind: undefined } },
  { input: 150_000, shown: { text: '37.5% · 150k in conversation', kind: 'warning' } },
];

async function check(site: Site, extension: string, screenshot?: string): Promise<void> {
  const usage = { input: 0, cacheRead: 33_000, cacheWrite: 2200, output: 67 };
  const mock = await startMock({ usage });
  let editor: Editor | undefined;
  let terminal: Terminal | undefined;
  try {
    const client = claudeCode.launch({
      ...site,
      workspace: WORKSPACE,
      installed: folderOf(claudeCode.npm),
      url: mock.url,
    });
    editor = await launch({ folder: site.project, home: site.home, extension });
    await editor.page.locator('.statusbar-item', { hasText: '%' }).first().waitFor();
    assert.equal(await editor.statusItem(ITEM), undefined, 'there is no conversation yet');
    for (const { input, shown } of TURNS) {
      usage.input = input;
      if (terminal) await say(terminal, PROMPT);
      else terminal = new Terminal(client.command, site.cwd, { ...site.env, ...client.env });
      await expectItem(editor, shown);
      console.log(`The mock reported ${input}: ${shown.text} (${shown.kind ?? 'no warning'})`);
    }
    const tooltip = await editor.tooltip(ITEM);
    assert.match(tooltip, /150,000 tokens: 37\.5% of 400,000.*Fixed: .*start afresh/);
    if (screenshot) await editor.screenshot(screenshot);
    if (terminal) await say(terminal, '/clear');
    await expectItem(editor, undefined);
    console.log('After /clear: the item is hidden');
  } catch (error) {
    console.error(`Claude Code's last output: ${terminal?.output.replace(/\s+/g, ' ').slice(-1000) ?? 'none'}`);
    throw error;
  } finally {
    await terminal?.close();
    await editor?.close();
    mock.close();
  }
}

async function say(terminal: Terminal, text: string): Promise<void> {
  terminal.type(text);
  await sleep(TYPING_MS);
  terminal.type('\r');
}

async function expectItem(editor: Editor, expected: StatusItem | undefined): Promise<void> {
  const hasText = async (): Promise<boolean> => (await editor.statusItem(ITEM))?.text === expected?.text;
  // After a timeout, the comparison says what is shown instead.
  await until('the figure', hasText).catch(() => undefined);
  assert.deepEqual(await editor.statusItem(ITEM), expected);
}

try {
  const args = process.argv.slice(2).map((path) => resolve(path));
  const [extension, screenshot] = args;
  if (!extension || !existsSync(extension)) throw new InputError('name the .vsix that "npm run package" makes');
  if (isIsolated()) await withSite(WORKSPACE, (site) => check(site, extension, screenshot));
  else {
    // Installing needs the network, so it comes before the isolated run.
    install(claudeCode.npm);
    await provideEditor();
    process.exitCode = rerunIsolated(args);
  }
} catch (error) {
  if (!(error instanceof InputError)) throw error;
  console.error(`liveGauge: ${error.message}`);
  process.exitCode = 2;
}
