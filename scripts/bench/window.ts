import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { buildSync } from 'esbuild';
import { Editor } from '../../test/editor/harness/editorPage';
import type { Scratch } from '../../test/support/workspace';
import { openCodeServer } from '../../test/editor/harness/codeServer';
import { CODE_SERVER_ENTRY, type CodeServer } from '../../test/editor/harness/install';
import { createProfile } from '../../test/editor/harness/profile';
import { until } from '../../test/editor/harness/until';
import type { Probe } from './probe';

const PROBE_MANIFEST = {
  name: 'probe',
  publisher: 'bench',
  version: '0.0.0',
  engines: { vscode: '^1.99.0' },
  main: 'probe.cjs',
  activationEvents: ['*'],
};

/**
 * Typing alone updates the figure, so there would be nothing left to time. The editor trims this on saving, which
 * changes the figure at the save itself, by enough to show.
 */
const TRAILING_SPACE = ' \t\t '.repeat(100);
const SETTLE_MS = 1_000;

const WATCH_SAVE = `void (window.saved = new Promise((resolve, reject) => {
  const item = document.querySelector('.statusbar-item[id$=".budget"]');
  const before = item.textContent;
  let pressed;
  addEventListener('keydown', (event) => (pressed = event.timeStamp), { capture: true, once: true });
  const observer = new MutationObserver(() => {
    if (item.textContent === before) return;
    observer.disconnect();
    resolve(performance.now() - pressed);
  });
  observer.observe(item, { subtree: true, childList: true, characterData: true });
  setTimeout(() => reject(new Error('The status bar did not change.')), 20000);
}))`;

/** A real editor with CLAUDE.md open, the probe, and the product if a package is given. */
export class BenchWindow {
  private saves = 0;

  private constructor(
    readonly editor: Editor,
    readonly scratch: Scratch,
  ) {}

  static async open(install: CodeServer, scratch: Scratch, vsix?: string): Promise<BenchWindow> {
    scratch.write({ '~/probe/package.json': PROBE_MANIFEST });
    buildSync({
      entryPoints: [path.join(import.meta.dirname, 'probe.ts')],
      outfile: scratch.path('~/probe/probe.cjs'),
      bundle: true,
      platform: 'node',
      external: ['vscode'],
    });
    const profile = createProfile({
      home: scratch.home,
      env: { PROBE_PORT_FILE: scratch.path('~/probe/port') },
      settings: { 'files.trimTrailingWhitespace': true },
    });
    if (vsix) {
      const args = [path.join(install.prefix, CODE_SERVER_ENTRY), ...profile.args, '--install-extension', vsix];
      execFileSync(path.join(install.prefix, 'bin/node'), args, { env: profile.env });
    }
    const shown = { target: scratch.dir, extension: scratch.path('~/probe') };
    const editor = new Editor(await openCodeServer(install, profile, shown), profile);
    await until('the status item', () => editor.statusItem('budget'));
    await editor.openFile('CLAUDE.md');
    await editor.goToLine(2);
    return new BenchWindow(editor, scratch);
  }

  async ask(method: keyof Probe, argument = 0): Promise<number> {
    const response = await fetch(`http://127.0.0.1:${this.scratch.read('~/probe/port')}/${method}/${argument}`);
    const answer = await response.text();
    if (Number.isNaN(Number(answer))) throw new Error(`${method}: ${answer}`);
    return Number(answer);
  }

  /** From Ctrl+S to new text in the status item, in ms, on the page's own clock. */
  async timeSave(): Promise<number> {
    const { page } = this.editor;
    // A new word each time, since the product remembers counts by content.
    await this.editor.type(`\nv${this.saves++}${TRAILING_SPACE}`);
    await page.keyboard.press('Home');
    await page.keyboard.down('Control');
    await sleep(SETTLE_MS);
    await page.evaluate(WATCH_SAVE);
    await page.keyboard.press('s');
    const latency = await page.evaluate<number>('window.saved');
    await page.keyboard.up('Control');
    await page.keyboard.press('End');
    await sleep(SETTLE_MS);
    return latency;
  }
}
