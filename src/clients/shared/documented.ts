import { join } from 'node:path';
import { asString } from '../../base/values';
import { systemFolder } from '../../files/host';
import type { TextFile } from '../../files/tree';
import { parseFrontMatter } from '../../formats/frontMatter';
import { addListed, addRejected, addUnlisted, frontMatterFault, isYes, withoutShadowed, type Listed } from './listed';
import type { Scan } from './scan';

export interface Described extends Listed {
  readonly description: string;
}

interface ListingRules {
  /** The entry as it is sent; a `reason` says why it is shortened. */
  entryOf(entry: Described): { readonly text: string; readonly reason?: string };
  /** Why it is listed only later, if it is. */
  conditionOf?(entry: Described): string | undefined;
}

/** Lists skills or subagents by the rules that the clients known only from documentation have in common. */
export function addDescribed(scan: Scan, found: readonly Listed[], rules: ListingRules): void {
  const described = found.flatMap((entry): Described[] => {
    const fields = parseFrontMatter(entry.file).repaired;
    const description = asString(fields?.description)?.trim();
    if (description) return [{ ...entry, name: asString(fields?.name) ?? entry.name, description }];
    if (entry.kind === 'skill')
      addRejected(scan, entry, frontMatterFault(entry.file, 'repaired') ?? 'it has no description');
    else addUnlisted(scan, entry, 'on-demand', 'Without a description it is left to the user to pick.');
    return [];
  });
  const entries = withoutShadowed(scan, described);
  for (const entry of entries.kept) {
    const { file, description } = entry;
    const condition = rules.conditionOf?.(entry);
    if (isYes(fieldOf(file, 'disable-model-invocation')))
      addUnlisted(scan, entry, 'on-demand', 'disable-model-invocation leaves it to the user to invoke.');
    else if (condition) addUnlisted(scan, entry, 'conditional', condition);
    else {
      const { text, reason } = rules.entryOf(entry);
      const offSwitch =
        entry.kind === 'skill'
          ? [{ type: 'set-front-matter', path: file.path, keys: ['disable-model-invocation'], value: true } as const]
          : undefined;
      addListed(scan, entry, { description, text, reason, tokens: scan.count(text), offSwitch });
    }
  }
  entries.addShadowed();
}

export function fieldOf(file: TextFile, key: string): unknown {
  return parseFrontMatter(file).repaired?.[key];
}

export function bodyOf(file: TextFile): string {
  return file.text.slice(parseFrontMatter(file).bodyStart).trim();
}

/** Something that the client sends and that no file tells. */
export function addUnknowable(scan: Scan, name: string, why: string): void {
  scan.add({ kind: 'built-in', name, load: 'always', tokens: null, reason: `Not measured: ${why}` });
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
