import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import os from 'node:os';
import path from 'node:path';
import * as vscode from 'vscode';
import { prose, skill, tool } from '../../support/workspace';
import { folder, internals, lenses, pathOf, remove, rowsUnder, write } from './support';

const CLI = path.join(import.meta.dirname, '../../../dist/cli.js');
const SERVER = { command: 'agreed' };
const CONFIGS = {
  'claude-code': ['.mcp.json', { mcpServers: { notes: SERVER } }],
  opencode: ['opencode.json', { mcp: { notes: { type: 'local', command: ['agreed'] } } }],
  codex: ['.codex/config.toml', '[mcp_servers.notes]\ncommand = "agreed"\n'],
  gemini: ['.gemini/settings.json', { mcpServers: { notes: SERVER } }],
  cursor: ['.cursor/mcp.json', { mcpServers: { notes: SERVER } }],
} as const;

const count = (tokens: number) => tokens.toLocaleString('en-US');
const moreIn = (text: unknown) => /≈[\d,]+ more when used/.exec(String(text))?.[0];

describe('one figure everywhere', () => {
  before(() => {
    for (const [file, content] of Object.values(CONFIGS)) write(file, content);
    write('.agents/skills/pack/SKILL.md', skill('pack', 'Packs a parcel.'));
    write('catalog.json', {
      instructions: prose(2),
      tools: [tool('add_note', prose(3), ['text']), tool('list_notes')],
    });
  });
  after(async () => {
    await vscode.commands.executeCommand('workbench.action.closeAllEditors');
    remove('.mcp.json', 'opencode.json', '.codex', '.gemini', '.cursor', '.agents', 'catalog.json');
    await vscode.commands.executeCommand('contextRent.switchClient', 'claude-code');
  });

  for (const [client, [config]] of Object.entries(CONFIGS)) {
    it(`holds the bar, its tooltip, the tree, a lens, the Agents view and the page to the report for ${client}`, async () => {
      const { core, statusBar, tree, clients } = await internals();
      await vscode.commands.executeCommand('contextRent.switchClient', client);
      await vscode.commands.executeCommand(
        'contextRent.importCatalog',
        undefined,
        vscode.Uri.file(pathOf('catalog.json')),
      );
      const args = [CLI, 'report', folder, '--client', client, '--home', os.homedir(), '--json'];
      const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' };
      const report = JSON.parse(execFileSync(process.execPath, args, { env, encoding: 'utf8' }));
      const [total, share] = [
        count(report.total),
        `${Math.floor(report.share * 1000 + 1e-9) / 10}%`.replace(/^0%/, '<0.1%'),
      ];

      const top = tree.getTreeItem((await tree.getChildren())[0]!);
      const column = (await clients.getChildren())
        .map((node) => clients.getTreeItem(node))
        .find(({ id }) => id === client)!;
      const views = {
        tooltip: (statusBar.tooltip as vscode.MarkdownString).value.replaceAll('\\', ''),
        tree: `${top.label} ${top.description}`,
        agents: String(column.description),
        page: /class="headline">([^<]*)/.exec((await core.changes.page(undefined)).html)![1]!.replace('&lt;', '<'),
      };
      for (const [view, text] of Object.entries(views))
        assert.ok(text.includes(total) && text.includes(share), `${view} lacks ${total} or ${share}: ${text}`);
      const [, shown, thousands] = /· ≈?([\d.]+)(k?) ·/.exec(statusBar.text)!;
      assert.ok(
        statusBar.text.includes(report.complete ? share : `≥${share.replace('<0.1%', '0')}`) &&
          Math.abs(Number(shown) * (thousands ? 1000 : 1) - report.total) <= 50,
      );

      const ofServer = report.items.filter(({ server, load }: any) => server === 'notes' && load !== 'never');
      const cost = count(ofServer.reduce((sum: number, { tokens }: any) => sum + tokens, 0));
      const row = tree.getTreeItem((await rowsUnder('Tools')).find(({ label }) => label === 'notes')!);
      const lens = (await lenses(config)).find((title) => /2 tools/.test(title))!;
      assert.ok(
        String(row.label).includes(`${cost} · notes`) && lens.includes(`${cost} tokens`),
        `${row.label}; ${lens}`,
      );
      assert.equal(moreIn(row.description), moreIn(lens));
    });
  }
});
