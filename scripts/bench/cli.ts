import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { CLI, type Scratch } from '../../test/support/workspace';
import { commandOf } from '../../test/conformance/install';
import { interleaved, printRatio } from './figures';
import { addUnrelatedFiles, benchWorkspace, SIZES } from './workspace';

export const CTXLINT = { name: '@yawlabs/ctxlint', version: '0.14.1' };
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

/** Every timed run follows an edit, as a user's does. */
function timeCommand(scratch: Scratch, command: 'report' | 'plan'): number {
  fs.appendFileSync(scratch.path('CLAUDE.md'), 'Be brief.\n');
  return timeNode(
    scratch,
    [CLI, command, '--client', 'claude-code'],
    command === 'plan' ? /That is .* less|for you to judge/ : /^Claude Code sends/,
  );
}

export async function benchCli(data: string): Promise<void> {
  for (const { label, scale } of [...SIZES, { label: 'thirty times', scale: 30 }]) {
    const scratch = await benchWorkspace(data, scale);
    const { empty, report, plan, ctxlint } = await interleaved(scale > 10 ? 3 : ROUNDS, {
      empty: () => timeNode(scratch, ['-e', '0'], /^$/),
      report: () => timeCommand(scratch, 'report'),
      plan: () => timeCommand(scratch, 'plan'),
      ctxlint: () => timeNode(scratch, [commandOf(CTXLINT)], /CLAUDE\.md/),
    });
    console.log(`Command line, ${label}`);
    printRatio('report / empty Node process', report, empty);
    printRatio('ctxlint / empty Node process', ctxlint, empty);
    printRatio('plan / report', plan, report);
  }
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
  const { report, audit } = await interleaved(ROUNDS, {
    report: () => timeCommand(scratch, 'report'),
    audit: () => timeNode(scratch, [CLI, 'audit', '--client', 'claude-code'], /passages to docs\/moved\.md/),
  });
  console.log(`Command line, ${label}, in a repository of 10,000 files`);
  printRatio('audit / report', audit, report);
}
