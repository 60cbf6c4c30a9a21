import fs from 'node:fs';
import { installedAgents, startOf } from '../../features/handover';
import type { BudgetService } from './budgetService';
import { launcherOf, type Installation } from './launcher';

export interface TerminalProgram {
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

export class HandOverService {
  constructor(private readonly budget: BudgetService) {}

  /** The one that is counted for comes first. */
  agents(): { id: string; label: string }[] {
    const { session, analysis } = this.budget;
    return installedAgents(session.host)
      .map(({ id, label }) => ({ id, label }))
      .sort((a, b) => Number(b.id === analysis.client.id) - Number(a.id === analysis.client.id));
  }

  /** npm installs an agent on Windows as a batch file, whose arguments cmd.exe would otherwise interpret. */
  async program(id: string, prompt: string): Promise<TerminalProgram> {
    const start = startOf(id, this.budget.session.host, prompt);
    const parser = (await import('cross-spawn')).default as unknown as Parser;
    const { command, args, options } = parser._parse(start.command, start.args);
    return { shellPath: command, shellArgs: options.windowsVerbatimArguments ? args.join(' ') : args };
  }

  /** Gives the shell word that runs our command line. Written anew each time, since an update moves the extension. */
  writeLauncher(installation: Installation): string {
    const { path, text, command } = launcherOf(this.budget.session.host, installation);
    fs.mkdirSync(installation.storage, { recursive: true });
    fs.writeFileSync(path, text, { mode: 0o755 });
    return command;
  }
}
