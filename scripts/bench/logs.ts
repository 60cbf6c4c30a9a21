// Scans and then follows a 200 MB Claude Code log. Linux only: the kernel counts the bytes read.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import type { Plugin } from 'esbuild';
import { Session } from '../../src/analysis/session';
import { usageOf } from '../../src/features/usage/index';
import { projectSlug } from '../../src/clients/claude-code/settings';

const LOG_BYTES = 200e6;
const MOST_MEMORY_MB = 150;
const MOST_EXTRA_BYTES = 4096;

function logOf(base: string): string {
  return join(base, '.claude', 'projects', projectSlug(base), 'long.jsonl');
}

/** A call and its result: most are a few kB, and one in 500 is 1 MB. */
function exchange(cwd: string, index: number): string {
  const common = { cwd, timestamp: new Date().toISOString() };
  const id = `call-${index}`;
  const usage = { input_tokens: 1000 + index };
  const call = { id: `reply-${index}`, usage, content: [{ type: 'tool_use', id, name: `tool-${index % 20}` }] };
  const content = `Parcel ${index} left the depot.\n`.repeat(index % 500 === 499 ? 35_000 : 10 + (index % 200));
  const result = { content: [{ type: 'tool_result', tool_use_id: id, content }] };
  return [
    { ...common, type: 'assistant', message: call },
    { ...common, type: 'user', message: result },
  ]
    .map((record) => `${JSON.stringify(record)}\n`)
    .join('');
}

function kernelFigure(file: string, name: string): number {
  return Number(new RegExp(`${name}:\\s*(\\d+)`).exec(fs.readFileSync(`/proc/self/${file}`, 'utf8'))?.[1]);
}

async function measure(base: string, exchanges: number): Promise<void> {
  const session = new Session({ home: base, env: {}, platform: process.platform });
  const analysis = await session.analyse({ folder: base, client: 'claude-code' });
  const delay = monitorEventLoopDelay({ resolution: 1 });
  const timed = async (): Promise<{ ms: number; bytes: number; turns?: number }> => {
    const [start, before] = [performance.now(), kernelFigure('io', 'rchar')];
    const turns = (await usageOf(session, analysis)).conversation?.turns.length;
    return { ms: Math.round(performance.now() - start), bytes: kernelFigure('io', 'rchar') - before, turns };
  };
  const mb = (): number => Math.round((kernelFigure('status', 'VmHWM') * 1024) / 1e6);
  const beforeMb = mb();
  delay.enable();
  const scan = await timed();
  const added = exchange(base, exchanges);
  fs.appendFileSync(logOf(base), added);
  const follow = await timed();
  delay.disable();
  const peakMb = mb();
  console.log({
    scan,
    appendedBytes: added.length,
    follow,
    beforeMb,
    peakMb,
    longestStallMs: Math.round(delay.max / 1e6),
  });
  const holds =
    follow.turns === exchanges + 1 && follow.bytes <= added.length + MOST_EXTRA_BYTES && peakMb < MOST_MEMORY_MB;
  if (!holds) process.exitCode = 1;
}

/** Measures in a bundled child, as the product runs, so that the compiler's memory is left out. */
async function prepare(script: string): Promise<void> {
  const base = fs.realpathSync(fs.mkdtempSync(join(os.tmpdir(), 'rent-logs-')));
  try {
    fs.mkdirSync(join(logOf(base), '..'), { recursive: true });
    let exchanges = 0;
    for (let bytes = 0; bytes < LOG_BYTES; exchanges++) {
      const lines = exchange(base, exchanges);
      fs.appendFileSync(logOf(base), lines);
      bytes += lines.length;
    }
    const outfile = join(base, 'logs.mjs');
    const banner = {
      js: "import{createRequire as requireFrom}from'node:module';const require=requireFrom(import.meta.url);",
    };
    const { build } = await import('esbuild');
    const plugin = new URL('../lazyNgrams.mjs', import.meta.url).href;
    const { lazyNgrams } = (await import(plugin)) as { lazyNgrams: Plugin };
    await build({
      plugins: [lazyNgrams],
      entryPoints: [script],
      outdir: base,
      outExtension: { '.js': '.mjs' },
      format: 'esm',
      splitting: true,
      banner,
      bundle: true,
      minify: true,
      platform: 'node',
      mainFields: ['module', 'main'],
      external: ['esbuild'],
      logLevel: 'error',
    });
    execFileSync(process.execPath, [outfile, base, String(exchanges)], { stdio: 'inherit', env: {} });
  } finally {
    fs.rmSync(base, { recursive: true });
  }
}

const [, script = '', folder, count] = process.argv;
void (folder ? measure(folder, Number(count)) : prepare(script));
