import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { unique } from '../base/collections';
import { codeOf, InputError, messageOf } from '../base/errors';
import { attempt } from './disk';
import { ancestors } from './paths';
import { pause, retrying } from './retry';

// Each writer stages its files in a folder of its own, near their targets, and that folder is also its lock.
// A writer first makes its folder and then looks for others, so of two at once at least one sees the other.

/** Git never lists what lies below the name `.git`, so it sees nothing that a killed writer leaves. */
const STAGES = join('.context-rent-writing', '.git');
const STAGE_NAME = /^(\d+)-[\da-f-]{36}$/;

/** A process id can be used again. A writer that was only slow loses its staged files, and so replaces nothing more. */
const ABANDONED_MS = 10_000;
const LONGEST_PAUSE_MS = 30;

/** Runs `write` with a private folder for each target. If `alone`, it first waits for other writers to finish. */
export function withStages(
  targets: readonly string[],
  { alone }: { readonly alone: boolean },
  write: (stageOf: (target: string) => string) => void,
): void {
  const deadline = Date.now() + 2 * ABANDONED_MS;
  while (Date.now() < deadline) {
    const name = `${process.pid}-${randomUUID()}`;
    const homes = new Map(targets.map((target) => [target, nearestFolder(target)]));
    const stageOf = (target: string): string => join(homes.get(target) ?? '', STAGES, name);
    try {
      if (targets.every((target) => makeStage(stageOf(target), target))) {
        // A writer that is creating a folder has its stage further up.
        const around = unique([...homes.values()].flatMap((home) => (alone ? ancestors(home) : [home])));
        const others = around.flatMap((home) => liveStages(join(home, STAGES))).filter((other) => other !== name);
        const isFree = others.length === 0 && targets.every((target) => homes.get(target) === nearestFolder(target));
        if (isFree || !alone) return write(stageOf);
      }
    } finally {
      for (const stage of unique(targets.map(stageOf))) removeStage(stage);
    }
    pause(Math.random() * LONGEST_PAUSE_MS);
  }
  throw new InputError(`${targets[0]}: another run is still writing there, so nothing was written`);
}

export function cannotWrite(path: string, cause: unknown): InputError {
  return new InputError(`${path}: cannot be written: ${messageOf(cause)}`);
}

function nearestFolder(target: string): string {
  return ancestors(dirname(target)).find((folder) => fs.existsSync(folder)) ?? dirname(target);
}

/** False if a writer that was leaving took the shared folder away meanwhile. */
function makeStage(stage: string, target: string): boolean {
  try {
    const shared = dirname(dirname(stage));
    if (fs.lstatSync(shared, { throwIfNoEntry: false })?.isSymbolicLink()) throw new Error(`${shared} is a link`);
    for (const folder of [shared, dirname(stage), stage]) makeFolder(folder);
    return true;
  } catch (error) {
    if (codeOf(error) === 'ENOENT' && (error as NodeJS.ErrnoException).path !== dirname(dirname(stage))) return false;
    throw cannotWrite(target, error);
  }
}

function makeFolder(folder: string): void {
  try {
    retrying(() => fs.mkdirSync(folder));
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error;
  }
}

/** Clears away the stages of writers that have died. */
function liveStages(folder: string): string[] {
  return (attempt(() => fs.readdirSync(folder)) ?? []).filter((name) => {
    const pid = STAGE_NAME.exec(name)?.[1];
    const stats = pid && fs.lstatSync(join(folder, name), { throwIfNoEntry: false });
    if (!stats) return false;
    if (isRunning(Number(pid)) && Math.abs(Date.now() - stats.mtimeMs) < ABANDONED_MS) return true;
    removeStage(join(folder, name));
    return false;
  });
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}

function removeStage(stage: string): void {
  // The shared folders cannot be removed while they are in use, so they go with the last writer that leaves.
  attempt(() => {
    retrying(() => fs.rmSync(stage, { recursive: true, force: true }));
    for (const shared of [dirname(stage), dirname(dirname(stage))]) retrying(() => fs.rmdirSync(shared));
  });
}
