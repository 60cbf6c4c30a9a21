import assert from 'node:assert/strict';
import { parse } from 'yaml';
import { launch, until, type Editor } from '../harness/editor';
import { prose, Scratch, server } from '../../support/workspace';

describe('what the editor leaves on disk', () => {
  const YAML = 'context-rent.yaml';
  let editor: Editor;
  let scratch: Scratch;

  async function setCeiling(reason: string, awaited = /The ceiling is/): Promise<string> {
    await editor.runCommand('Notifications: Clear All Notifications');
    await editor.runCommand('Context Rent: Set Ceiling');
    await editor.page.getByText('Set the ceiling for').waitFor();
    await editor.answer(reason);
    return until('the message', async () => (await editor.notifications()).find((it) => awaited.test(it)));
  }

  before(async () => {
    scratch = new Scratch({
      'AGENTS.md': prose(10),
      [YAML]: 'version: 1\nclient: codex\n',
      '.mcp.json': { mcpServers: { maps: server('maps.json') } },
    });
    editor = await launch({ folder: scratch.dir, home: scratch.home });
    await until('the budget', () => editor.statusItem('budget'));
    await editor.openFile(YAML);
  });
  after(() => editor?.close());

  it("saves a ceiling in the open file, and predicts no failure for another client's server", async () => {
    const message = await setCeiling('First');
    const { status } = await scratch.cli('check');
    assert.deepEqual(
      [parse(scratch.read(YAML)).ceilings?.codex.reason, /will fail/.test(message), status],
      ['First', false, 0],
    );
  });

  it('saves unsaved typing, also when the ceiling needs no change', async () => {
    await editor.goToLine(1);
    await editor.type('# Ours\n');
    await setCeiling('First');
    assert.match(scratch.read(YAML), /^# Ours\n/);
  });

  it('sets no ceiling that it cannot count', async () => {
    const text = 'version: 1\nclient: claude-code\n';
    scratch.write({ [YAML]: text });
    await editor.page.locator('.view-line', { hasText: 'claude-code' }).waitFor();
    assert.match(await setCeiling('Second', /has not been measured/), /maps/);
    assert.equal(scratch.read(YAML), text);
  });
});
