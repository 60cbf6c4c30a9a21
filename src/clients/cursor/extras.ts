import { basename, join } from 'node:path';
import { unique, uniqueBy } from '../../base/collections';
import { systemFolder } from '../../files/host';
import { startOfFile } from '../../formats/text';
import { foldersIn } from '../shared/bundles';
import { addHookEvents, type HookEvents } from '../shared/hookEvents';
import type { Scan } from '../shared/scan';
import { readQuietly } from '../shared/settings';
import { addUnseen } from '../shared/unmeasured';

const MANAGED = {
  linux: '/etc/cursor',
  darwin: '/Library/Application Support/Cursor',
  win32: 'C:\\ProgramData\\Cursor',
};
const OWN_EVENTS: HookEvents = {
  always: ['sessionStart', 'beforeSubmitPrompt'],
  conditional: ['postToolUse', 'postToolUseFailure'],
};
const CLAUDE_EVENTS: HookEvents = { always: ['SessionStart', 'UserPromptSubmit'], conditional: ['PostToolUse'] };

/** Cursor also runs the hooks in Claude Code's settings. */
export function addHooks(scan: Scan): void {
  const { cwd, host } = scan.context;
  const inBoth = (...names: string[]): string[] => unique([cwd, host.home]).map((parent) => join(parent, ...names));
  const paths = [...inBoth('.cursor', 'hooks.json'), scan.managed(join(systemFolder(host, MANAGED), 'hooks.json'))];
  const own = paths.flatMap((path) => scan.readJson(path, 'jsonc', 'so its hooks do not run') ?? []);
  const ofClaude = [join(cwd, '.claude', 'settings.local.json'), ...inBoth('.claude', 'settings.json')];
  addHookEvents(scan, OWN_EVENTS, own);
  addHookEvents(scan, CLAUDE_EVENTS, readQuietly(scan.context, ofClaude));
}

export function addPlugins(scan: Scan): void {
  const top = join(scan.context.host.home, '.cursor', 'plugins');
  const parents = [join(top, 'local'), ...foldersIn(scan, join(top, 'cache'))];
  const installed = parents.flatMap((parent) => foldersIn(scan, parent));
  for (const path of uniqueBy(installed, (folder) => basename(folder)))
    addUnseen(scan, basename(path), startOfFile(path), 'only your Cursor account tells whether this plugin is on');
}
