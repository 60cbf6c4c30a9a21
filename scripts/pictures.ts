// Usage: npx tsx scripts/pictures.ts. Retakes every picture in docs/pictures, in one launch of the real editor.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { launch, until, type Editor } from '../test/editor/harness/editor';

type Box = Record<'x' | 'y' | 'width' | 'height', number>;

const ROOT = path.resolve(import.meta.dirname, '..');
const FOLDERS = { shop: 'examples', library: 'examples/library-server', bodega: 'examples/agente' };
const OVERVIEW = { width: 1150, height: 540 };
const SETTINGS = {
  'breadcrumbs.enabled': false,
  'editor.minimap.enabled': false,
  'editor.stickyScroll.enabled': false,
  'editor.wordWrap': 'on',
  'remote.autoForwardPorts': false,
  'editor.occurrencesHighlight': 'off',
};

function node(...args: string[]): void {
  execFileSync(process.execPath, args, { cwd: ROOT, stdio: 'inherit' });
}

/** Copies the examples into one workspace, so that one window can show them all. */
function stage(scratch: string): string {
  for (const [name, source] of Object.entries(FOLDERS)) {
    fs.cpSync(path.join(ROOT, source), path.join(scratch, name), { recursive: true });
  }
  const shop = path.join(scratch, 'shop');
  for (const nested of ['library-server', 'agente', 'agente-ligero']) {
    fs.rmSync(path.join(shop, nested), { recursive: true });
  }
  fs.writeFileSync(path.join(shop, 'context-rent.yaml'), 'version: 1\nclient: claude-code\n');
  const git = ['-c', 'user.name=Example', '-c', 'user.email=example@example.com'];
  for (const args of [['init'], ['add', '.'], ['commit', '-m', 'Start']])
    execFileSync('git', [...git, ...args], { cwd: shop, env: { PATH: process.env.PATH }, stdio: 'ignore' });
  const workspace = path.join(scratch, 'examples.code-workspace');
  fs.writeFileSync(workspace, JSON.stringify({ folders: Object.keys(FOLDERS).map((name) => ({ path: name })) }));
  return workspace;
}

async function boxOf({ page }: Editor, selector: string): Promise<Box> {
  const box = await page.locator(selector).first().boundingBox();
  if (!box) throw new Error(`${selector} is not on screen.`);
  return box;
}

async function save({ page }: Editor, name: string, clip: Box): Promise<void> {
  await page.screenshot({ path: path.join(ROOT, 'docs/pictures', `${name}.png`), clip });
}

/** The open menu of quick fixes, and the lines above it. */
async function aroundMenu(editor: Editor): Promise<Box> {
  const { y } = await boxOf(editor, '.action-widget');
  return { ...(await boxOf(editor, '.part.editor')), y: y - 96, height: 268 };
}

async function showQuickFixes(editor: Editor, file: string, text: string, title: RegExp): Promise<void> {
  const { page } = editor;
  await editor.openFile(file);
  await until('the lenses', async () => (await editor.codeLenses()).length > 0);
  const fix = page.locator('.action-widget .monaco-list-row', { hasText: title }).first();
  await until(`the quick fix ${title}`, async () => {
    // The click also closes a menu that opened before the findings were in.
    await page.mouse.move(0, 0);
    await page
      .locator('.view-line span span', { hasText: text })
      .first()
      .click({ position: { x: 30, y: 8 }, force: true });
    await page.keyboard.press('ControlOrMeta+.');
    return fix.waitFor({ timeout: 2_000 }).then(
      () => true,
      () => false,
    );
  });
}

async function takePlan(editor: Editor): Promise<void> {
  await editor.openFile('CLAUDE.md');
  await until('the budget', async () => /Claude Code/.test((await editor.statusItem('budget'))?.text ?? ''));
  await editor.runCommand('Context Rent: Slimming Plan');
  await editor.webview().locator('header').getByText('Saves').first().waitFor();
  await save(editor, 'plan', { ...(await boxOf(editor, '.part.editor')), height: 430 });
}

async function takeServer(editor: Editor): Promise<void> {
  await editor.openFile('server.mjs');
  await showQuickFixes(editor, 'server.mjs', 'Searches the catalogue', /find_books/);
  await save(editor, 'server', await aroundMenu(editor));
}

async function takeAgent(editor: Editor, scratch: string): Promise<void> {
  const lines = fs.readFileSync(path.join(scratch, 'bodega/herramientas.py'), 'utf8').split('\n');
  await editor.openFile('herramientas.py');
  await editor.goToLine(lines.findIndex((line) => line.includes('def buscar_pedidos_por_cliente')) + 8);
  await showQuickFixes(editor, 'herramientas.py', 'Busca pedidos', /Preview them as one tool/);
  await save(editor, 'agent', await aroundMenu(editor));
}

/** Moves the two long procedures to linked files, and deletes two steps, of which one is a rule. */
function slim(shop: string): void {
  const file = path.join(shop, 'AGENTS.md');
  let text = fs.readFileSync(file, 'utf8');
  for (const [heading, target, pointer] of [
    ['Refunding an order', 'docs/refunds.md', 'When a customer asks for money back'],
    ['Tracing a late or lost parcel', 'docs/parcels.md', 'When a parcel has missed its date'],
  ] as const) {
    const [section] = new RegExp(`## ${heading}[^]*?(?=## )`).exec(text)!;
    fs.writeFileSync(path.join(shop, target), section);
    text = text.replace(section, `${pointer}, read [${target}](${target}).\n\n`);
  }
  fs.writeFileSync(file, text.replace(/^(8\. Do not admit or deny|5\. Point out that domestic).*\n/gm, ''));
}

async function takeAudit(editor: Editor, scratch: string): Promise<void> {
  slim(path.join(scratch, 'shop'));
  await editor.page.setViewportSize({ width: 900, height: 1100 });
  await editor.runCommand('View: Toggle Primary Side Bar Visibility');
  await editor.runCommand('Context Rent: Audit Changed Instructions');
  const moved = (await editor.webview().getByRole('region', { name: 'Moved', exact: true }).boundingBox())!;
  const part = await boxOf(editor, '.part.editor');
  await editor.page.mouse.move(0, 0);
  await save(editor, 'audit', { ...part, height: moved.y + moved.height + 12 - part.y });
}

async function takeOverview(editor: Editor): Promise<void> {
  await editor.openFile('draft-response/SKILL.md');
  await until('the budget', async () => /Claude Code/.test((await editor.statusItem('budget'))?.text ?? ''));
  await editor.runCommand('Context Rent: Set Context Window');
  await editor.page.locator('.quick-input-message', { hasText: /window|tokens/i }).waitFor();
  await editor.answer('128k');
  await until('the warning', async () => (await editor.statusItem('budget'))?.kind);
  await editor.openView('Context Rent');
  await editor.page.setViewportSize(OVERVIEW);
  await editor.treeRow('shop').waitFor();
  const edge = await boxOf(editor, '.part.sidebar');
  await editor.page.mouse.move(edge.x + edge.width, 300);
  await editor.page.mouse.down();
  await editor.page.mouse.move(420, 300);
  await editor.page.mouse.up();
  await showQuickFixes(editor, 'draft-response/SKILL.md', 'customer', /write-reply/);
  await save(editor, 'overview', { ...OVERVIEW, x: 0, y: edge.y, height: OVERVIEW.height - edge.y });
}

const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'rent-')));
try {
  const [home, extension] = [path.join(scratch, 'home'), path.join(scratch, 'context-rent.vsix')];
  fs.mkdirSync(home);
  const folder = stage(scratch);
  node('esbuild.mjs');
  node('scripts/package.mjs', extension);
  execFileSync(process.execPath, [path.join(ROOT, 'dist/cli.js'), 'snapshot', '--measure', '--home', home], {
    cwd: path.join(scratch, 'shop'),
    env: { PATH: process.env.PATH },
  });
  const editor = await launch({ folder, home, extension, settings: SETTINGS });
  try {
    // A tall window lets each menu open below its line.
    await editor.page.setViewportSize({ width: 1000, height: 1100 });
    await editor.runCommand('View: Toggle Primary Side Bar Visibility');
    for (const take of [takePlan, takeServer, takeAgent, takeOverview, takeAudit]) {
      await editor.runCommand('View: Close All Editors');
      await take(editor, scratch);
    }
  } finally {
    await editor.close();
  }
} finally {
  fs.rmSync(scratch, { recursive: true, force: true });
}
