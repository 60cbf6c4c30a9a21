import { join } from 'node:path';
import { asArray, asObject, asString } from '../../base/values';
import { locateKey } from '../../formats/document';
import { addUnseen, asPartOf } from '../shared/bundles';
import { addHookEvents, hooksKeyOf, type HookEvents } from '../shared/hookEvents';
import type { Scan } from '../shared/scan';
import type { Extension } from './extensions';
import type { Settings } from './settings';

const DISCOVERY = ['tools', 'discoveryCommand'];

/** Names what only running a command would show: the output of hooks, and discovered tools. */
export function addUnmeasured(scan: Scan, settings: Settings, extensions: readonly Extension[]): void {
  const discovering = settings.documentOf(...DISCOVERY);
  if (discovering && settings.value(...DISCOVERY))
    addUnseen(scan, 'Discovered tools', locateKey(discovering, DISCOVERY), 'only running the command shows its tools');
  if (settings.value('hooksConfig', 'enabled') === false) return;
  const disabled = settings.union('hooksConfig', 'disabled');
  const isOff = (hook: unknown): boolean =>
    disabled.includes(asString(asObject(hook).name ?? asObject(hook).command) ?? '');
  const events: HookEvents = {
    always: ['SessionStart', 'BeforeAgent', 'BeforeModel'],
    conditional: ['AfterTool'],
    runs: (group) => !asArray(asObject(group).hooks).every(isOff),
  };
  addHookEvents(scan, events, settings.documents.map(hooksKeyOf));
  for (const { name, folder } of extensions) {
    const document = scan.readJson(join(folder, 'hooks', 'hooks.json'), 'json', 'which skips its hooks');
    if (document) asPartOf(scan, name, () => addHookEvents(scan, events, [hooksKeyOf(document)]));
  }
}
