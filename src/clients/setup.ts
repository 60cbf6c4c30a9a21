import type { Finding } from '../report/finding';
import type { ScannedItem, Scope } from '../report/item';
import type { Client, Lever, ScanContext } from './client';
import type { ActiveServer } from './context';
import { Scan } from './shared/scan';

/** All that one client finds in one place. Nothing is added to it afterwards. */
export interface Setup {
  readonly context: ScanContext;
  readonly clientLabel: string;
  readonly items: readonly ScannedItem[];
  /** Before the project's dismissals and severities. */
  readonly findings: readonly Finding[];
  readonly servers: readonly ActiveServer[];
  readonly levers: readonly Lever[];
  readonly notes: readonly string[];
  /** The content of each settings file that the client accepts. It may hold secrets. */
  readonly settings: readonly unknown[];
  /** Environment variables that changed the count. */
  readonly variables: readonly string[];
  /** Whether the model can open a file of the project when it wants to. */
  readonly canRead: (path: string) => boolean;
  /** Relative to the project, or starting with `~`. */
  readonly nameOf: (path: string) => string;
  readonly scopeOf: (path: string) => Scope;
  /** Whether a file is an administrator's, which no fix may edit. */
  readonly isManaged: (path: string) => boolean;
}

export function setupOf(client: Pick<Client, 'label' | 'scan'>, context: ScanContext): Setup {
  const scan = new Scan(context, client.label);
  scan.run(client);
  return {
    context,
    clientLabel: client.label,
    items: Object.freeze(scan.items),
    findings: Object.freeze(scan.findings),
    servers: scan.servers,
    levers: scan.levers,
    notes: scan.notes,
    settings: scan.settings,
    variables: [...scan.variables],
    canRead: scan.canRead,
    nameOf: (path) => scan.nameOf(path),
    scopeOf: (path) => scan.scopeOf(path),
    isManaged: (path) => scan.isManaged(path),
  };
}
