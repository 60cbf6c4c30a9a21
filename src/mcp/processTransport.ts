import type { ChildProcess } from 'node:child_process';
import fs from 'node:fs';
import {
  deserializeMessage,
  serializeMessage,
  type JSONRPCMessage,
  type Transport,
} from '@modelcontextprotocol/client';
import spawn from 'cross-spawn';
import { uniqueBy } from '../base/collections';
import { codeOf, messageOf } from '../base/errors';
import { variableOf, type Environment } from '../files/environment';
import type { Deadline } from './deadline';
import type { LocalLaunch } from './definition';
import { PosixTree } from './posixTree';
import { attempt } from './processTable';
import { WindowsTree } from './windowsTree';

const IS_WINDOWS = process.platform === 'win32';
const KEPT_STDERR = 64 * 1024;
/** A child may hold the pipes open after the server has gone, so its last words get only this long to arrive. */
const LAST_WORDS_MS = 200;
const MOST_STRAY_LINES = 10_000;

/** Unlike the SDK's stdio transport, it adds nothing to the environment and ends the whole process tree. */
export class ProcessTransport implements Transport {
  onclose?: () => void;
  onmessage?: (message: JSONRPCMessage) => void;
  /** The end of what the server wrote to standard error. */
  errorOutput = '';
  /** Why the process went away by itself. */
  fault?: string;
  private child?: ChildProcess;
  private tree?: PosixTree | WindowsTree;
  private closing?: Promise<void>;
  private partialLine = '';
  private strayLines = 0;

  constructor(
    private readonly launch: LocalLaunch,
    private readonly inheritedEnv: Environment,
    private readonly deadline: Deadline,
  ) {}

  start(): Promise<void> {
    this.deadline.signal.throwIfAborted();
    const { command, args, cwd } = this.launch;
    if (!attempt(() => fs.statSync(cwd).isDirectory())) throw new Error(`The working folder does not exist: ${cwd}`);
    const env = mergedEnvironment(this.inheritedEnv, this.launch.env);
    const startedAt = Date.now();
    const child = (this.child = spawn(command, args, { cwd, env, detached: !IS_WINDOWS, windowsHide: true }));
    child.on('error', (error) => this.lose(describeStartFailure(error, command, env)));
    if (child.pid !== undefined) {
      this.tree = IS_WINDOWS ? new WindowsTree(child, startedAt, this.inheritedEnv) : new PosixTree(child.pid);
      this.listen(child);
    }
    return Promise.resolve();
  }

  send(message: JSONRPCMessage): Promise<void> {
    this.child?.stdin?.write(serializeMessage(message));
    return Promise.resolve();
  }

  close(): Promise<void> {
    return (this.closing ??= this.end());
  }

  private async end(): Promise<void> {
    await this.tree?.end(() => this.child?.stdin?.end());
    for (const stream of this.child?.stdio ?? []) stream?.destroy();
    this.onclose?.();
  }

  private listen(child: ChildProcess): void {
    child.stdout?.setEncoding('utf8').on('data', (text: string) => {
      if (this.deadline.admits(Buffer.byteLength(text)) && !this.closing) this.receive(text);
    });
    child.stderr?.setEncoding('utf8').on('data', (text: string) => {
      if (this.deadline.admits(Buffer.byteLength(text)))
        this.errorOutput = (this.errorOutput + text).slice(-KEPT_STDERR);
    });
    // A broken pipe says less than the exit that follows it.
    child.stdin?.on('error', () => undefined);
    child.once('exit', (code, signal) => {
      const lose = (): void =>
        this.lose(`The server ${signal ? `was ended by ${signal}` : `exited with code ${code}`}`);
      child.once('close', lose);
      setTimeout(lose, LAST_WORDS_MS).unref();
    });
  }

  /** The SDK's `ReadBuffer` throws and catches for each stray line, which lets a flood of them block the thread. */
  private receive(text: string): void {
    const lines = text.split('\n');
    lines[0] = this.partialLine + lines[0];
    this.partialLine = lines.pop() ?? '';
    for (const line of lines) {
      const start = line.indexOf('{');
      const message = start < 0 ? undefined : attempt(() => deserializeMessage(line.slice(start)));
      if (message) this.onmessage?.(message);
      else if (++this.strayLines > MOST_STRAY_LINES) {
        return this.deadline.abort(new Error('The server floods its output with lines that are not MCP messages'));
      }
    }
  }

  private lose(fault: string): void {
    if (this.closing) return;
    this.fault = fault;
    void this.close();
  }
}

/** On Windows `PATH` must replace an inherited `Path`. */
function mergedEnvironment(inherited: Environment, configured: Environment): Environment {
  const entries = [...Object.entries(inherited), ...Object.entries(configured)].reverse();
  return Object.fromEntries(uniqueBy(entries, ([name]) => (IS_WINDOWS ? name.toUpperCase() : name)));
}

function describeStartFailure(error: Error, command: string, env: Environment): string {
  if (codeOf(error) === 'EACCES') return `Not allowed to run ${command}`;
  if (codeOf(error) !== 'ENOENT') return `Could not start ${command}: ${messageOf(error)}`;
  if (/[\\/]/.test(command)) return `Command not found: ${command}`;
  const path = variableOf(env, 'PATH');
  return `Command not found: ${command}. ${path ? `PATH searched: ${path}` : 'PATH is not set'}`;
}
