import { resolveCliPathFromVSCodeExecutablePath } from '@vscode/test-electron';
import spawn from 'cross-spawn';
import { _electron } from 'playwright-core';
import type { Desktop } from './install';
import type { Profile } from './profile';
import { PATIENCE_MS } from './until';
import { VIEWPORT, type EditorWindow, type WindowOptions } from './window';

const FLAGS = ['--no-sandbox', '--disable-gpu-sandbox', '--disable-updates', '--skip-welcome', '--skip-release-notes'];

/** Keeps the login shell's variables and the system's key chain out of a test. */
export const DESKTOP_ISOLATION = ['--force-disable-user-env', '--use-inmemory-secretstorage'];

/** Opens desktop VS Code through Playwright's Electron support. */
export async function openDesktop(
  { executable }: Desktop,
  profile: Profile,
  { target, extension, restricted }: WindowOptions,
): Promise<EditorWindow> {
  const args = [...FLAGS, ...DESKTOP_ISOLATION, ...profile.args, ...(restricted ? [] : ['--disable-workspace-trust'])];
  if (extension.endsWith('.vsix')) {
    const cli = resolveCliPathFromVSCodeExecutablePath(executable);
    const { status, stderr } = spawn.sync(cli, [...profile.args, '--install-extension', extension], {
      env: profile.env,
    });
    if (status !== 0) throw new Error(`${extension} could not be installed: ${String(stderr)}`);
  } else args.push(`--extensionDevelopmentPath=${extension}`);
  const application = await _electron.launch({ executablePath: executable, args: [...args, target], env: profile.env });
  const page = await application.firstWindow();
  page.setDefaultTimeout(PATIENCE_MS);
  await page.setViewportSize(VIEWPORT);
  return { page, close: () => application.close() };
}
