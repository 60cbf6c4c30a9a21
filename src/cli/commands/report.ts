import { resolve } from 'node:path';
import type { Disk } from '../../files/disk';
import { currentHost, type Host } from '../../files/host';
import { print, type Output } from '../output';
import { cachedOutput } from '../outputCache';
import type { ReportOptions } from '../reportOutput';

export async function run(dir: string | undefined, options: ReportOptions): Promise<void> {
  // The analysis is loaded only on a miss: loading it takes longer than the rest of a hit.
  const compute = async (host?: Host, disk?: Disk): Promise<Output> =>
    (await import('../reportOutput')).reportOutput(dir, options, { host, disk });
  // Servers and the API answer from outside the files, and the user's own text is not for a cache.
  const mayBeCached = !options.measure && options.counter !== 'api' && !options.text;
  const call = [resolve(), dir, options];
  print(await (mayBeCached ? cachedOutput(currentHost(options.home), call, compute) : compute()));
}
