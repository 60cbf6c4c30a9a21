import fs from 'node:fs';
import path from 'node:path';
import { openCodeServer } from './codeServer';
import { openDesktop } from './desktop';
import { provideEditor } from './install';
import { createProfile, type ProfileOptions } from './profile';
import { Editor } from './editorPage';

export { until } from './until';
export type { Editor };

export interface LaunchOptions extends ProfileOptions {
  /** A folder, or a .code-workspace file for several. It is opened in place, so pass a scratch copy. */
  readonly folder: string;
  readonly restricted?: boolean;
  readonly theme?: keyof typeof THEMES;
  /** A .vsix or an extension's folder. By default, the package that `npm run test:ui` has just made. */
  readonly extension?: string;
  /** The folder of another extension to install beside it. */
  readonly companion?: string;
}

const THEMES = { light: 'Default Light Modern', dark: 'Default Dark Modern', 'high-contrast': 'Default High Contrast' };

/** Opens a real VS Code on a throwaway profile. Always `await close()`. */
export async function launch(options: LaunchOptions): Promise<Editor> {
  const extension = options.extension ?? process.env.CONTEXT_RENT_VSIX;
  if (!extension) throw new Error('Run UI tests with `npm run test:ui`, or name a .vsix in CONTEXT_RENT_VSIX.');
  const install = await provideEditor();
  const settings = { 'workbench.colorTheme': THEMES[options.theme ?? 'dark'], ...options.settings };
  const profile = createProfile({ ...options, settings });
  if (options.companion)
    fs.cpSync(options.companion, path.join(profile.folder, 'extensions/companion'), { recursive: true });
  const shown = {
    target: path.resolve(options.folder),
    extension: path.resolve(extension),
    restricted: options.restricted,
  };
  const opening =
    install.kind === 'desktop' ? openDesktop(install, profile, shown) : openCodeServer(install, profile, shown);
  const window = await opening.catch((error) => {
    profile.remove();
    throw error;
  });
  const editor = new Editor(window, profile);
  await window.page.waitForSelector('.statusbar-item').catch(async (error) => {
    await editor.close();
    throw error;
  });
  return editor;
}
