import { join } from 'node:path';
import { asArray, asObject, asString } from '../../base/values';
import { asPartOf } from '../shared/bundles';
import { addHookEvents, type HookEvents } from '../shared/hookEvents';
import type { Scan } from '../shared/scan';
import { addUncounted, addUnseen } from '../shared/unmeasured';
import type { Extension } from './extensions';
import type { Settings } from './settings';

const DISCOVERY = ['tools', 'discoveryCommand'];

/** Names what no file shows, such as the output of hooks and discovered tools. */
export function addUnmeasured(scan: Scan, settings: Settings, extensions: readonly Extension[]): void {
  const isOn = (...keys: string[]): boolean => Boolean(settings.value(...keys));
  addUncounted(scan, {
    'agents.overrides.browser_agent': isOn('agents', 'overrides', 'browser_agent', 'enabled'),
    'ide.enabled': isOn('ide', 'enabled'),
    'mcp.serverCommand': isOn('mcp', 'serverCommand'),
    'security.toolSandboxing': isOn('security', 'toolSandboxing'),
    'tools.sandbox': isOn('tools', 'sandbox') && settings.value('tools', 'sandbox', 'enabled') !== false,
    GEMINI_SANDBOX: !/^(0|false|)$/i.test(settings.variable('GEMINI_SANDBOX') ?? ''),
    // Only a Code Assist licence, which needs a Cloud project, comes with an administrator's required servers.
    'Remote settings of your organisation':
      settings.value('security', 'auth', 'selectedType') === 'oauth-personal' &&
      settings.variable('GOOGLE_CLOUD_PROJECT'),
  });
  const source = settings.sourceOf(...DISCOVERY);
  if (source && isOn(...DISCOVERY))
    addUnseen(scan, 'Discovered tools', source, 'only running the command shows its tools');
  if (settings.value('hooksConfig', 'enabled') === false) return;
  const disabled = settings.union('hooksConfig', 'disabled');
  const isOff = (hook: unknown): boolean =>
    disabled.includes(asString(asObject(hook).name ?? asObject(hook).command) ?? '');
  const events: HookEvents = {
    always: ['SessionStart', 'BeforeAgent', 'BeforeModel'],
    conditional: ['AfterTool'],
    runs: (group) => !asArray(asObject(group).hooks).every(isOff),
  };
  addHookEvents(scan, events, settings.documents);
  for (const { name, folder } of extensions) {
    const document = scan.readJson(join(folder, 'hooks', 'hooks.json'), 'json', 'which skips its hooks');
    if (document) asPartOf(scan, name, () => addHookEvents(scan, events, [document]));
  }
}
