import path from 'node:path';
import { ROOT, Scratch } from '../../support/workspace';
import { launch, until, type Editor } from '../harness/editor';

describe("the limits of the editor's own models", () => {
  let editor: Editor | undefined;
  after(() => editor?.close());

  it('divides by the limit that the provider lists', async function () {
    // Providers came with VS Code 1.104.
    if (Number(process.env.CONTEXT_RENT_EDITOR_VERSION?.split('.')[1] ?? Infinity) < 104) this.skip();
    const scratch = new Scratch({ 'AGENTS.md': 'Be brief.' });
    const opened = (editor = await launch({
      folder: scratch.dir,
      home: scratch.home,
      companion: path.join(ROOT, 'test/support/modelProvider'),
      settings: { 'contextRent.client': 'vscode-chat', 'contextRent.model': 'scripted' },
    }));
    await until("the provider's 100,000 tokens as the window", async () => {
      const text = (await opened.statusItem('budget'))?.text ?? '';
      const [percent, thousands] = [/([\d.]+)%/, /([\d.]+)k/i].map((pattern) => Number(pattern.exec(text)?.[1]));
      return Math.abs(percent! - thousands!) <= 1;
    });
  });
});
