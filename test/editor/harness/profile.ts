import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

export interface ProfileOptions {
  /** An empty scratch folder by default. */
  readonly home?: string;
  readonly env?: Readonly<Record<string, string>>;
  readonly settings?: Readonly<Record<string, unknown>>;
}

/** A throwaway editor profile, with an environment that leads nowhere near the user's own files and keys. */
export interface Profile {
  readonly folder: string;
  readonly home: string;
  readonly env: Readonly<Record<string, string>>;
  readonly args: readonly string[];
  remove(): void;
}

const SETTINGS = {
  'editor.cursorBlinking': 'solid',
  'extensions.autoCheckUpdates': false,
  'extensions.autoUpdate': false,
  'extensions.ignoreRecommendations': true,
  'files.autoSave': 'off',
  'files.simpleDialog.enable': true,
  'git.enabled': false,
  'security.workspace.trust.startupPrompt': 'never',
  'telemetry.telemetryLevel': 'off',
  'window.dialogStyle': 'custom',
  'workbench.reduceMotion': 'on',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.startupEditor': 'none',
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
};

const INHERITED = /^(PATH|PATHEXT|LANG|DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|XDG_RUNTIME_DIR|SYSTEMROOT|WINDIR|COMSPEC)$/i;

export function createProfile(options: ProfileOptions = {}): Profile {
  // A short name, since the editor puts sockets below it.
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'rent-')));
  const inside = (name: string): string => path.join(folder, name);
  for (const name of ['home', 'tmp', 'data/User']) fs.mkdirSync(inside(name), { recursive: true });
  fs.writeFileSync(inside('data/User/settings.json'), JSON.stringify({ ...SETTINGS, ...options.settings }));
  const home = path.resolve(options.home ?? inside('home'));
  const inherited = Object.entries(process.env).filter(([name]) => INHERITED.test(name));
  return {
    folder,
    home,
    env: {
      ...(Object.fromEntries(inherited) as Record<string, string>),
      HOME: home,
      CONTEXT_RENT_SYSTEM_ROOT: inside('system'),
      TMPDIR: inside('tmp'),
      ...(process.platform === 'win32' && { USERPROFILE: home, TEMP: inside('tmp') }),
      // Keeps code-server from asking a marketplace.
      EXTENSIONS_GALLERY: '{}',
      ...options.env,
    },
    args: [`--user-data-dir=${inside('data')}`, `--extensions-dir=${inside('extensions')}`],
    remove: (): void => fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 }),
  };
}
