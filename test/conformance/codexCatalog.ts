import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { memoByKey } from '../../src/base/memo';

export interface CatalogEntry {
  readonly slug: string;
  readonly priority: number;
  readonly visibility: string;
  readonly context_window: number;
  readonly max_context_window: number;
  readonly tool_mode?: string;
  readonly multi_agent_version?: string;
  readonly upgrade?: { readonly model: string } | null;
}

/** The models that an installed Codex knows, its default first. */
export const catalogOf = memoByKey((installed): CatalogEntry[] => {
  const home = mkdtempSync(join(tmpdir(), 'rent-catalog-'));
  try {
    const args = [join(installed, 'bin', 'codex.js'), 'debug', 'models', '--bundled'];
    const output = execFileSync(process.execPath, args, { env: { HOME: home }, stdio: 'pipe', maxBuffer: 2 ** 26 });
    const isHidden = ({ visibility }: CatalogEntry): number => Number(visibility !== 'list');
    return (JSON.parse(output.toString()) as { models: CatalogEntry[] }).models
      .filter(({ slug }) => /^gpt-\d/.test(slug))
      .sort((a, b) => isHidden(a) - isHidden(b) || a.priority - b.priority);
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
});
