import type { Page } from 'playwright-core';

export interface WindowOptions {
  /** A folder, or a .code-workspace file. */
  readonly target: string;
  /** A .vsix, which is installed, or an extension's folder. */
  readonly extension: string;
  readonly restricted?: boolean;
}

export interface EditorWindow {
  readonly page: Page;
  close(): Promise<void>;
}

export const VIEWPORT = { width: 1280, height: 800 };
