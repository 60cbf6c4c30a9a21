// Installs the dependencies when they are missing or differ from the lock file. Uses nothing but Node.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { root } from './run.mjs';

function readJson(...parts) {
  const file = path.join(root, ...parts);
  return fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, 'utf8')) : undefined;
}

const isInstalled = Object.entries(readJson('package-lock.json').packages).every(
  ([folder, { version, optional }]) =>
    folder === '' || optional || readJson(folder, 'package.json')?.version === version,
);

if (!isInstalled) {
  console.error('Installing dependencies…');
  // The flags undo what an outer `npm install --global` or `npm pack --dry-run` passes down.
  const command = 'npm install --no-save --ignore-scripts --include=dev --no-global --no-dry-run --prefix .';
  const { status } = spawnSync(command, { cwd: root, shell: true, stdio: ['ignore', process.stderr, process.stderr] });
  process.exitCode = status ?? 1;
}
