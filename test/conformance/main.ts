import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import { mapConcurrently } from '../../src/base/collections';
import { InputError } from '../../src/base/errors';
import { compareVersions } from '../../src/base/versions';
import { CLIENTS } from '../../src/clients/registry';
import { cacheFolder, currentHost } from '../../src/files/host';
import { CTOK, vocabularyFolder } from '../../src/tokens/vocabularyFiles';
import { CLI } from '../support/workspace';
import { writeBaselines } from './baselines';
import { checkAll } from './check';
import { writeClaudeRelease } from './claudeReleases';
import { writeCodexRelease } from './codexReleases';
import { checkConversations } from './conversations';
import { RANDOM_WORKSPACES, randomWorkspace, type Driver } from './driver';
import { DRIVERS } from './drivers';
import { checkHandover } from './handover';
import { checkHandshake } from './handshake';
import { folderOf, install, latestVersion } from './install';
import { checkInstalled } from './installed';
import { isIsolated, rerunIsolated } from './isolation';
import { checkMarketplace } from './marketplace';
import { Recorder } from './recorder';
import { checkSlimming, SLIMMED_CLIENTS } from './slimming';
import { tableOf } from './table';
import { checkUsage, USAGE_PACKAGES } from './usage';
import type { Workspace } from './workspace';

interface Options {
  readonly vocabulary: string;
  readonly client?: string;
  readonly release?: string;
  readonly fixture?: string;
  readonly random: number;
  readonly seed: number;
  readonly table?: boolean;
  readonly jobs: string;
  readonly latest?: boolean;
  readonly baselines?: boolean;
  readonly slimming?: string | true;
  readonly usage?: boolean;
  readonly handover?: boolean;
  readonly marketplace?: string;
  readonly installed?: boolean;
  readonly reuse?: boolean;
}

const options = new Command('npm run conformance --')
  .description('Compares reports with the first requests of real clients, recorded against a mock on loopback.')
  .option('--vocabulary <dir>', "the folder with Claude's piece lists", vocabularyFolder(cacheFolder(currentHost())))
  .addOption(new Option('--client <id>', 'only this client').choices(DRIVERS.map(({ id }) => id)))
  .option('--fixture <text>', 'only the workspaces whose names contain this, such as "random"')
  .option('--random <n>', 'how many random workspaces', wholeNumber, RANDOM_WORKSPACES)
  .option('--seed <n>', 'the seed of the first random workspace', wholeNumber, 1)
  .option('--table', 'print the summary of the stored verdicts, and run nothing')
  .option('--latest', 'use the latest releases, not the pinned ones')
  .addOption(new Option('--release <version>', 'use this release of the client').conflicts('latest'))
  .option('--baselines', "measure each client's own cost and write src/clients/*/builtIn.json")
  .option(
    '--slimming [dir]',
    'record a folder, or examples/, before and after its slimming plan, and compare with the promised saving',
  )
  .option('--usage', "script conversations, and check each client's log and its handshake with a server")
  .option('--handover', 'start each client with the built "slim --with", and check that it sends the job')
  .addOption(
    new Option(
      '--marketplace <dir>',
      'install the plugins of this Claude Code marketplace, and compare the items',
    ).implies({ client: 'claude-code' }),
  )
  .addOption(
    new Option('--installed', "let Claude Code's --release write a log, and compare the default report").implies({
      client: 'claude-code',
    }),
  )
  .option('--reuse', 'use the requests that earlier runs recorded')
  .addOption(new Option('--jobs <n>', 'clients to run at once').choices(['1', '2', '3', '4', '6', '8']).default('3'))
  .exitOverride(({ exitCode }) => process.exit(exitCode && 2))
  .parse()
  .opts<Options>();

function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('Give a whole number.');
  return Number(text);
}

function workspacesOf(driver: Driver): Workspace[] {
  const random = Array.from({ length: options.random }, (_, index) => randomWorkspace(driver, options.seed + index));
  return [...driver.fixtures, ...random].filter(({ name }) => name.includes(options.fixture ?? ''));
}

/** Installing needs the network, so it comes before the isolated run. */
function installAndRun(driver: Driver): number {
  const { id, npm } = driver;
  const vocabulary = resolve(options.vocabulary);
  if (options.handover && !existsSync(CLI)) throw new InputError(`${CLI} is missing; run "npm run build"`);
  if (!options.handover && !CTOK.files.every(({ name }) => existsSync(join(vocabulary, name))))
    throw new InputError(
      `${vocabulary} has no vocabulary; get it with "context-rent vocabulary", or give --vocabulary`,
    );
  const version = options.latest ? latestVersion(npm.name) : (options.release ?? npm.version);
  install({ ...npm, version });
  driver.prepare?.(folderOf({ ...npm, version }));
  const workspaces =
    options.marketplace !== undefined ||
    options.baselines ||
    options.slimming ||
    options.usage ||
    options.handover ||
    options.installed
      ? []
      : workspacesOf(driver);
  workspaces.flatMap(({ packages = {} }) => Object.values(packages)).forEach(install);
  if (options.usage) Object.values(USAGE_PACKAGES).forEach(install);
  const args = process.argv.slice(2).filter((arg) => arg !== '--latest');
  return rerunIsolated([...args, '--client', id, '--release', version, '--vocabulary', vocabulary]);
}

async function run(driver: Driver): Promise<number> {
  const npm = { ...driver.npm, version: options.release ?? driver.npm.version };
  if (options.handover) return (await checkHandover({ ...driver, npm })) ? 0 : 1;
  if (options.usage) {
    const checks = [checkUsage, checkConversations, checkHandshake];
    const results = await mapConcurrently(checks, 1, (check) => check({ ...driver, npm }, options.vocabulary));
    return results.every(Boolean) ? 0 : 1;
  }
  const recorder = new Recorder({ ...driver, npm }, options.vocabulary, options.reuse === true);
  if (options.installed) return (await checkInstalled(recorder)) ? 0 : 1;
  if (options.marketplace) return (await checkMarketplace(recorder, options.marketplace)) ? 0 : 1;
  const { slimming } = options;
  if (slimming) return (await checkSlimming(recorder, slimming === true ? undefined : slimming)) ? 0 : 1;
  const jobs = Number(options.jobs);
  if (options.baselines) {
    const isOlderClaude = driver.id === 'claude-code' && compareVersions(npm.version, driver.npm.version) < 0;
    const write = driver.id === 'codex' ? writeCodexRelease : isOlderClaude ? writeClaudeRelease : writeBaselines;
    await write(recorder, jobs);
    return 0;
  }
  const workspaces = workspacesOf(driver);
  if (workspaces.length === 0) throw new InputError(`no workspace of ${driver.id} matches; name a --client`);
  return (await checkAll(recorder, workspaces, { jobs, store: npm.version === driver.npm.version })) ? 0 : 1;
}

try {
  if (options.release && !options.client) throw new InputError('--release needs --client');
  // An editor's chat has no command line to hand a job to, and no log that is read.
  const able = CLIENTS.filter(({ terminal }) => terminal ?? !(options.usage ?? options.handover));
  const usual = options.slimming ? SLIMMED_CLIENTS : able.map(({ id }) => id);
  const drivers = DRIVERS.filter(({ id }) => (options.client ? id === options.client : usual.includes(id)));
  if (options.table) console.log(tableOf(drivers));
  const statuses = await mapConcurrently(options.table ? [] : drivers, 1, async (driver) =>
    isIsolated() ? run(driver) : installAndRun(driver),
  );
  process.exitCode = Math.max(0, ...statuses);
} catch (error) {
  if (!(error instanceof InputError)) throw error;
  console.error(`conformance: ${error.message}`);
  process.exitCode = 2;
}
