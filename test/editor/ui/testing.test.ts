import assert from 'node:assert/strict';
import { launch, until } from '../harness/editor';
import { ORDER_TOOLS } from '../../support/rivals';
import { startStandInModel } from '../../support/standInModel';
import { Scratch, tool } from '../../support/workspace';

describe('the selection eval in the Testing view', () => {
  it('shows the cost, asks, and marks each case', async () => {
    const model = await startStandInModel();
    const scratch = new Scratch({
      'context-rent.yaml': 'agents: { mine: { model: claude-opus-4-5, tools: tools.json } }',
      'tools.json': [ORDER_TOOLS[0], tool('print_label', 'Print a shipping label.')],
      'cases.yaml':
        '- { query: Print a shipping label, expected: print_label }\n- { query: Get the order details, expected: print_label }\n',
    });
    const editor = await launch({
      folder: scratch.dir,
      home: scratch.home,
      settings: { 'contextRent.apiBaseUrl': model.url },
    });
    try {
      await until('the budget', () => editor.statusItem('budget'));
      await editor.openView('Testing');
      await editor.treeRow('Print a shipping label').waitFor();
      await editor.runCommand('Test: Run All Tests');
      await editor.page.getByText('Anthropic API key').waitFor();
      await editor.answer('dummy-key');
      // Checked before sending, so that a setting which did not apply cannot lead to the live API.
      assert.match(await editor.dialogText(), /Send 2 requests.*goes to http:\/\/127\.0\.0\.1:.*about [\d,]+ tokens/);
      assert.equal(model.requests.length, 0);
      await editor.clickDialogButton('Send');
      for (const label of [/Print a shipping label \(Passed/, /Get the order details \(Failed/])
        await editor.page.locator('.sidebar').getByLabel(label).first().waitFor();
    } finally {
      await editor.close();
      model.close();
    }
  });
});
