import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { InputError } from '../../src/base/errors';
import { reportAccuracy } from './accuracy';
import { reportSpeed } from './speed';

const USAGE =
  'Usage: tsx scripts/lint/benchmark.ts [--held-out] [--errors] [--speed] FOLDER...\nEach folder holds labels.json and servers/.';

try {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { 'held-out': { type: 'boolean' }, errors: { type: 'boolean' }, speed: { type: 'boolean' } },
  });
  if (!values.speed && positionals.length === 0) throw new InputError(USAGE);
  if (values.speed) await reportSpeed();
  for (const folder of positionals) await reportAccuracy(resolve(folder), values);
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 2;
}
