import { resolve } from 'node:path';
import { Command, Option } from 'commander';
import { mapConcurrently } from '../../src/base/collections';
import { InputError } from '../../src/base/errors';
import { writeBaselines } from './baselines';
import { checkAll } from './check';
import type { Driver } from './driver';
import { DRIVERS } from './drivers';
import { install, latestVersion } from './install';
import { isIsolated, rerunIsolated } from './isolation';
import { Recorder } from './recorder';

interface Options {
  readonly vocabulary: string;
  readonly client?: string;
  readonly release?: string;
  readonly fixture?: string;
  readonly jobs: string;
  readonly latest?: boolean;
  readonly baselines?: boolean;
  readonly reuse?: boolean;
}

const options = new Command('npm run conformance --')
  .description('Compares reports with the first requests of real clients, recorded against a mock on loopback.')
  .requiredOption('--vocabulary <dir>', "the folder with Claude's piece lists")
  .addOption(new Option('--client <id>', 'only this client').choices(DRIVERS.map(({ id }) => id)))
  .option('--fixture <text>', 'only the fixtures whose names contain this')
  .option('--latest', 'use the latest releases, not the pinned ones')
  .addOption(new Option('--release <version>', 'use this release of the client').conflicts('latest'))
  .option('--baselines', "measure each client's own cost and write src/clients/*/builtIn.json")
  .option('--reuse', 'use the requests that earlier runs recorded')
  .addOption(new Option('--jobs <n>', 'clients to run at once').choices(['1', '2', '3', '4', '6', '8']).default('3'))
  .exitOverride(({ exitCode }) => process.exit(exitCode && 2))
  .parse()
  .opts<Options>();

function chosen(driver: Driver): Driver {
  const fixtures = driver.fixtures.filter(({ name }) => name.includes(options.fixture ?? ''));
  return { ...driver, fixtures, npm: { ...driver.npm, version: options.release ?? driver.npm.version } };
}

/** Installing needs the network, so it comes before the isolated run. */
function installAndRun({ id, npm, fixtures }: Driver): number {
  const version = options.latest ? latestVersion(npm.name) : npm.version;
  install({ ...npm, version });
  if (!options.baselines) fixtures.flatMap(({ packages = {} }) => Object.values(packages)).forEach(install);
  const args = process.argv.slice(2).filter((arg) => arg !== '--latest');
  return rerunIsolated([...args, '--client', id, '--release', version]);
}

async function run(driver: Driver): Promise<number> {
  const recorder = new Recorder(driver, resolve(options.vocabulary), options.reuse === true);
  const jobs = Number(options.jobs);
  if (options.baselines) {
    await writeBaselines(recorder, jobs);
    return 0;
  }
  if (driver.fixtures.length === 0) throw new InputError(`no fixture of ${driver.id} matches; name a --client`);
  return (await checkAll(recorder, driver.fixtures, jobs)) ? 0 : 1;
}

try {
  if (options.release && !options.client) throw new InputError('--release needs --client');
  const drivers = DRIVERS.filter(({ id }) => id === (options.client ?? id)).map(chosen);
  const statuses = await mapConcurrently(drivers, 1, async (driver) =>
    isIsolated() ? run(driver) : installAndRun(driver),
  );
  process.exitCode = Math.max(...statuses);
} catch (error) {
  if (!(error instanceof InputError)) throw error;
  console.error(`conformance: ${error.message}`);
  process.exitCode = 2;
}
