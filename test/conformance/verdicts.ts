import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { uniqueBy } from '../../src/base/collections';
import { itemDisagreements, type Account, type Figures, type Verdict } from './compare';
import { workspaceNamed, type Driver } from './driver';
import { hashOf, type Workspace } from './workspace';

const VERSION = 1;

/** What a real client sent for one workspace. It holds none of the vendor's text. */
export interface StoredVerdict {
  readonly version: typeof VERSION;
  readonly name: string;
  readonly seed?: number;
  readonly hash: string;
  readonly clientVersion: string;
  readonly real: Account;
  /** The same request under the estimate counter, which needs no vocabulary. */
  readonly estimated: Figures;
  /** The report at the time of the run. */
  readonly ours: Figures & { readonly itemDisagreements: number };
}

function fileOf(client: string): URL {
  return new URL(`./verdicts/${client}.jsonl`, import.meta.url);
}

export function readVerdicts(client: string): StoredVerdict[] {
  const lines = existsSync(fileOf(client)) ? readFileSync(fileOf(client), 'utf8').split('\n').filter(Boolean) : [];
  return lines.map((line) => JSON.parse(line) as StoredVerdict).filter(({ version }) => version === VERSION);
}

/** Replaces the workspace's earlier verdict, and drops those of workspaces that no longer exist. */
export function storeVerdict(driver: Driver, workspace: Workspace, { real, estimated, ours }: Verdict): void {
  const verdict: StoredVerdict = {
    version: VERSION,
    name: workspace.name,
    seed: workspace.seed,
    hash: hashOf(workspace),
    clientVersion: driver.npm.version,
    real,
    estimated,
    ours: { total: ours.total, added: ours.added, itemDisagreements: itemDisagreements(real, ours).length },
  };
  const lines = uniqueBy([verdict, ...readVerdicts(driver.id)], ({ name }) => name)
    .filter((stored) => stored.seed !== undefined || workspaceNamed(driver, stored))
    .sort((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }))
    .map((stored) => `${JSON.stringify(stored)}\n`);
  writeFileSync(fileOf(driver.id), lines.join(''));
}
