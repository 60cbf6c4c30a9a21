import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { buildSync } from 'esbuild';
import { Editor } from '../../test/support/editorPage';
import type { Scratch } from '../../test/support/workspace';
import { openCodeServer } from '../editor/codeServer';
import { CODE_SERVER_ENTRY, type CodeServer } from '../editor/install';
import { createProfile } from '../editor/profile';
import { until } from '../editor/until';
import type { Probe } from './probe';

const PROBE_MANIFEST = {
  name: 'probe',
  publisher: 'bench',
  version: '0.0.0',
  engines: { vscode: '^1.99.0' },
  main: 'probe.cjs',
  activationEvents: ['*'],
};

/** Enough tokens to change the rounded figure in the status bar. */
const TYPED = `${Array.from({ length: 60 }, (_, index) => `q${index}z`).join(' ')}\n`;
/** Later than this, the pause in typing could start the refresh before the save does. */
const LATEST_SAVE_MS = 75;
const SETTLE_MS = 700;

const WATCH_SAVE = `void (window.saved = new Promise((resolve, reject) => {
  const item = document.querySelector('.statusbar-item[id$=".budget"]');
  const before = item.textContent;
  let typed, pressed;
  const listening = new AbortController();
  addEventListener('keydown', (event) => {
    if (event.key === 's') pressed = event.timeStamp;
    else typed ??= event.timeStamp;
  }, { capture: true, signal: listening.signal });
  const observer = new MutationObserver(() => {
    if (item.textContent === before) return;
    observer.disconnect();
    listening.abort();
    resolve({ pause: pressed - typed, latency: performance.now() - pressed });
  });
  observer.observe(item, { subtree: true, childList: true, characterData: true });
  setTimeout(() => reject(new Error('The status bar did not change.')), 20000);
}))`;

/** A real editor with CLAUDE.md open, the probe, and the product if a package is given. */
export class BenchWindow {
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
    const profile = createProfile({ home: scratch.home, env: { PROBE_PORT_FILE: scratch.path('~/probe/port') } });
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
  async timeSave(attempts = 10): Promise<number> {
    const { page } = this.editor;
    await page.evaluate(WATCH_SAVE);
    await Promise.all([page.keyboard.press('Shift'), this.editor.type(TYPED)]);
    await page.keyboard.press('ControlOrMeta+s');
    const { pause, latency } = await page.evaluate<{ pause: number; latency: number }>('window.saved');
    await sleep(SETTLE_MS);
    if (pause <= LATEST_SAVE_MS) return latency;
    if (attempts === 1) throw new Error('The machine is too busy to save within the pause in typing.');
    return this.timeSave(attempts - 1);
  }
}
