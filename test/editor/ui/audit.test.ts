import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { findProgram } from '../../../src/files/programs';
import { procedure, ROOT, Scratch } from '../../support/workspace';
import { launch, until, type Editor } from '../harness/editor';

const RULE = '- Never force-push to the main branch.\n';
const HISTORY = 'The shop began as a market stall in a seaside town.';
const [FIRM, SOFT] = [
  'You must run `npm test` before you open a pull request for review.',
  'Run the tests before you open a pull request for review.',
];
const RELEASING = procedure('Releasing', 60);
const opening = (rules: string): string =>
  `# Shop\n\nA small web shop.\n\n## Rules\n\n- Write prices in cents.\n${rules}\n`;
const ORIGINAL = `${opening(RULE)}## Reviews\n\n${FIRM}\n\n${RELEASING}## History\n\n${HISTORY}\n`;
const SLIMMED = `${opening('')}## Reviews\n\n${SOFT}\n\nBefore a release, read [the steps](docs/ops/releasing.md).\n`;

describe("slimming with the user's own agent", () => {
  let editor: Editor;
  let scratch: Scratch;
  const view = () => editor.webview();
  const button = (name: string) => view().getByRole('button', { name, exact: true });
  const region = (name: string) => view().getByRole('region', { name, exact: true });
  const verdict = (text: string | RegExp) => view().locator('header').getByText(text).waitFor();
  // The browser lets only the focused frame read it.
  const clipboard = () => editor.page.evaluate<string>('window.focus(), navigator.clipboard.readText()');
  const notified = (text: RegExp) =>
    until(String(text), async () => (await editor.notifications()).some((one) => text.test(one)));
  const agentsFile = (name: string) => scratch.path(`~/agent/${name}`);
  let turns = 0;

  /** Has the running agent write files and audit them. Gives what the audit printed. */
  async function agentDoes(turn: { files?: object; reasons?: object }): Promise<string> {
    const name = `turn-${++turns}`;
    scratch.write({ '~/agent/next': JSON.stringify(turn) });
    fs.renameSync(agentsFile('next'), agentsFile(`${name}.json`));
    return until('the agent', () => fs.existsSync(agentsFile(name)) && fs.readFileSync(agentsFile(name), 'utf8'));
  }

  before(async () => {
    scratch = new Scratch({ 'CLAUDE.md': ORIGINAL }, 'my shop');
    // The only programs are the agent, git and what the editor's server needs. There is no `node`.
    const script = path.join(ROOT, 'test/support/scriptedAgent.mjs');
    scratch.write({ '~/bin/claude': `#!/bin/sh\nexec '${process.execPath}' '${script}' "$@"\n` });
    fs.chmodSync(scratch.path('~/bin/claude'), 0o755);
    for (const name of ['git', 'sh']) scratch.write({ [`~/bin/${name}`]: { link: findProgram(scratch.host, name) } });
    // The editor must not take the usual PATH of a login shell, which could hold a real agent.
    const env = { PATH: scratch.path('~/bin'), VSCODE_CLI: '1' };
    scratch.write({ '~/.profile': `PATH='${env.PATH}'\n` });
    editor = await launch({ folder: scratch.dir, home: scratch.home, restricted: true, env });
    await editor.page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
    await until('the budget', () => editor.statusItem('budget'));
  });
  after(() => editor?.close());

  it('starts neither an agent nor git in Restricted Mode', async () => {
    await editor.pressInWalkthrough('Slim it', 'Slim with My Agent');
    await notified(/Nothing is started.*Trust this workspace/);
    await editor.pressInWalkthrough('Slim it', 'Audit Changed Instructions');
    await notified(/The audit runs git.*Trust this workspace/);
    await editor.runCommand('Clear All Notifications');
    await editor.grantTrust();
    await until('trust', async () => !(await editor.statusItem('status.workspaceTrust')));
    await editor.runCommand('View: Close All Editors');
  });

  it('refuses without git, and says what to do about uncommitted changes', async () => {
    await editor.pressInWalkthrough('Slim it', 'Slim with My Agent');
    await notified(/not in a git repository.*git init/);
    await editor.runCommand('Clear All Notifications');
    scratch.commit().write({ 'CLAUDE.md': `${ORIGINAL}\nAnswer briefly.\n` });
    await editor.runCommand('Context Rent: Slim with My Agent');
    assert.match(await editor.dialogText(), /CLAUDE\.md has uncommitted changes.*Commit or stash/);
    await editor.clickDialogButton('Cancel');
    assert.ok(!scratch.exists('~/agent'));
  });

  it('audits an edit by hand, with no agent', async () => {
    scratch.write({ 'CLAUDE.md': ORIGINAL.replace(RULE, '') });
    await editor.runCommand('Context Rent: Audit Changed Instructions');
    await verdict('1 passage lost without a reason');
    scratch.write({ 'CLAUDE.md': ORIGINAL });
    await verdict('No instruction has changed');
  });

  it('copies the job, or puts it into the chat', async () => {
    await editor.runCommand('Context Rent: Slim with My Agent');
    await editor.pick('Copy the job');
    await notified(/on the clipboard/);
    assert.match(await clipboard(), /CLAUDE\.md:\d+ "Releasing"[^]*context-rent'? audit/);
    await editor.runCommand('Clear All Notifications');
    await editor.runCommand('Context Rent: Slim with My Agent');
    await editor.pick("The editor's chat");
    await editor.page.locator('.interactive-input-editor', { hasText: /stale\sfacts|Slim\sthis/ }).waitFor();
    await editor.runCommand('View: Toggle Secondary Side Bar Visibility');
    await editor.runCommand('View: Close All Editors');
  });

  it('starts the installed agent from the plan, and shows its edit', async () => {
    await editor.runCommand('Context Rent: Slimming Plan');
    await button('Slim with My Agent').click();
    await editor.pick('Claude Code');
    await editor.page.locator('.tab', { hasText: 'Slimming Plan' }).waitFor({ state: 'detached' });
    await verdict('Waiting for your agent');
    assert.equal(scratch.git('status', '--porcelain', '--ignored'), '');

    const printed = await agentDoes({ files: { 'CLAUDE.md': SLIMMED } });
    assert.match(printed, /^status 1\n[^]*docs\/ops\/releasing\.md[^]*force-push/);
    await verdict('1 problem and 62 passages lost');
    await region('Problems').getByText('docs/ops/releasing.md').waitFor();
  });

  it('follows a new file and the reasons, also once the agent has committed', async () => {
    const files = { 'docs/ops/releasing.md': RELEASING };
    const printed = await agentDoes({ files, reasons: { 'CLAUDE.md#history': 'It guides no work.' } });
    await verdict('The audit fails: 1 passage lost without a reason');
    scratch.commit();
    await verdict(/Claude Code [\d,]+ → [\d,]+ \([\d.]+% less\)/.exec(printed)![0]);
    assert.match(await region('Lost').innerText(), /Rule Never force-push/);
    assert.match(await region('Lost, with a reason').innerText(), /market stall[^]*It guides no work/);
    assert.match(await region('Moved').innerText(), /60 passages to docs\/ops\/releasing\.md/);
    assert.match(await region('Reworded').locator('del').innerText(), /^You must run/);
    assert.equal(await region('Reworded').locator('ins').innerText(), SOFT);
  });

  it('opens the diff at the line of a loss', async () => {
    await region('Lost, with a reason').getByTitle('Show the diff').click();
    await editor.page.locator('.tab.active', { hasText: 'before ↔ now' }).waitFor();
    await editor.page
      .locator('.monaco-diff-editor .view-line:visible', { hasText: /market\sstall/ })
      .first()
      .waitFor();
    await editor.runCommand('View: Close Editor');
  });

  it('restores one passage in one edit that can be undone, and copies the summary', async () => {
    await region('Lost').getByRole('button', { name: 'Restore' }).click();
    await verdict('The audit passes: each loss has a reason');
    assert.equal(scratch.read('CLAUDE.md'), SLIMMED.replace('cents.\n', `cents.\n${RULE}`));
    assert.match(await agentDoes({}), /^status 0/);
    await button('Copy summary').click();
    await until('the summary', async () => /^## Audit[^]*It guides no work/.test(await clipboard()));

    await editor.openFile('CLAUDE.md');
    await editor.page.keyboard.press('ControlOrMeta+z');
    await editor.page.locator('.tab.active.dirty').waitFor();
    await editor.save();
    assert.equal(scratch.read('CLAUDE.md'), SLIMMED);
  });
});
