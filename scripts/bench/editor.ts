import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Scratch } from '../../test/support/workspace';
import { provideEditor, type CodeServer } from '../../test/editor/harness/install';
import { interleaved, print, printRatio } from './figures';
import { BenchWindow } from './window';
import { benchWorkspace, SIZES } from './workspace';

const ROUNDS = 25;
const SAVES = 1_000;
const WARM_UP_SAVES = 100;
const BLOCK_RUNS = 3;
const SWITCHED_FILES = 500;
const QUIET_MS = 3_000;
/** V8 gives memory back in up to three collections, which follow the last work by up to half a minute. */
const REST_MS = 40_000;

const megabytes = (bytes: number): string => `${(bytes / 1e6).toFixed(1)} MB`;

export async function benchEditor(data: string): Promise<void> {
  const install = await provideEditor();
  if (install.kind === 'desktop') throw new Error('The editor benchmark needs code-server.');
  const vsix = new Scratch().path('bench.vsix');
  execFileSync(process.execPath, [path.join(import.meta.dirname, '../package.mjs'), vsix]);
  const windows: BenchWindow[] = [];
  const open = async (scale: number, extension?: string): Promise<BenchWindow> => {
    const window = await BenchWindow.open(install, await benchWorkspace(data, scale), extension);
    windows.push(window);
    await sleep(QUIET_MS);
    // This ends the profile, which would slow the host.
    await window.ask('longestOwnBlock');
    return window;
  };
  console.log('Editor');
  for (const { label, scale } of SIZES) {
    const blocks: number[] = [];
    while (blocks.length < BLOCK_RUNS) blocks.push(await longestBlock(install, data, scale, vsix));
    print(`longest block of the host, ${label}`, `${blocks.map(Math.round).join(', ')} ms`);
  }
  try {
    const [floor, usual, large] = [await open(1), await open(1, vsix), await open(10, vsix)];
    await saveLatency(floor, usual, large);
    print('files read per save, ten times', String(await large.ask('readsPerSave', 5)));
    print('refreshes for a branch switch of 500 files', String(await branchSwitch(large)));
    await sleep(REST_MS);
    print('workers busy in 10 idle seconds, at rest', `${(await usual.ask('idleWork')).toFixed(1)} ms`);
    const resting = (await usual.ask('residentBytes')) - (await floor.ask('residentBytes'));
    print('resident memory added at rest, usual size', megabytes(resting));
    await memory(floor, usual);
  } finally {
    for (const { editor } of windows) await editor.close();
  }
}

/** Through activation, the first findings, a save and the open tree. */
async function longestBlock(install: CodeServer, data: string, scale: number, vsix: string): Promise<number> {
  // Without a graphics card the browser takes every core, and a profile would count the host's wait for one.
  const chromium = new Scratch().path('chromium');
  fs.writeFileSync(chromium, `#!/bin/sh\nexec taskset -c 0 '${install.chromium}' "$@"\n`, { mode: 0o755 });
  const window = await BenchWindow.open({ ...install, chromium }, await benchWorkspace(data, scale), vsix);
  try {
    await window.editor.openView('Context Rent');
    await window.editor.treeRow('Directions for calling tools').waitFor();
    await window.ask('save', 3);
    await sleep(QUIET_MS);
    const block = await window.ask('longestOwnBlock');
    if (block === 0) throw new Error('The profile does not show the extension.');
    return block;
  } finally {
    await window.editor.close();
  }
}

async function saveLatency(floor: BenchWindow, usual: BenchWindow, large: BenchWindow): Promise<void> {
  const delays = async (): Promise<string> =>
    (await Promise.all([floor, usual, large].map((window) => window.ask('longestDelay')))).map(Math.round).join(', ');
  const times = await interleaved(ROUNDS, {
    floor: () => floor.timeSave(),
    usual: () => usual.timeSave(),
    large: () => large.timeSave(),
  });
  printRatio('save to status bar / floor, usual size', times.usual, times.floor);
  printRatio('save to status bar / floor, ten times', times.large, times.floor);
  const own = [await usual.ask('ownLatency'), await large.ask('ownLatency')];
  print('save event to new figure: usual, ten times', `${own.map(Math.round).join(', ')} ms`);
  const added = (await usual.ask('residentBytes')) - (await floor.ask('residentBytes'));
  print('resident memory added while saving, usual size', megabytes(added));
  // Sampling the event loop takes processor time, so it gets saves of its own.
  await delays();
  for (const window of [floor, usual, large]) await window.ask('save', 20);
  print('longest event-loop delay: floor, usual, ten times', `${await delays()} ms`);
}

async function branchSwitch(window: BenchWindow): Promise<number> {
  const { scratch } = window;
  const skills = fs.readdirSync(scratch.path('.claude/skills')).map((name) => `.claude/skills/${name}/SKILL.md`);
  const others = Array.from({ length: SWITCHED_FILES - skills.length }, (_, index) => `src/file${index}.ts`);
  scratch.commit().git('checkout', '-b', 'other');
  scratch.write(Object.fromEntries(skills.map((name) => [name, `${scratch.read(name)}\nBe brief.\n`])));
  scratch.write(Object.fromEntries(others.map((name) => [name, '']))).commit();
  await sleep(QUIET_MS);
  const before = await window.ask('refreshes');
  scratch.git('checkout', 'main');
  await sleep(QUIET_MS);
  return (await window.ask('refreshes')) - before;
}

async function memory(floor: BenchWindow, usual: BenchWindow): Promise<void> {
  const addedAfter = async (saves: number): Promise<string> => {
    // In batches, since a request to the probe times out after five minutes.
    for (let done = 0; done < saves; done += WARM_UP_SAVES)
      await Promise.all([floor, usual].map((window) => window.ask('save', WARM_UP_SAVES)));
    await sleep(QUIET_MS);
    const heap = (await usual.ask('heapBytes')) - (await floor.ask('heapBytes'));
    const resident = (await usual.ask('residentBytes')) - (await floor.ask('residentBytes'));
    return `${megabytes(heap)}, ${megabytes(resident)}`;
  };
  print(`heap and resident memory added after ${WARM_UP_SAVES} saves`, await addedAfter(WARM_UP_SAVES));
  for (const more of [SAVES, 2 * SAVES]) print(`and after ${more} more`, await addedAfter(SAVES));
}
