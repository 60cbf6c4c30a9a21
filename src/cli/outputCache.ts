import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../base/errors';
import { fingerprint, sha256 } from '../base/hash';
import { Disk } from '../files/disk';
import { RecordingEnvironment, variableOf, type Environment } from '../files/environment';
import { cacheFolder, type Host } from '../files/host';
import { RecordingDisk, stillHold, type Look } from '../files/recording';
import { readIfPossible } from '../files/tree';
import { writePrivately } from '../files/write';
import type { Output } from './output';

const VERSION = 1;

interface Stored {
  readonly version: typeof VERSION;
  readonly looks: readonly Look[];
  /** The variables that were read; absent if all were. Their values may be secrets, so they share one digest. */
  readonly variables?: readonly string[];
  readonly values: string;
  readonly output: Output;
}

/**
 * Gives the last output of this `call` again, if the program and every file and variable that it looked at are as
 * they were. `compute` may depend on nothing but the host and the disk that it is given.
 */
export async function cachedOutput(
  host: Host,
  call: unknown,
  compute: (host: Host, disk: Disk) => Promise<Output>,
): Promise<Output> {
  const path = join(cacheFolder(host), 'reports', fingerprint(call));
  // The launcher names the program's code by a hash of its content.
  const key = fingerprint([readFileSync(process.argv[1] ?? '', 'utf8'), process.version, host.home]);
  const tree = new Disk().view();
  const [seal, body = ''] = readIfPossible(tree, path)?.text.split('\n') ?? [];
  // The seal covers the body too, so a damaged file is a miss.
  const stored = seal === sha256(key + body) ? (JSON.parse(body) as Stored) : undefined;
  if (stored && stored.values === digestOf(host.env, stored.variables) && stillHold(stored.looks, tree))
    return stored.output;

  const [disk, environment] = [new RecordingDisk(), new RecordingEnvironment(host.env)];
  const output = await compute({ ...host, env: environment.env }, disk);
  const variables = environment.wasListed ? undefined : [...environment.names];
  store(path, key, { version: VERSION, looks: disk.looks, variables, values: digestOf(host.env, variables), output });
  return output;
}

function digestOf(env: Environment, names: readonly string[] = Object.keys(env)): string {
  return fingerprint(names.map((name) => [name, variableOf(env, name)]));
}

function store(path: string, key: string, stored: Stored): void {
  const body = JSON.stringify(stored);
  try {
    writePrivately(path, `${sha256(key + body)}\n${body}`);
  } catch (error) {
    // A full or read-only disk only makes the next run slower.
    if (!(error instanceof InputError)) throw error;
  }
}
