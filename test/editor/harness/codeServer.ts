import { execFile, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { chromium, type Browser } from 'playwright-core';
import { codeOf } from '../../../src/base/errors';
import { sha256 } from '../../../src/base/hash';
import { CODE_SERVER_ENTRY, type CodeServer } from './install';
import type { Profile } from './profile';
import { PATIENCE_MS, until } from './until';
import { VIEWPORT, type EditorWindow, type WindowOptions } from './window';

/** A module with `run()` for the extension host, and the two hooks that the workbench reports to. */
interface HostSuite {
  readonly path: string;
  readonly log: (level: string, values: unknown[]) => void;
  readonly exit: (code: number) => void;
}

interface Server {
  readonly authority: string;
  readonly password: string;
  stop(): void;
}

const BROWSER_ARGS = [
  '--disable-gpu',
  '--disable-quic',
  '--disable-background-networking',
  '--disable-component-update',
];

/** Starts code-server on loopback and opens it in headless Chromium. */
export async function openCodeServer(
  editor: CodeServer,
  profile: Profile,
  options: WindowOptions,
  suite?: HostSuite,
): Promise<EditorWindow> {
  const server = await startServer(editor, profile, options);
  let browser: Browser | undefined;
  const close = async (): Promise<void> => {
    try {
      await browser?.close();
    } finally {
      server.stop();
    }
  };
  try {
    browser = await chromium.launch({ executablePath: editor.chromium, args: BROWSER_ARGS });
    const page = await browser.newPage({ viewport: VIEWPORT });
    page.setDefaultTimeout(PATIENCE_MS);
    if (suite) {
      await page.exposeFunction('codeAutomationLog', suite.log);
      await page.exposeFunction('codeAutomationExit', suite.exit);
    }
    await page.request.post(`http://${server.authority}/login`, {
      form: { password: server.password },
      maxRedirects: 0,
    });
    await page.goto(addressOf(server, options, suite));
    return { page, close };
  } catch (error) {
    await close();
    throw error;
  }
}

function addressOf({ authority }: Server, { target, extension }: WindowOptions, suite?: HostSuite): string {
  const remote = (file: string): string => `vscode-remote://${authority}${pathToFileURL(file).pathname}`;
  const payload = [['skipWelcome', 'true']];
  if (!extension.endsWith('.vsix')) payload.push(['extensionDevelopmentPath', remote(extension)]);
  if (suite) payload.push(['extensionTestsPath', remote(suite.path)]);
  const kind = target.endsWith('.code-workspace') ? 'workspace' : 'folder';
  return `http://${authority}/?${kind}=${encodeURIComponent(target)}&payload=${encodeURIComponent(JSON.stringify(payload))}`;
}

async function startServer({ prefix }: CodeServer, profile: Profile, options: WindowOptions): Promise<Server> {
  // Not bin/code-server: that wrapper takes `node` from PATH and splits arguments on spaces.
  const node = path.join(prefix, 'bin/node');
  const base = [
    path.join(prefix, CODE_SERVER_ENTRY),
    `--config=${path.join(profile.folder, 'config.yaml')}`,
    ...profile.args,
  ];
  if (options.extension.endsWith('.vsix')) {
    await promisify(execFile)(node, [...base, '--install-extension', options.extension], { env: profile.env });
  }
  const flags = ['--bind-addr=127.0.0.1:0', '--disable-telemetry', '--disable-update-check', '--disable-proxy'];
  // The editor has a terminal, so other users of the machine must not reach it.
  const password = randomUUID();
  const child = spawn(node, [...base, ...flags, ...(options.restricted ? [] : ['--disable-workspace-trust'])], {
    // A plain password is checked with Argon2 on every request, which keeps the server busy for half a minute.
    env: { ...profile.env, HASHED_PASSWORD: sha256(password) },
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const stop = (): void => {
    process.off('exit', stop);
    try {
      // Its own process group holds the extension host and the file watchers too.
      if (child.pid) process.kill(-child.pid, 'SIGKILL');
    } catch (error) {
      if (codeOf(error) !== 'ESRCH') throw error;
    }
  };
  process.on('exit', stop);
  let log = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (log += String(chunk)));
  try {
    const authority = await until('code-server to start', () => {
      if (child.exitCode !== null) throw new Error(`code-server exited:\n${log}`);
      return /listening on http:\/\/(127\.0\.0\.1:\d+)/.exec(log)?.[1];
    });
    return { authority, password, stop };
  } catch (error) {
    stop();
    throw error;
  }
}
