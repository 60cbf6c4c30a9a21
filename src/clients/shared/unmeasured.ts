import { join } from 'node:path';
import { systemFolder } from '../../files/host';
import type { Location } from '../../formats/text';
import type { Scan } from './scan';

/** Something that the client sends and that no file tells. */
export function addUnknowable(scan: Scan, name: string, why: string): void {
  scan.add({ kind: 'built-in', name, load: 'always', tokens: null, reason: `Not measured: ${why}` });
}

/** Code or an account that may add text, which no file shows. */
export function addUnseen(scan: Scan, name: string, source: Location, why: string): void {
  scan.addUnmeasured(name, why, source, 'plugin');
}

/** A row for each setting or variable that is on, and whose addition to the request is not counted. */
export function addUncounted(scan: Scan, switches: Readonly<Record<string, unknown>>): void {
  for (const [name, isOn] of Object.entries(switches))
    if (isOn) addUnknowable(scan, name, `it can add to what ${scan.clientLabel} sends.`);
}

/** Whether a device profile of macOS has settings in this domain, for the machine or for a user. */
export function hasManagedPreferences({ context: { tree, host } }: Scan, domain: string): boolean {
  if (host.platform !== 'darwin') return false;
  const folder = systemFolder(host, { darwin: '/Library/Managed Preferences', linux: '', win32: '' });
  return ['', host.env.USER ?? ''].some((user) => tree.kind(join(folder, user, `${domain}.plist`)));
}
