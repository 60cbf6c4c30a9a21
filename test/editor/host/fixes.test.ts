import assert from 'node:assert/strict';
import fs from 'node:fs';
import * as vscode from 'vscode';
import { PYTHON_SERVER, twoServers, TYPESCRIPT_SERVER } from '../../support/rivals';
import { server, skill } from '../../support/workspace';
import { internals, lenses, open, pathOf, remove, until, write } from './support';

const warnings = (uri: vscode.Uri) =>
  vscode.languages
    .getDiagnostics(uri)
    .filter(({ source, severity }) => source === 'Context Rent' && severity === vscode.DiagnosticSeverity.Warning);

async function runFix(uri: vscode.Uri, title: RegExp): Promise<void> {
  const { command } = await until(`the fix ${title}`, async () => {
    const [diagnostic] = warnings(uri);
    const actions =
      diagnostic &&
      // The editor cancels a request for actions when the document changes under it.
      (await vscode.commands
        .executeCommand<vscode.CodeAction[]>('vscode.executeCodeActionProvider', uri, diagnostic.range)
        .then(undefined, (error) => (error.name === 'Canceled' ? undefined : Promise.reject(error))));
    return actions?.find((action) => title.test(action.title));
  });
  // The tests in `ui` type into the real box.
  const { showInputBox } = vscode.window;
  Object.assign(vscode.window, { showInputBox: async () => 'returns' });
  try {
    await vscode.commands.executeCommand(command!.command, ...command!.arguments!);
  } finally {
    Object.assign(vscode.window, { showInputBox });
  }
}

describe('quick fixes', () => {
  afterEach(async () => {
    await vscode.workspace.saveAll();
    await vscode.commands.executeCommand('workbench.action.closeAllEditors');
    remove('server.ts', 'server.py', '.claude', '.mcp.json', 'first.json', 'second.json', 'waste.json');
  });

  for (const [name, text] of [
    ['server.ts', TYPESCRIPT_SERVER],
    ['server.py', PYTHON_SERVER],
  ] as const) {
    it(`names the rival in ${name}`, async () => {
      write(name, text);
      const { document } = await open(name);
      await until('a lens on the string', async () => (await lenses(name)).some((lens) => /tokens/.test(lens)));
      await runFix(document.uri, /In get_order, say.*\(\+\d+ tokens\)/);
      assert.match(document.getText(), /order details\. .*find_order/);
      await until('the warnings to go', () => warnings(document.uri).length === 0);
    });
  }

  it("opens a rule's section of the manual from its diagnostic", async () => {
    write('.claude/skills/a/SKILL.md', skill('a', 'Packs parcels. '.repeat(120)));
    const { document } = await open('.claude/skills/a/SKILL.md');
    const { code } = await until('a warning', () => warnings(document.uri)[0]);
    const { value, target } = code as { value: string; target: vscode.Uri };
    assert.equal(value, 'cut-off');
    await vscode.commands.executeCommand(target.path, ...JSON.parse(target.query));
    await until('the manual', () => /rules\.md/.test(vscode.window.tabGroups.activeTabGroup.activeTab?.label ?? ''));
  });

  it('names the rival in a skill', async () => {
    write('.claude/skills/a/SKILL.md', skill('a', 'Review a pull request for bugs and style problems.'));
    write('.claude/skills/b/SKILL.md', skill('b', 'Review a pull request for bugs and security problems.'));
    const { document } = await open('.claude/skills/a/SKILL.md');
    await runFix(document.uri, /In a, say/);
    assert.match(document.getText(), /problems\. For returns, use \W?b\W? instead\./);
    await until('the warnings to go', () => warnings(document.uri).length === 0);
  });

  it("turns off another party's tool from its catalog document", async () => {
    for (const [name, content] of Object.entries(twoServers())) write(name, content);
    for (const server of ['first', 'second'])
      await vscode.commands.executeCommand(
        'contextRent.importCatalog',
        { server },
        vscode.Uri.file(pathOf(`${server}.json`)),
      );
    await until('one summary', () => warnings(vscode.Uri.file(pathOf('.mcp.json'))).length === 1);
    await vscode.commands.executeCommand('contextRent.openCatalog', { server: 'second' });
    const { uri } = vscode.window.activeTextEditor!.document;
    await runFix(uri, /Turn off second\/find_order/);
    assert.match(fs.readFileSync(pathOf('.claude/settings.json'), 'utf8'), /"deny": \[\s*"mcp__second__find_order"/);
    await (await internals()).budget.refresh();
    await until('its warnings to go', () => !warnings(uri).some(({ message }) => message.includes('find_order')));
  });

  it("copies a summary of another party's waste for a bug report", async () => {
    const $defs = { Address: { description: 'A street, a town and a postal code. '.repeat(300) } };
    const meta = { 'anthropic/alwaysLoad': true };
    write('.mcp.json', { mcpServers: { wasteful: server('waste.json') } });
    write('waste.json', [
      { name: 'ship', description: 'Ships an order.', inputSchema: { type: 'object', $defs }, _meta: meta },
    ]);
    await vscode.commands.executeCommand(
      'contextRent.importCatalog',
      { server: 'wasteful' },
      vscode.Uri.file(pathOf('waste.json')),
    );
    const { document } = await open('.mcp.json');
    await runFix(document.uri, /Copy a summary/);
    assert.match(await vscode.env.clipboard.readText(), /^The tool definitions of wasteful .*\n- .*"\$defs"/);
  });
});
