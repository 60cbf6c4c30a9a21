import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { CLI, type Scratch } from '../../test/support/workspace';
import { commandOf } from '../conformance/install';
import { interleaved, printRatio } from './figures';
import { addUnrelatedFiles, benchWorkspace, SIZES } from './workspace';

export const CTXLINT = { name: '@yawlabs/ctxlint', version: '0.14.1' };
const ROUNDS = 15;
const UNRELATED_FILES = 100_000;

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

function timeReport(scratch: Scratch): number {
  return timeNode(scratch, [CLI, 'report', '--client', 'claude-code'], /^Claude Code sends/);
}

export async function benchCli(): Promise<void> {
  for (const { label, scale } of SIZES) {
    const scratch = await benchWorkspace(scale);
    const { empty, warm, edited, ctxlint } = await interleaved(ROUNDS, {
      empty: () => timeNode(scratch, ['-e', '0'], /^$/),
      edited: () => {
        fs.appendFileSync(scratch.path('CLAUDE.md'), 'Be brief.\n');
        return timeReport(scratch);
      },
      warm: () => timeReport(scratch),
      ctxlint: () => timeNode(scratch, [commandOf(CTXLINT)], /CLAUDE\.md/),
    });
    console.log(`Command line, ${label}`);
    printRatio('report / empty Node process', warm, empty);
    printRatio('ctxlint / report', ctxlint, warm);
    printRatio('first report after an edit / empty Node process', edited, empty);
  }
  const [bare, crowded] = [await benchWorkspace(1), await benchWorkspace(1)];
  addUnrelatedFiles(crowded, UNRELATED_FILES);
  const times = await interleaved(ROUNDS, { bare: () => timeReport(bare), crowded: () => timeReport(crowded) });
  console.log('Command line, 100,000 unrelated files');
  printRatio('report with them / without', times.crowded, times.bare);
}
