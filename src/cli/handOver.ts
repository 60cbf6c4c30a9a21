import { once } from 'node:events';
import { realpathSync } from 'node:fs';
import { constants } from 'node:os';
import { sep } from 'node:path';
import spawn from 'cross-spawn';
import { InputError, messageOf } from '../base/errors';
import { shellWord } from '../base/wording';
import { startOf } from '../features/handover';
import { currentHost, type Host } from '../files/host';
import { findProgram } from '../files/programs';

/** As in a shell, a program that a signal ended has this status plus the signal's number. */
const SIGNALLED = 128;

/** Gives the terminal to the user's agent until it ends, and makes its exit status ours. */
export async function handOver(host: Host, clientId: string, folder: string, prompt: string): Promise<void> {
  const { command, args } = startOf(clientId, host, prompt);
  const agent = spawn(command, args, { cwd: folder, env: host.env, stdio: 'inherit' });
  // The terminal sends Ctrl+C to the agent as well, and the agent decides what it means.
  const ignore = (): void => undefined;
  const passOn = (signal: NodeJS.Signals): void => void agent.kill(signal);
  process.on('SIGINT', ignore).on('SIGTERM', passOn);
  try {
    const [status, signal] = (await once(agent, 'exit')) as [number, null] | [null, NodeJS.Signals];
    process.exitCode = signal === null ? status : SIGNALLED + constants.signals[signal];
  } catch (error) {
    throw new InputError(`${command} cannot be started: ${messageOf(error)}`);
  } finally {
    process.off('SIGINT', ignore).off('SIGTERM', passOn);
  }
}

/** The shell words by which an agent runs this very command line. */
export function ownCommand(): string {
  const host = currentHost();
  const [, script = ''] = process.argv;
  const isOnPath = (name: string, path: string): boolean => {
    const found = findProgram(host, name);
    return found !== undefined && realpathSync(found) === realpathSync(path);
  };
  if (isOnPath('context-rent', script)) return 'context-rent';
  // On Windows the agent's shell may be Git Bash, which drops a backslash.
  const word = (path: string): string => shellWord(path.replaceAll(sep, '/'));
  // PowerShell takes a quoted first word for a string, so the bare name is better.
  return `${isOnPath('node', process.execPath) ? 'node' : word(process.execPath)} ${word(script)}`;
}
