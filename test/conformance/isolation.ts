import { spawnSync } from 'node:child_process';
import { homedir, networkInterfaces } from 'node:os';
import { dirname } from 'node:path';
import { InputError } from '../../src/base/errors';

export const SYSTEM_PATH = `${dirname(process.execPath)}:/usr/bin:/bin`;
const FLAG = 'CONTEXT_RENT_ISOLATED';

export function isIsolated(): boolean {
  const addresses = Object.values(networkInterfaces()).flatMap((list) => list ?? []);
  return process.env[FLAG] === '1' && addresses.every(({ internal }) => internal);
}

/** Runs this script again with only loopback and an empty environment, and gives its exit status. */
export function rerunIsolated(args: readonly string[]): number {
  if (process.platform !== 'linux') throw new InputError('this needs Linux, with ip and util-linux');
  if (process.env[FLAG]) throw new InputError('the network namespace has more than loopback');
  const namespace = process.getuid?.() === 0 ? ['--net'] : ['--map-root-user', '--net'];
  const self = [process.execPath, ...process.execArgv, process.argv[1] ?? '', ...args];
  const { status, error } = spawnSync(
    'unshare',
    [...namespace, 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh', ...self],
    // The home folder only locates the installed packages. Clients and the product get a scratch one.
    { stdio: 'inherit', env: { PATH: `${SYSTEM_PATH}:/usr/sbin:/sbin`, HOME: homedir(), [FLAG]: '1' } },
  );
  if (error) throw new InputError(`cannot run unshare: ${error.message}`);
  return status ?? 1;
}
