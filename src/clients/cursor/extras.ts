import { join } from 'node:path';
import { unique, uniqueBy } from '../../base/collections';
import { systemFolder } from '../../files/host';
import { startOfFile } from '../../formats/text';
import { addUnseen } from '../shared/bundles';
import { readConfigs } from '../shared/config';
import { addHookEvents, hooksKeyOf, type HookEvents } from '../shared/hookEvents';
import type { Scan } from '../shared/scan';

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
  const own = readConfigs(scan.context, paths, 'jsonc', scan, 'so its hooks do not run');
  const ofClaude = [join(cwd, '.claude', 'settings.local.json'), ...inBoth('.claude', 'settings.json')];
  addHookEvents(scan, OWN_EVENTS, own.map(hooksKeyOf));
  addHookEvents(scan, CLAUDE_EVENTS, readConfigs(scan.context, ofClaude, 'jsonc', undefined, '').map(hooksKeyOf));
}

export function addPlugins(scan: Scan): void {
  const { tree, host } = scan.context;
  const foldersIn = (parent: string): { name: string; path: string }[] =>
    tree
      .list(parent)
      .map((name) => ({ name, path: join(parent, name) }))
      .filter(({ name, path }) => !name.startsWith('.') && tree.kind(path) === 'folder');
  const top = join(host.home, '.cursor', 'plugins');
  const installed = [
    ...foldersIn(join(top, 'local')),
    ...foldersIn(join(top, 'cache')).flatMap((marketplace) => foldersIn(marketplace.path)),
  ];
  for (const { name, path } of uniqueBy(installed, (plugin) => plugin.name))
    addUnseen(scan, name, startOfFile(path), 'only your Cursor account tells whether this plugin is on');
}
