// Usage: npm run bench -- --data FOLDER [--only cli|editor] [--clones FOLDER]
import os from 'node:os';
import { parseArgs } from 'node:util';
import { messageOf } from '../../src/base/errors';
import { install } from '../../test/conformance/install';
import { isIsolated, rerunIsolated } from '../../test/conformance/isolation';
import { provideEditor } from '../../test/editor/harness/install';
import { CLONES, objectsOf } from '../clones';
import { benchCli, CTXLINT, PUBLIC_REPOSITORIES } from './cli';
import { benchEditor } from './editor';

async function main(): Promise<number> {
  const text = { type: 'string' } as const;
  const { only, data, clones } = parseArgs({
    options: { only: text, data: text, clones: { ...text, default: CLONES } },
  }).values;
  if (data === undefined)
    throw new Error('--data names a folder of real descriptions; see docs/contributing/methods.md');
  if (only !== undefined && only !== 'cli' && only !== 'editor') throw new Error('--only takes cli or editor');
  if (!isIsolated()) {
    if (only !== 'editor') {
      install(CTXLINT);
      for (const { repo } of PUBLIC_REPOSITORIES) await objectsOf(repo, clones);
    }
    if (only !== 'cli') await provideEditor();
    return rerunIsolated(process.argv.slice(2));
  }
  const machine = `${os.availableParallelism()} cores of ${os.cpus()[0]?.model}`;
  console.log(`Node ${process.version}, ${machine}, load ${os.loadavg()[0]?.toFixed(1)}`);
  if (only !== 'editor') await benchCli(data, clones);
  if (only !== 'cli') await benchEditor(data);
  return 0;
}

// An editor that failed to open would keep the process alive; the exit handlers end it.
process.exit(
  await main().catch((error) => {
    console.error(messageOf(error));
    return 1;
  }),
);
