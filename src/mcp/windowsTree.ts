import { execFile, spawnSync, type ChildProcess } from 'node:child_process';
import { win32 } from 'node:path';
import { variableOf, type Environment } from '../files/environment';

const QUIET = { windowsHide: true, timeout: 10_000 } as const;

/** Ends a server's descendants with `taskkill`. Tools are named in full, so that a workspace cannot supply them. */
export class WindowsTree {
  private readonly system: string;
  private exitedAt?: number;

  constructor(
    private readonly child: ChildProcess,
    private readonly startedAt: number,
    inheritedEnv: Environment,
    private readonly outputOf = outputOfProgram,
  ) {
    this.system = win32.join(variableOf(inheritedEnv, 'SystemRoot', 'win32') ?? 'C:\\Windows', 'System32');
    child.once('exit', () => (this.exitedAt = Date.now()));
    process.once('exit', this.killNow);
  }

  /** The input stays open until the end, because `taskkill` finds children only through a living parent. */
  async end(closeInput: () => void): Promise<void> {
    const roots = this.exitedAt === undefined ? [String(this.child.pid)] : await this.orphans(this.exitedAt);
    if (roots.length > 0) await this.run('taskkill.exe', killArguments(roots));
    process.off('exit', this.killNow);
    this.child.kill();
    closeInput();
  }

  private readonly killNow = (): void => {
    if (this.exitedAt !== undefined) return;
    spawnSync(win32.join(this.system, 'taskkill.exe'), killArguments([String(this.child.pid)]), QUIET);
  };

  /** An orphan keeps its parent's id. Its start time rules out another process that had the same id. */
  private async orphans(exitedAt: number): Promise<string[]> {
    const script =
      `Get-CimInstance Win32_Process -Filter 'ParentProcessId=${this.child.pid}' | Where-Object { ` +
      `$born = ([DateTimeOffset]$_.CreationDate).ToUnixTimeMilliseconds(); ` +
      `$born -ge ${this.startedAt} -and $born -le ${exitedAt} } | ForEach-Object ProcessId`;
    const output = await this.run('WindowsPowerShell\\v1.0\\powershell.exe', ['-NoProfile', '-Command', script]);
    return output.match(/^\d+(?=\r?$)/gm) ?? [];
  }

  private run(tool: string, args: readonly string[]): Promise<string> {
    return this.outputOf(win32.join(this.system, tool), args);
  }
}

function outputOfProgram(program: string, args: readonly string[]): Promise<string> {
  return new Promise((resolve) => execFile(program, args, QUIET, (_, output) => resolve(output)));
}

function killArguments(ids: readonly string[]): string[] {
  return ['/T', '/F', ...ids.flatMap((id) => ['/PID', id])];
}
