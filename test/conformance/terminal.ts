import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { stripVTControlCharacters } from 'node:util';

/** Terminal interfaces wait for the answers to these: the cursor's position and the device's attributes. */
const QUERIES = [
  ['\x1b[6n', '\x1b[1;1R'],
  ['\x1b[c', '\x1b[?62c'],
] as const;

const OWN_PROCESSES = ['unshare', '--pid', '--fork', '--kill-child', '--mount-proc'];

/** A program in a pseudo-terminal. It has its own process namespace, so that all it starts ends with it. */
export class Terminal {
  readonly ended: Promise<void>;
  private readonly child: ChildProcessWithoutNullStreams;
  private written = '';

  constructor(command: readonly string[], cwd: string, env: Readonly<Record<string, string>>) {
    const quoted = command.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(' ');
    const inTerminal = ['script', '-qec', `stty cols 160 rows 60; exec ${quoted}`, '/dev/null'];
    this.child = spawn('setpriv', ['--pdeathsig', 'KILL', ...OWN_PROCESSES, ...inTerminal], {
      cwd,
      env: { ...env, PWD: cwd, TERM: 'xterm-256color' },
    });
    this.child.stdin.on('error', () => undefined);
    for (const stream of [this.child.stdout, this.child.stderr])
      stream.setEncoding('utf8').on('data', (data: string) => {
        this.written += data;
        for (const [query, answer] of QUERIES) if (data.includes(query)) this.type(answer);
      });
    this.ended = new Promise((resolve) => {
      this.child.on('close', () => resolve());
      this.child.on('error', (error) => resolve(void (this.written += error.message)));
    });
  }

  /** Everything printed so far, without control sequences. */
  get output(): string {
    return stripVTControlCharacters(this.written);
  }

  type(keys: string): void {
    this.child.stdin.write(keys);
  }

  async close(): Promise<void> {
    this.child.kill('SIGKILL');
    await this.ended;
  }
}
