import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { JsonObject } from '../../src/base/values';
import type { Driver } from './driver';
import { folderOf } from './install';
import { isIsolated } from './isolation';
import { startMock, type MockOptions } from './mock/server';
import { Terminal } from './terminal';
import type { Site, Workspace } from './workspace';

const PATIENCE_MS = 180_000;

interface CaptureOptions extends MockOptions {
  /** Keeps the client running after its last request until this holds, for instance until its log is written. */
  readonly isFinished?: (terminal: Terminal) => boolean | Promise<boolean>;
}

/** Runs a real client in a terminal, and gives its first main request, or the first of the workspace's subagent. */
export async function capture(
  driver: Driver,
  workspace: Workspace,
  site: Site,
  options: CaptureOptions = {},
): Promise<JsonObject> {
  if (!isIsolated()) throw new Error('a client may run only in the loopback-only namespace');
  const delegation = workspace.subagent === undefined ? undefined : driver.delegation?.(workspace.subagent);
  const { calls = delegation ? [delegation] : [], isFinished = (): boolean => true } = options;
  const mock = await startMock({ ...options, calls });
  // The main agent may go on while its subagent starts, and then repeats the call in its history.
  const wanted = (): JsonObject | undefined =>
    mock.requests.slice(delegation ? 1 : 0).find((body) => !/"(toolu|call)_\d+"/.test(JSON.stringify(body)));
  let terminal: Terminal | undefined;
  try {
    const launch = driver.launch({ ...site, workspace, installed: folderOf(driver.npm), url: mock.url });
    const started = (terminal = new Terminal(withEtc(site, launch.command), site.cwd, { ...site.env, ...launch.env }));
    const until = waiter(started, `${driver.id} in ${workspace.name}`);
    await launch.converse?.(started, until);
    await until(() => mock.requests.length > calls.length && wanted() !== undefined && isFinished(started));
    return wanted() ?? {};
  } finally {
    await terminal?.close();
    mock.close();
  }
}

/** Lays the workspace's own `/etc` over the real one, in a mount namespace that only the client sees. */
function withEtc({ scratch }: Site, command: readonly string[]): readonly string[] {
  const etc = join(scratch, 'system', 'etc');
  const script = 'mount -t overlay overlay -o "lowerdir=$0:/etc" /etc && exec "$@"';
  return existsSync(etc)
    ? ['unshare', '--mount', '--propagation', 'private', 'sh', '-c', script, etc, ...command]
    : command;
}

function waiter(terminal: Terminal, subject: string): (isDone: () => boolean | Promise<boolean>) => Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  let hasEnded = false;
  void terminal.ended.then(() => (hasEnded = true));
  return async (isDone) => {
    while (!(await isDone())) {
      if (hasEnded || Date.now() > deadline) {
        const output = terminal.output.replace(/\s+/g, ' ').slice(-1500);
        throw new Error(`${subject} ${hasEnded ? 'ended early' : 'timed out'}. Its last output: ${output}`);
      }
      await sleep(50);
    }
  };
}
