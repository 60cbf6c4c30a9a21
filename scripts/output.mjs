import fs from 'node:fs';
import path from 'node:path';

const STALE_CHUNK_GRACE_MS = 30 * 60_000;

/** A process that starts during a build reads the old file or the new one, never a part. */
export function writeOutput(file, text, mode = 0o644) {
  const temporary = `${file}.${process.pid}.tmp`;
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(temporary, text, { mode });
  fs.renameSync(temporary, file);
}

/** A process from an earlier build may still load its chunks lazily, so they stay a while, but are never packed. */
export function retireChunks(folder, current) {
  writeOutput(path.join(folder, '.npmignore'), ['*', ...current.map((name) => `!${name}`), ''].join('\n'));
  for (const name of fs.readdirSync(folder)) {
    const file = path.join(folder, name);
    const written = fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs;
    if (written < Date.now() - STALE_CHUNK_GRACE_MS) fs.rmSync(file, { force: true });
  }
}
