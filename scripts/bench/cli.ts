import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { CLI, Scratch } from '../../test/support/workspace';
import { commandOf } from '../../test/conformance/install';
import { checkOut, type Pinned } from '../clones';
import { interleaved, printRatio } from './figures';
import { addUnrelatedFiles, benchWorkspace, SIZES } from './workspace';

export const CTXLINT = { name: '@yawlabs/ctxlint', version: '0.14.1' };
/** Their servers name real hosts, and are never measured. */
export const PUBLIC_REPOSITORIES: readonly Pinned[] = [
  { repo: 'getsentry/warden', commit: 'd7415d2e30d3fd0ba947de141190b6e8b60a2365' },
  { repo: 'Donchitos/Claude-Code-Game-Studios', commit: '984023ddac0d5e27624f2baacde6105e45de375f' },
  { repo: 'eyaltoledano/claude-task-master', commit: 'c0c98d367c55296bfe69e65680625b6db437af02' },
];
const ROUNDS = 9;
const UNRELATED_FILES = 100_000;
const AUDITED_FILES = 10_000;

/** From start to exit. A run that fails early would look quick, so its output must match. */
function timeNode(scratch: Scratch, args: readonly string[], expected: RegExp): number {
  const started = performance.now();
  const { stdout, stderr } = spawnSync(process.execPath, args, {
    cwd: scratch.dir,
    env: scratch.host.env,
    encoding: 'utf8',
  });
  const elapsed = performance.now() - started;
  if (!expected.test(stdout)) throw new Error(`node ${args.join(' ')} printed:\n${stdout}${stderr}`);
  return elapsed;
}

const COMMANDS = {
  report: /^Claude Code sends/,
  lint: /\b(errors?|warnings?|hints?|No findings)\b/,
  'report --json': /"findings"/,
  plan: /That is .* less|for you to judge/,
};

/** Every timed run follows an edit, as a user's does. */
function timeCommand(scratch: Scratch, command: keyof typeof COMMANDS): number {
  fs.appendFileSync(scratch.path('CLAUDE.md'), 'Be brief.\n');
  return timeNode(scratch, [CLI, ...command.split(' '), '--client', 'claude-code'], COMMANDS[command]);
}

async function printRow(label: string, scratch: Scratch): Promise<void> {
  const { empty, ...times } = await interleaved(ROUNDS, {
    empty: () => timeNode(scratch, ['-e', '0'], /^$/),
    report: () => timeCommand(scratch, 'report'),
    lint: () => timeCommand(scratch, 'lint'),
    json: () => timeCommand(scratch, 'report --json'),
    ctxlint: () => timeNode(scratch, [commandOf(CTXLINT)], /CLAUDE\.md/),
  });
  const ratios = Object.values(times).map((time) => (time / empty).toFixed(1));
  console.log(`| ${[label, ...ratios, `${empty.toFixed(0)} ms`].join(' | ')} |`);
}

export async function benchCli(data: string, clones: string): Promise<void> {
  console.log('Command line, as multiples of an empty Node process\n');
  console.log(
    '| Workspace | `report` | `lint` | `report --json` | ctxlint | Empty process |\n|---|--:|--:|--:|--:|--:|',
  );
  for (const { label, scale } of SIZES) await printRow(label, await benchWorkspace(data, scale));
  for (const pinned of PUBLIC_REPOSITORIES) {
    const scratch = new Scratch();
    await checkOut(pinned, clones, scratch.dir);
    await printRow(pinned.repo, scratch);
  }
  console.log();
  const [bare, crowded] = [await benchWorkspace(data, 1), await benchWorkspace(data, 1)];
  addUnrelatedFiles(crowded, UNRELATED_FILES);
  const times = await interleaved(ROUNDS, {
    bare: () => timeCommand(bare, 'report'),
    crowded: () => timeCommand(crowded, 'report'),
  });
  console.log('Command line, 100,000 unrelated files');
  printRatio('report with them / without', times.crowded, times.bare);
  for (const { label, scale } of SIZES) await benchAudit(data, label, scale);
}

/** Of every three sections, one is moved to a linked file and one is deleted. */
async function benchAudit(data: string, label: string, scale: number): Promise<void> {
  const scratch = await benchWorkspace(data, scale);
  addUnrelatedFiles(scratch, AUDITED_FILES);
  const sections = scratch
    .commit()
    .read('CLAUDE.md')
    .split(/^(?=## )/m);
  const third = (rest: number): string => sections.filter((_, index) => index % 3 === rest).join('');
  scratch.write({ 'CLAUDE.md': `${third(0)}\nSee docs/moved.md.\n`, 'docs/moved.md': third(1) });
  const { report, audit, plan } = await interleaved(ROUNDS, {
    plan: () => timeCommand(scratch, 'plan'),
    report: () => timeCommand(scratch, 'report'),
    audit: () => timeNode(scratch, [CLI, 'audit', '--client', 'claude-code'], /passages to docs\/moved\.md/),
  });
  console.log(`Command line, ${label}, in a repository of 10,000 files`);
  printRatio('audit / report', audit, report);
  printRatio('plan / report', plan, report);
}
