import fs from 'node:fs';
import path from 'node:path';
import type { FrameLocator, Locator, Page } from 'playwright-core';
import type { Profile } from './profile';
import { until } from './until';
import type { EditorWindow } from './window';

type Text = string | RegExp;

export interface StatusItem {
  readonly text: string;
  readonly kind?: 'warning' | 'error';
}

const RETRY_MS = 2_000;

/** The workbench as a user sees it. Actions wait for their target; readers give what is on screen now. */
export class Editor {
  readonly page: Page;
  readonly home: string;

  constructor(
    private readonly window: EditorWindow,
    private readonly profile: Profile,
  ) {
    this.page = window.page;
    this.home = profile.home;
  }

  /** By the id given to `createStatusBarItem`. Absent while the item is hidden. */
  async statusItem(id: string): Promise<StatusItem | undefined> {
    const [item] = await this.statusLocator(id).evaluateAll((items) =>
      items.map((element) => ({ text: element.textContent ?? '', classes: [...element.classList] })),
    );
    return (
      item && {
        text: tidy(item.text),
        kind: (['warning', 'error'] as const).find((kind) => item.classes.includes(`${kind}-kind`)),
      }
    );
  }

  async clickStatusItem(id: string): Promise<void> {
    await this.statusLocator(id).click();
  }

  /** Hovers over a status item or any element, and gives the tooltip's text. The tooltip stays open. */
  async tooltip(target: string | Locator): Promise<string> {
    const hover = this.page.locator('.monaco-hover:visible').last();
    return until('a tooltip', async () => {
      await this.page.mouse.move(0, 0);
      // An earlier tooltip may still be open, with its old text.
      await this.page.keyboard.press('Escape');
      if (await hover.isVisible()) return undefined;
      await (typeof target === 'string' ? this.statusLocator(target) : target).hover();
      // It is read in the step that finds it, since a refresh may close it at any time.
      return hover.innerText({ timeout: RETRY_MS }).then(tidy, () => undefined);
    });
  }

  async clickTooltipLink(text: Text): Promise<void> {
    await this.page.locator('.monaco-hover:visible a', { hasText: text }).first().click();
  }

  async runCommand(title: string): Promise<void> {
    await this.quickOpen(`>${title}`, title);
  }

  /** A button of the walkthrough runs its command even where the palette does not offer it. */
  async pressInWalkthrough(step: string, button: string): Promise<void> {
    await this.runCommand('View: Close All Editors');
    await this.runCommand('Welcome: Open Walkthrough');
    await this.pick('Get Started with Context Rent');
    await this.page.locator('.getting-started-step .step-title', { hasText: step }).click();
    await this.page.locator('.getting-started-step .monaco-button', { hasText: button }).click();
  }

  /** By its path within the workspace. */
  async openFile(file: string): Promise<void> {
    const name = path.basename(file);
    await this.quickOpen(file, name);
    await this.page.locator('.tab.active', { hasText: name }).first().waitFor();
    await this.page.locator('.editor-instance .monaco-editor.focused').waitFor();
  }

  async goToLine(line: number, column = 1): Promise<void> {
    await this.quickOpen(`:${line}:${column}`, new RegExp(`line ${line}\\b`, 'i'));
  }

  /** Inserts text at the cursor in one step, so that no bracket is closed and no suggestion taken. */
  async type(text: string): Promise<void> {
    await this.page.keyboard.insertText(text);
  }

  async save(): Promise<void> {
    await this.page.keyboard.press('ControlOrMeta+s');
    await this.page.locator('.tab.active.dirty').waitFor({ state: 'detached' });
  }

  async pick(text: Text): Promise<void> {
    await this.pickRows().filter({ hasText: text }).first().click();
  }

  picks(): Promise<string[]> {
    return textsOf(this.pickRows());
  }

  /** Answers an input box. */
  async answer(text: string): Promise<void> {
    await this.quickInput().fill(text);
    await this.quickInput().press('Enter');
  }

  /** Shows a view container of the activity bar. */
  async openView(title: string): Promise<void> {
    const tab = this.page
      .locator('.activitybar .action-item', { has: this.page.locator(`[aria-label^="${title}"]`) })
      .first();
    // A tall tooltip that an earlier step left open covers the tabs.
    await this.page.mouse.move(0, 0);
    if (await this.page.locator('.context-view .monaco-hover:visible').count())
      await this.page.keyboard.press('Escape');
    if ((await tab.getAttribute('aria-selected')) !== 'true') await tab.click();
  }

  treeRows(): Promise<string[]> {
    return textsOf(this.page.locator('.sidebar .monaco-list-row'));
  }

  treeRow(text: Text): Locator {
    return this.page.locator('.sidebar .monaco-list-row', { hasText: text }).first();
  }

  async expand(text: Text): Promise<void> {
    const row = this.treeRow(text);
    if ((await row.getAttribute('aria-expanded')) === 'false') await row.locator('.monaco-tl-twistie').click();
  }

  squiggles(severity: 'error' | 'warning' | 'info' | 'hint'): Promise<number> {
    return this.page.locator(`.editor-instance .squiggly-${severity}`).count();
  }

  /** Applies a quick fix at the cursor. */
  async quickFix(title: Text): Promise<void> {
    const row = this.page.locator('.action-widget .monaco-list-row', { hasText: title }).first();
    await until(`the quick fix "${title}"`, async () => {
      await this.page.keyboard.press('Escape');
      await this.page.keyboard.press('ControlOrMeta+.');
      return appears(row);
    });
    // An invisible layer takes the pointer until it has moved.
    await row.hover({ force: true });
    await row.click();
  }

  async codeLenses(): Promise<string[]> {
    const parts = await textsOf(this.page.locator('.codelens-decoration > :visible'));
    return parts.filter((part) => part !== '|' && part !== '');
  }

  async clickCodeLens(text: Text): Promise<void> {
    await this.page.locator('.codelens-decoration a', { hasText: text }).first().click();
  }

  /** Waits for a modal dialog. */
  async dialogText(): Promise<string> {
    return tidy(await this.page.locator('.monaco-dialog-box .dialog-message-container').innerText());
  }

  async clickDialogButton(name: Text): Promise<void> {
    await this.page.locator('.monaco-dialog-box .dialog-buttons').getByRole('button', { name }).first().click();
  }

  notifications(): Promise<string[]> {
    return textsOf(this.page.locator('.notifications-toasts .notification-list-item-message'));
  }

  async grantTrust(): Promise<void> {
    await this.clickStatusItem('status.workspaceTrust');
    await this.page
      .getByRole('button', { name: /^Trust\b/ })
      .first()
      .click();
  }

  webview(): FrameLocator {
    return this.page.frameLocator('iframe.webview.ready').frameLocator('#active-frame');
  }

  /** Changes the user's settings in their file's editor. They apply a little later. */
  async configure(settings: object): Promise<void> {
    const file = path.join(this.profile.folder, 'data/User/settings.json');
    await this.runCommand('Preferences: Open User Settings (JSON)');
    await this.page.locator('.editor-instance .view-line', { hasText: 'cursorBlinking' }).first().click();
    await this.page.keyboard.press('ControlOrMeta+a');
    await this.type(JSON.stringify({ ...JSON.parse(fs.readFileSync(file, 'utf8')), ...settings }));
    // Removes the brackets that the editor closed by itself.
    await this.page.keyboard.press('Shift+End');
    await this.page.keyboard.press('Delete');
    await this.save();
  }

  /** What the extension has written to its log channel. */
  log(): string {
    const folder = path.join(this.profile.folder, 'data/logs');
    const names = fs.readdirSync(folder, { recursive: true, encoding: 'utf8' });
    const logs = names.filter((name) => name.endsWith('Context Rent.log'));
    return logs.map((name) => fs.readFileSync(path.join(folder, name), 'utf8')).join('');
  }

  async screenshot(file: string): Promise<void> {
    await this.page.screenshot({ path: file });
  }

  async close(): Promise<void> {
    await this.window.close();
    this.profile.remove();
  }

  private statusLocator(id: string): Locator {
    return this.page.locator(`.statusbar-item:is([id="${id}"], [id$=".${id}"]):visible`);
  }

  private quickInput(): Locator {
    return this.page.locator('.quick-input-box input');
  }

  private pickRows(): Locator {
    return this.page.locator('.quick-input-list .monaco-list-row:visible');
  }

  /** Tries again, since commands and files turn up some time after the window does. */
  private async quickOpen(query: string, text: Text): Promise<void> {
    const row = this.pickRows().filter({ hasText: text }).first();
    await until(`"${query}" in Quick Open`, async () => {
      await this.page.keyboard.press('Escape');
      await this.page.keyboard.press('F1');
      if (!(await appears(this.quickInput()))) return false;
      // A notification or a view that takes the focus closes the list.
      return this.quickInput()
        .fill(query, { timeout: RETRY_MS })
        .then(() => row.click({ timeout: RETRY_MS }))
        .then(
          () => true,
          () => false,
        );
    });
  }
}

function appears(locator: Locator): Promise<boolean> {
  return locator.waitFor({ timeout: RETRY_MS }).then(
    () => true,
    () => false,
  );
}

function tidy(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

/** In the order on screen, since lists reuse their elements. A row's label and description are parted by a space. */
async function textsOf(locator: Locator): Promise<string[]> {
  const found = await locator.evaluateAll((elements) =>
    elements.map((element) => {
      const parts = [...element.querySelectorAll('.label-name, .label-description')];
      const text = (parts.length > 0 ? parts : [element]).map((part) => part.textContent).join(' ');
      return { text, top: element.getBoundingClientRect().top };
    }),
  );
  return found.sort((a, b) => a.top - b.top).map(({ text }) => tidy(text));
}
