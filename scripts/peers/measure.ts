// Measures the repositories in repositories.json, and writes their percentiles to src/report/peers.json.
import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs, promisify } from 'node:util';
import { mapConcurrently, percentile } from '../../src/base/collections';
import { InputError, messageOf } from '../../src/base/errors';
import type { Report } from '../../src/report/report';
import type { Tokenizer } from '../../src/tokens/counter';
import { checkOut, CLONES } from '../clones';
import commits from './repositories.json';

const ROOT = join(import.meta.dirname, '..', '..');
const AT_ONCE = 6;
const AGENT_FILES = ['*.md', '*.mdc', '/.*', '/*.json', '/*.jsonc', '/*.toml'];
const MODELS: Readonly<Record<Tokenizer, string>> = {
  'claude-new': 'claude-opus-5-5',
  'claude-old': 'claude-sonnet-4-6',
  o200k: 'gpt-5.5',
  gemini: 'gemini-3.1-pro',
};

const run = promisify(execFile);

async function reportOn(project: string, home: string, model: string): Promise<Report> {
  const options = ['--scope', 'project', '--counter', 'estimate', '--json', '--home', home, '--model', model];
  const command = [join(ROOT, 'dist', 'cli.js'), 'report', ...options, project];
  const { stdout } = await run(process.execPath, command, { env: {}, maxBuffer: Infinity });
  return JSON.parse(stdout) as Report;
}

/** The repository's total with each of the models, in their order. */
async function measure(repo: string, commit: string, clones: string): Promise<number[]> {
  const scratch = mkdtempSync(join(tmpdir(), 'peer-'));
  const [project, home] = [join(scratch, 'project'), join(scratch, 'home')];
  try {
    mkdirSync(home);
    await checkOut({ repo, commit }, clones, project, AGENT_FILES);
    const reports = await mapConcurrently(Object.values(MODELS), 1, (model) => reportOn(project, home, model));
    const totals = reports.map(({ total }) => total);
    console.log([repo, reports[0]?.client, ...totals].join('\t'));
    return totals;
  } catch (error) {
    console.error(`${repo}: ${messageOf(error).trim()}`);
    process.exitCode = 1;
    return [];
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

async function main(): Promise<void> {
  const { values } = parseArgs({ options: { clones: { type: 'string', default: CLONES } } });
  const rows = await mapConcurrently(Object.entries(commits), AT_ONCE, ([repo, commit]) =>
    measure(repo, commit, values.clones),
  );
  if (process.exitCode) throw new InputError('Nothing was written. Mend or remove the repositories that failed.');
  const quantiles = Object.fromEntries(
    Object.keys(MODELS).map((tokenizer, column) => {
      const totals = rows.flatMap((row) => row[column] ?? []);
      return [tokenizer, Array.from({ length: 101 }, (_, percent) => percentile(totals, percent / 100))];
    }),
  );
  writeFileSync(join(ROOT, 'src', 'report', 'peers.json'), `${JSON.stringify({ count: rows.length, quantiles })}\n`);
}

main().catch((error: unknown) => {
  console.error(messageOf(error));
  process.exitCode = 1;
});
