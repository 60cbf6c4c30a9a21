import assert from 'node:assert/strict';
import { launch, until, type Editor } from '../harness/editor';
import { supportFile } from '../../support/mcp/servers';
import { Scratch, tool } from '../../support/workspace';

const COMMAND = 'Context Rent: Measure MCP Servers';

describe('measuring servers', () => {
  let editor: Editor;
  let scratch: Scratch;

  /** Each server waits for `release`. One named "broken" then fails, since its catalog is missing. */
  const configure = (...names: string[]) => {
    const entry = (name: string) => ({
      command: process.execPath,
      args: [supportFile('gatedServer.mjs'), name === 'broken' ? 'missing.json' : 'tools.json', name],
    });
    scratch.write({ '.mcp.json': { mcpServers: Object.fromEntries(names.map((name) => [name, entry(name)])) } });
  };
  const release = (name: string) => scratch.write({ [`${name}.go`]: '' });
  const starts = (name: string) =>
    scratch.exists(`${name}.pids`) ? scratch.read(`${name}.pids`).split('\n').filter(Boolean).map(Number) : [];
  const isRunning = (name: string) =>
    starts(name).some((pid) => {
      try {
        return process.kill(pid, 0);
      } catch {
        return false;
      }
    });
  const notice = (text: RegExp, patience?: number) =>
    until(
      `the notification ${text}`,
      async () => (await editor.notifications()).find((each) => text.test(each)),
      patience,
    );
  const press = (text: RegExp, name: string) =>
    editor.page
      .locator('.notifications-toasts .notification-list-item', { hasText: text })
      .getByRole('button', { name })
      .click();
  /** `runCommand` presses Escape, which would hide the notifications of earlier runs. */
  const measure = async (...unapproved: string[]) => {
    await editor.page.keyboard.press('F1');
    await editor.page.locator('.quick-input-box input').fill(`>${COMMAND}`);
    await editor.pick(COMMAND);
    for (const name of unapproved) {
      await until(`consent for ${name}`, async () => (await editor.dialogText()).includes(`"${name}"`));
      await editor.clickDialogButton('Measure');
    }
  };
  const closeTrustPage = async () => {
    await editor.runCommand('View: Close All Editors');
    await editor.page.locator('.workspace-trust-editor').waitFor({ state: 'hidden' });
  };
  const itemsOf = async (name: string) => {
    const { json } = await scratch.cli('report', '--json', '--client', 'claude-code');
    const items = json.items.filter(({ id }) => id.includes(name));
    assert.notEqual(items.length, 0);
    return items;
  };
  const isMeasured = async (name: string) => (await itemsOf(name)).every(({ tokens }) => tokens !== null);

  before(async () => {
    scratch = new Scratch({ 'CLAUDE.md': 'Be brief.\n', 'tools.json': [tool('find_note')] });
    configure('untrusted');
    editor = await launch({
      folder: scratch.dir,
      home: scratch.home,
      restricted: true,
      settings: { 'contextRent.serverTimeout': 600 },
    });
  });
  after(() => editor?.close());

  it('says why it is off in Restricted Mode, and leads to the trust page', async () => {
    await editor.pressInWalkthrough('See the cost', 'Measure MCP Servers');
    await notice(/Measuring is off in Restricted Mode, because/);
    await press(/Measuring is off/, 'Manage Workspace Trust');
    await editor.page.locator('.workspace-trust-editor').waitFor();
    assert.deepEqual(starts('untrusted'), []);
    await closeTrustPage();
  });

  describe('once the folder is trusted', () => {
    before(async () => {
      await editor.grantTrust();
      await until('trust', async () => !(await editor.statusItem('status.workspaceTrust')));
      await closeTrustPage();
    });
    beforeEach(() => editor.runCommand('Notifications: Clear All Notifications'));

    const startApart = async (earlier: string, later: string) => {
      configure(earlier);
      await measure(earlier);
      await notice(new RegExp(`servers: ${earlier}$`));
      configure(earlier, later);
      await measure(later);
      await notice(new RegExp(`servers: ${later}$`));
      await until('both servers', () => isRunning(earlier) && isRunning(later));
    };

    it('lets the first server finish when a second is started, and starts neither twice', async () => {
      await startApart('alder', 'birch');
      // The editor shows no toast for a message that closely follows three others.
      await until('the answer to another run', async () => {
        await measure();
        return notice(/^Already being measured: alder, birch\.$/, 5_000).catch(() => undefined);
      });
      for (const name of ['alder', 'birch']) {
        release(name);
        await until(`${name} to be measured`, () => isMeasured(name));
        assert.equal(starts(name).length, 1);
      }
    });

    it('cancels only the run whose button is pressed', async () => {
      await startApart('cedar', 'hazel');
      await press(/servers: cedar/, 'Cancel');
      await until('the cancelled server to end', () => !isRunning('cedar'));
      release('hazel');
      await until('the other to be measured', () => isMeasured('hazel'));
      assert.equal(await isMeasured('cedar'), false);
    });

    it('names the servers that are running now', async () => {
      const names = ['larch', 'maple', 'rowan', 'willow'];
      configure(...names);
      await measure(...names);
      await notice(/: larch, maple, rowan \(0 of 4 done\)$/);
      release('maple');
      await notice(/: larch, rowan, willow \(1 of 4 done\)$/);
      names.forEach(release);
      await until('the run to end', async () => (await editor.notifications()).length === 0);
    });

    it('keeps and reports what came before Cancel, and stores no failure for the cancelled server', async () => {
      configure('broken', 'quick', 'stalled');
      const untried = await itemsOf('stalled');
      release('broken');
      release('quick');
      await measure('broken', 'quick', 'stalled');
      await notice(/: stalled \(2 of 3 done\)$/);
      await press(/stalled/, 'Cancel');
      await notice(/^Cancelled: stalled\. Measured: quick\. Not measured: broken: /);
      await until('the cancelled server to end', () => !isRunning('stalled'));
      assert.ok(await isMeasured('quick'));
      assert.match(JSON.stringify(await itemsOf('broken')), /missing\.json/);
      assert.deepEqual(await itemsOf('stalled'), untried);
    });
  });
});
