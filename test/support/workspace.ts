import { spawn, execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

export type Files = Record<string, string | Buffer | { link: string } | object>;

export const ROOT = process.env.CONTEXT_RENT_ROOT ?? process.cwd();
export const CLI = path.join(ROOT, 'dist/cli.js');
export const FIXTURE_SERVER = path.join(ROOT, 'test/support/mcp/fixtureServer.mjs');
export const EXAMPLES = path.join(ROOT, 'examples');

const made: string[] = [];
process.once('exit', () => made.forEach((folder) => fs.rmSync(folder, { recursive: true, force: true })));

/** A scratch project with a scratch home beside it. Names that start with `~/` go into the home. */
export class Scratch {
  readonly base = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'rent-')));
  readonly dir: string;
  readonly home = path.join(this.base, 'home');
  env: Record<string, string> = {};

  constructor(files: Files = {}, name = 'project') {
    this.dir = path.join(this.base, name);
    made.push(this.base);
    fs.mkdirSync(this.dir, { recursive: true });
    fs.mkdirSync(this.home, { recursive: true });
    this.write(files);
  }

  static ofExamples(): Scratch {
    const scratch = new Scratch();
    fs.cpSync(EXAMPLES, scratch.dir, { recursive: true });
    return scratch;
  }

  path(name: string): string {
    return name.startsWith('~/') ? path.join(this.home, name.slice(2)) : path.join(this.dir, name);
  }

  write(files: Files): this {
    for (const [name, content] of Object.entries(files)) {
      const file = this.path(name);
      fs.mkdirSync(path.dirname(file), { recursive: true });
      if (typeof content === 'string' || Buffer.isBuffer(content)) fs.writeFileSync(file, content);
      else if ('link' in content) fs.symlinkSync(content.link as string, file);
      else fs.writeFileSync(file, `${JSON.stringify(content, null, 2)}\n`);
    }
    return this;
  }

  read(name: string): string {
    return fs.readFileSync(this.path(name), 'utf8');
  }

  exists(name: string): boolean {
    return fs.existsSync(this.path(name));
  }

  get host() {
    return {
      home: this.home,
      env: { PATH: process.env.PATH, HOME: this.home, CONTEXT_RENT_SYSTEM_ROOT: this.base, ...this.env },
      platform: process.platform,
    };
  }

  git(...args: string[]): string {
    const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'init.defaultBranch=main'];
    return execFileSync('git', [...identity, ...args], {
      cwd: this.dir,
      env: this.host.env,
      encoding: 'utf8',
      stdio: 'pipe',
    });
  }

  commit(): this {
    if (!this.exists('.git')) this.git('init');
    this.git('add', '-A');
    this.git('commit', '--allow-empty', '-m', 'Change');
    return this;
  }

  /** Runs the built command line in the project. */
  cli(...args: string[]): Promise<{ status: number | null; stdout: string; stderr: string; json: any }> {
    const child = spawn(process.execPath, [CLI, ...args], {
      cwd: this.dir,
      env: this.host.env,
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'] as const)
      child[name].setEncoding('utf8').on('data', (data) => (output[name] += data));
    return new Promise((resolve) =>
      child.on('close', (status) =>
        resolve({
          status,
          ...output,
          json: args.includes('--json') && output.stdout ? JSON.parse(output.stdout) : undefined,
        }),
      ),
    );
  }
}

export function skill(name: string, description: string, extra = '', body = 'Follow the steps.\n'): string {
  return `---\nname: ${name}\ndescription: ${description}\n${extra}---\n${body}`;
}

export function tool(name: string, description = `Runs ${name}.`, parameters: string[] = []) {
  const properties = Object.fromEntries(parameters.map((key) => [key, { type: 'string', description: `The ${key}.` }]));
  return { name, description, inputSchema: { type: 'object', properties } };
}

/** A Claude Code entry for a real server that serves the catalog in `file`. */
export function server(file: string, ...args: string[]) {
  return { command: process.execPath, args: [FIXTURE_SERVER, file, ...args] };
}

export function prose(sentences: number): string {
  return Array.from(
    { length: sentences },
    (_, index) => `Step ${index} checks the parcel and writes down what it found.`,
  ).join('\n');
}

/** A section that the plan takes for the procedure of one task. */
export function procedure(title: string, steps = 20): string {
  const lines = Array.from(
    { length: steps },
    (_, n) => `${n + 1}. For ${title}, check crate ${n} and write the result in the log.\n`,
  );
  return `## ${title}\n\n${lines.join('')}\n`;
}

/** The sections of examples/ that each serve one task, as a user would choose them. */
export const EXAMPLE_MOVES = [
  'answering-a-chargeback',
  'handling-a-product-safety-report',
  'opening-a-trade-account',
  'refunding-an-order',
  'tracing-a-late-or-lost-parcel',
].map((anchor) => `move:AGENTS.md#${anchor}`);
