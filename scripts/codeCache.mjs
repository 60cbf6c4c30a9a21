// Usage: node scripts/codeCache.mjs CHUNK_FOLDER ENTRY [FLAG...]. Runs one report, and stores the code that V8 compiled for it.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import os from 'node:os';
import path from 'node:path';
import { codeCacheName, runChunk } from './chunkLoader.mjs';
import { writeOutput } from './output.mjs';
import { root } from './run.mjs';

const [folder, entry, ...flags] = process.argv.splice(2);
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'context-rent-build-'));
const [project, home] = ['project', 'home'].map((name) => path.join(scratch, name));
fs.cpSync(path.join(root, 'examples'), project, { recursive: true });
process.argv.push('report', project, ...flags, '--client', 'claude-code', '--home', home);

const scripts = runChunk(folder, entry, createRequire(import.meta.url));
process.once('exit', () => {
  fs.rmSync(scratch, { recursive: true, force: true });
  for (const [name, script] of scripts) writeOutput(path.join(folder, codeCacheName(name)), script.createCachedData());
});
