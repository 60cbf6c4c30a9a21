import { installedAgents, startOf } from '../../features/handover';
import { writeAtomically } from '../../files/write';
import { launcherOf, type Installation } from './launcher';
import type { Latest } from './protocol';

interface TerminalProgram {
  readonly shellPath: string;
  /** A string is a Windows command line that is already escaped. */
  readonly shellArgs: string[] | string;
}

/** cross-spawn's first step, which its types leave out. It changes nothing outside Windows. */
interface Parser {
  _parse(
    command: string,
    args: string[],
  ): { command: string; args: string[]; options: { windowsVerbatimArguments?: true } };
}

/** The one that is counted for comes first. */
export function agents({ session, analysis }: Latest): { id: string; label: string }[] {
  return installedAgents(session.host)
    .map(({ id, label }) => ({ id, label }))
    .sort((a, b) => Number(b.id === analysis.client.id) - Number(a.id === analysis.client.id));
}

/** npm installs an agent on Windows as a batch file, whose arguments cmd.exe would otherwise interpret. */
export async function program({ session }: Latest, id: string, prompt: string): Promise<TerminalProgram> {
  const start = startOf(id, session.host, prompt);
  const parser = (await import('cross-spawn')).default as unknown as Parser;
  const { command, args, options } = parser._parse(start.command, start.args);
  return { shellPath: command, shellArgs: options.windowsVerbatimArguments ? args.join(' ') : args };
}

/** Gives the shell word that runs our command line. Written anew each time, since an update moves the extension. */
export function writeLauncher({ session }: Latest, installation: Installation): string {
  const { path, text, command } = launcherOf(session.host, installation);
  writeAtomically(path, text, 0o755);
  return command;
}
