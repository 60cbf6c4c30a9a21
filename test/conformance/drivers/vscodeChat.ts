import { execFileSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { PROMPT, type Driver, type Launch, type Run } from '../driver';
import { json } from '../fixtures/parts';
import { generateVscodeChat } from '../generators/vscodeChat';
import type { Content } from '../request';

/** The built-in extensions that have a part in a chat. The others only slow the start. */
const NEEDED = /^(copilot|github-authentication|mermaid.*|prompt-basics|markdown-basics)$/;
/**
 * Releases that the build pins and npm lacks. The server imports the SDK, so the public one stands in, but that takes
 * other options and cannot run the Copilot harness. Only the local harness is recorded.
 */
const STAND_INS = {
  '@microsoft/copilot-sdk': 'npm:@github/copilot-sdk@1.0.34',
  '@vscode/diff': 'latest',
  '@vscode/proxy-agent': 'latest',
};

const SETTINGS = {
  'chat.defaultToCopilotHarness': false,
  'chat.editor.preferCopilotHarness': false,
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
};

export const vscodeChat: Driver = {
  id: 'vscode-chat',
  npm: { name: 'code-server', version: '4.151.0' },
  prepare,
  launch,
  ownFiles,
  families: [['claude-sonnet-4.6'], ['claude-sonnet-5'], ['gpt-5.5'], ['gpt-4.1']],
  variants: {},
  lines,
  fixtures: [],
  generate: generateVscodeChat,
};

/** In place of the package's own script, which compiles modules that a chat does not need. */
function prepare(installed: string): void {
  const runtime = join(installed, 'runtime');
  if (existsSync(runtime)) return;
  const cwd = join(installed, 'lib', 'vscode');
  const run = (program: string, ...args: string[]): unknown => execFileSync(program, args, { cwd, stdio: 'inherit' });
  run('npm', 'pkg', 'set', ...Object.entries(STAND_INS).map(([name, range]) => `dependencies[${name}]=${range}`));
  run('npm', 'install', '--omit=dev', '--ignore-scripts', '--legacy-peer-deps', '--no-audit', '--no-fund');
  // The host of the Copilot harness would be loaded again and again, only to fail.
  rmSync(join(cwd, 'out/vs/platform/agentHost/node/agentHostMain.js'), { force: true });
  run('micromamba', 'create', '-y', '-q', '-p', runtime, '--override-channels', '-c', 'conda-forge', 'nodejs=24');
}

function ownFiles(model: string, url: string): Record<string, string> {
  const apiType = model.startsWith('claude')
    ? 'messages'
    : model.startsWith('gpt-5')
      ? 'responses'
      : 'chat-completions';
  const abilities = { toolCalling: true, vision: true, maxInputTokens: 200_000, maxOutputTokens: 16_000 };
  const models = [{ id: model, name: model, url: `${url}/v1/${apiType.replace('-', '/')}`, ...abilities }];
  return {
    '~/.config/Code/User/settings.json': json(SETTINGS),
    '~/.config/Code/User/chatLanguageModels.json': json([{ name: 'Mock', vendor: 'customendpoint', apiType, models }]),
  };
}

function launch({ installed, workspace: { model }, url, home, scratch }: Run): Launch {
  const beside = (name: string): string => fileURLToPath(new URL(name, import.meta.url));
  const [data, asker] = [join(home, '.config', 'Code'), join(scratch, 'extensions', 'asker')];
  for (const folder of [join(data, 'User'), asker]) mkdirSync(folder, { recursive: true });
  for (const [path, text] of Object.entries(ownFiles(model, url))) writeFileSync(join(home, path.slice(2)), text);
  const manifest = { name: 'asker', publisher: 'test', version: '1.0.0', engines: { vscode: '^1.99.0' } };
  writeFileSync(join(asker, 'package.json'), json({ ...manifest, main: 'main.cjs', activationEvents: ['*'] }));
  copyFileSync(beside('vscodeAsker.cjs'), join(asker, 'main.cjs'));
  return {
    command: [
      ...[process.execPath, beside('vscodeWindow.mjs'), '/usr/bin/chromium'],
      ...[join(installed, 'runtime', 'bin', 'node'), join(installed, 'out', 'node', 'entry.js')],
      ...['--auth=none', '--bind-addr=127.0.0.1:0', '--disable-telemetry', '--disable-update-check'],
      ...['--disable-workspace-trust', `--user-data-dir=${data}`, `--extensions-dir=${join(asker, '..')}`],
    ],
    env: {
      CONTEXT_RENT_PROMPT: PROMPT,
      NODE_COMPILE_CACHE: join(installed, 'compiled'),
      VSCODE_SKIP_BUILTIN_EXTENSIONS: spareExtensions(join(installed, 'lib', 'vscode', 'extensions')).join(),
    },
  };
}

function spareExtensions(folder: string): string[] {
  return readdirSync(folder)
    .filter((name) => !NEEDED.test(name))
    .map((name) => join(folder, name, 'package.json'))
    .filter((path) => existsSync(path))
    .map((path) => JSON.parse(readFileSync(path, 'utf8')) as { publisher: string; name: string })
    .map(({ publisher, name }) => `${publisher}.${name}`);
}

function lines({ texts }: Content): Record<string, string> {
  const entries = texts.join('\n').matchAll(/<(skill|agent)>\s*<name>(.*?)<\/name>.*?<\/\1>\n/gs);
  return Object.fromEntries([...entries].map(([entry, kind, name]) => [`${kind}:${name}`, entry]));
}
