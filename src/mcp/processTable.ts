import { spawnSync } from 'node:child_process';
import fs from 'node:fs';

interface ProcessEntry {
  readonly pid: number;
  readonly parent: number;
  /** The session on Linux, the process group elsewhere. */
  readonly leader: number;
  /** Tells a process from a later one with the same id. */
  readonly started: number;
}

/** The living processes of a POSIX system. */
export function listProcesses(): ProcessEntry[] {
  if (process.platform === 'linux') {
    const ids = attempt(() => fs.readdirSync('/proc'))?.filter((name) => /^\d+$/.test(name)) ?? [];
    return ids.flatMap((id) => linuxProcess(Number(id)) ?? []);
  }
  const options = { encoding: 'utf8', env: { LC_ALL: 'C' }, timeout: 5000 } as const;
  const { stdout, error } = spawnSync('/bin/ps', ['-A', '-o', 'pid=,ppid=,pgid=,stat=,lstart='], options);
  return (error ? [] : stdout.trim().split('\n')).flatMap((line) => {
    const [pid, parent, leader, state = 'Z', ...date] = line.trim().split(/\s+/);
    const entry = { pid: Number(pid), parent: Number(parent), leader: Number(leader) };
    return state.startsWith('Z') ? [] : [{ ...entry, started: Date.parse(date.join(' ')) }];
  });
}

function linuxProcess(pid: number): ProcessEntry | undefined {
  const stat = attempt(() => fs.readFileSync(`/proc/${pid}/stat`, 'latin1'));
  const fields = stat?.slice(stat.lastIndexOf(')') + 2).split(' ');
  if (!fields || fields[0] === 'Z') return undefined;
  return { pid, parent: Number(fields[1]), leader: Number(fields[3]), started: Number(fields[19]) };
}

/** Names the sockets behind a process's standard streams. Only Linux tells. */
export function streamsOf(pid: number): string[] {
  const targets = [0, 1, 2].map((descriptor) => attempt(() => fs.readlinkSync(`/proc/${pid}/fd/${descriptor}`)) ?? '');
  return targets.filter((target) => target.startsWith('socket:'));
}

/** A process can end at any moment, so failing to reach one is ordinary. */
export function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
