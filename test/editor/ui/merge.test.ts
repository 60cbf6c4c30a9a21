import assert from 'node:assert/strict';
import path from 'node:path';
import { launch, until, type Editor } from '../harness/editor';
import { Scratch, tool } from '../../support/workspace';

describe('the preview of a merge', () => {
  let editor: Editor;
  after(() => editor?.close());

  it('opens from the finding, and changes no file', async () => {
    const scratch = new Scratch({
      'context-rent.yaml':
        'client: desk\nrules: { overlap: off, missing-when-not: off }\nagents:\n  desk: { tools: tools.json }\n',
      'tools.json': ['north', 'south', 'east'].map((it) =>
        tool(`get_${it}_sales`, `Gets the sales of the ${it} region.`, ['month']),
      ),
    });
    const before = scratch.read('tools.json');
    editor = await launch({ folder: scratch.dir, home: scratch.home });
    await until('the budget', () => editor.statusItem('budget'));
    await editor.openFile('tools.json');
    await until('the finding', () => editor.squiggles('info'));
    await editor.goToLine(4, 30);
    await editor.quickFix(/Preview them as one tool/);
    await until('the preview', async () => {
      const counts = editor.page.frames().map((frame) =>
        frame
          .getByText('get_sales replaces 3 tools')
          .count()
          .catch(() => 0),
      );
      return (await Promise.all(counts)).some(Boolean);
    });
    const folder = process.env.CONTEXT_RENT_SCREENSHOTS;
    if (folder) await editor.screenshot(path.join(folder, 'merge.png'));
    assert.equal(scratch.read('tools.json'), before);
  });
});
