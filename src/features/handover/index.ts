import { InputError } from '../../base/errors';
import type { Client } from '../../clients/client';
import { CLIENTS } from '../../clients/registry';
import type { Host } from '../../files/host';
import { findProgram } from '../../files/programs';

export interface Start {
  /** An absolute path. On Windows it may be a batch file. */
  readonly command: string;
  readonly args: string[];
}

/** The agents that can be started in a terminal here. Finding them starts nothing. */
export function installedAgents(host: Host): Client[] {
  return CLIENTS.filter(({ terminal }) => terminal && findProgram(host, terminal.program));
}

/** How to start an agent, or the one with this id, as its user would. The prompt must hold no workspace text. */
export function startOf(agent: Client | string, host: Host, prompt: string): Start {
  const client = typeof agent === 'string' ? CLIENTS.find(({ id }) => id === agent) : agent;
  if (!client) throw refusal(`unknown agent ${JSON.stringify(agent)}`, host);
  if (!client.terminal) throw refusal(`${client.label} has no command line`, host);
  const { program, promptFlag } = client.terminal;
  const command = findProgram(host, program);
  if (!command) throw refusal(`${client.label} is not installed: "${program}" is not on PATH`, host);
  // A batch file runs in cmd.exe, where a line break ends the command.
  const text = asPlainText(/\.(cmd|bat)$/.test(command) ? prompt.replace(/\s*[\r\n]\s*/g, ' ') : prompt);
  return { command, args: promptFlag ? [promptFlag, text] : [text] };
}

/** For a command in a first prompt. The name of an agent of the user's own is workspace text, so only a plain one is passed on. */
export function clientFlagOf({ id }: Client): string {
  return /^[\w-]+$/.test(id) ? ` --client ${id}` : '';
}

/** An agent attaches the file that `@path` names, and takes a leading `/`, `!` or `-` for a command or a flag. */
function asPlainText(prompt: string): string {
  return prompt
    .trim()
    .replace(/^(?![a-z])/i, 'Task: ')
    .replace(/(?<=\s)@/g, '\\@');
}

function refusal(cause: string, host: Host): InputError {
  const installed = installedAgents(host).map(({ id }) => id);
  const choice = installed.length > 0 ? `choose an installed agent (${installed.join(', ')}), or ` : '';
  return new InputError(`${cause}; ${choice}print the job and paste it into your agent`);
}
