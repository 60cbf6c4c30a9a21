// The fixture server, held back until the file <name>.go exists: node gatedServer.mjs catalog.json name
// The file <name>.pids gains a line at every start.
import fs from 'node:fs';
import process from 'node:process';
import { setTimeout as sleep } from 'node:timers/promises';

const name = process.argv.pop();
fs.appendFileSync(`${name}.pids`, `${process.pid}\n`);
while (!fs.existsSync(`${name}.go`)) await sleep(50);
await import('./fixtureServer.mjs');
