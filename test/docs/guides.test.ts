import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { startStandInModel } from '../support/standInModel';
import { CLI, EXAMPLES, ROOT, Scratch } from '../support/workspace';

/** Each guide, with the number of its commands that are marked `# paid` and so go to the stand-in model. */
const GUIDES = { 'guide-repository.md': 0, 'guide-server.md': 0, 'guide-agent.md': 1 };
const GIT_IDENTITY = '[user]\nname = Test\nemail = test@example.com\n';
const FIGURE = /\d+(?:[,.]\d+)*/g;

const valueOf = (figure: string) => Number(figure.replaceAll(',', ''));
const read = (file: string) => fs.readFileSync(file, 'utf8').replaceAll('\r\n', '\n');
const escaped = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/**
 * A line that holds only `…` stands for any number of lines. Every other line must be there, whole and in order.
 * With `slack`, a figure may be off by that fraction, or by one in its first decimal.
 */
function shows(shown: string, output: string, slack = 0): boolean {
  const linesOf = (text: string) => (text.trim() ? text.trimEnd().split(/ *\r?\n/) : []);
  const patternOf = (line: string) => line.split(FIGURE).map(escaped).join(`(${FIGURE.source})`);
  const pattern = linesOf(shown).map((line) => (line === '…' ? '(?:.*\\n)*?' : `${patternOf(line)}\\n`));
  const match = new RegExp(`^${pattern.join('')}$`).exec([...linesOf(output), ''].join('\n'));
  const found = match?.slice(1).map(valueOf);
  const expected = (shown.match(FIGURE) ?? []).map(valueOf);
  const allowed = (value: number) => slack && Math.max(value * slack, 0.11);
  return found?.every((value, index) => Math.abs(value - expected[index]) <= allowed(value)) ?? false;
}

/** Follows a guide as its reader would, from the root of a clone. */
class Reader {
  private readonly scratch = new Scratch({ '~/.gitconfig': GIT_IDENTITY });
  private folder = this.scratch.dir;
  paid = 0;

  constructor() {
    fs.cpSync(EXAMPLES, this.scratch.path('examples'), { recursive: true });
  }

  async follow(guide: string): Promise<void> {
    for (const [, language, body] of guide.matchAll(/^```(\w*)\n(.*?)^```$/gms)) {
      if (language === 'diff') this.edit(body);
      else if (language === 'console') await this.type(body);
      else assert.match(language, /^(yaml|python)$/, 'Commands and output go in a console block, where they are run.');
    }
  }

  private edit(diff: string): void {
    const [header, ...lines] = diff.trimEnd().split('\n');
    const file = path.join(this.folder, header.replace('--- ', ''));
    const without = (sign: string) => lines.flatMap((line) => (line.startsWith(sign) ? [] : line.slice(1))).join('\n');
    const parts = read(file).split(without('+'));
    assert.equal(parts.length, 2, `This edit must fit in exactly one place:\n${diff}`);
    fs.writeFileSync(file, parts.join(without('-')));
  }

  private async type(block: string): Promise<void> {
    assert.match(block, /^\$ /);
    for (const entry of block.split(/^\$ /m).slice(1)) {
      const [line, ...shown] = entry.split('\n');
      const [command, note = ''] = line.split(/ +# /);
      const words = command.match(/"[^"]*"|\S+/g)!.map((word) => word.replaceAll('"', ''));
      const { status, output } = note === 'paid' ? await this.runPaid(words) : await this.run(words);
      // Claude Code sends the full path of each file, so these figures depend on where the copy is.
      const slack = /^context-rent (report|plan) --client claude-code/.test(command) ? 0.02 : 0;
      assert.ok(shows(shown.join('\n'), output, slack), `The guide is out of date. ${command} prints:\n${output}`);
      assert.equal(status, note === 'exits with 1' ? 1 : 0, `${command}\n${output}`);
    }
  }

  private async runPaid(words: string[]) {
    const model = await startStandInModel();
    try {
      const result = await this.run(words, model.env);
      assert.ok(model.answered.length > 0, `The model was not asked:\n${result.output}`);
      this.paid++;
      return result;
    } finally {
      await model.close();
    }
  }

  private async run([program, ...args]: string[], env = {}): Promise<{ status: unknown; output: string }> {
    const [from, to] = args.filter((word) => word !== '-r').map((word) => path.join(this.folder, word));
    if (program === 'cd') this.folder = from;
    else if (program === 'cp') fs.cpSync(from, to, { recursive: args.includes('-r') });
    else {
      const [file, ...first] = program === 'context-rent' ? [process.execPath, CLI] : [program];
      const options = { cwd: this.folder, env: { ...this.scratch.host.env, ...env } };
      return new Promise((resolve) =>
        execFile(file, [...first, ...args], options, (error, stdout, stderr) =>
          // Git's advice on standard error differs from one version and system to the next.
          resolve({ status: error ? error.code : 0, output: program === 'git' && !error ? stdout : stderr + stdout }),
        ),
      );
    }
    return { status: 0, output: '' };
  }
}

describe('the guides', function () {
  this.timeout(120_000);

  for (const [name, paid] of Object.entries(GUIDES))
    it(`${name} shows what its commands print, with ${paid} of them sent to the stand-in model`, async () => {
      const reader = new Reader();
      await reader.follow(read(path.join(ROOT, 'docs', name)));
      assert.equal(reader.paid, paid);
    });

  it('are all followed', () => {
    const names = fs.readdirSync(path.join(ROOT, 'docs')).filter((name) => name.startsWith('guide-'));
    assert.deepEqual(names.sort(), Object.keys(GUIDES).sort());
  });

  it('may leave out lines only where they say so', () => {
    assert.ok(shows('a\n…\nd\n', 'a\nb\nc\nd\n'));
    for (const shown of ['a\nd\n', 'a\n', '…\nc\n', '…\nd\n…\na\n…\n', '']) assert.ok(!shows(shown, 'a\nb\nc\nd\n'));
  });

  it('must give exact figures, unless the path is part of them', () => {
    assert.ok(!shows('≈1,000 tokens', '≈1,001 tokens'));
    assert.ok(shows('≈1,000 tokens', '≈1,010 tokens', 0.02));
    assert.ok(!shows('≈1,000 tokens', '≈1,030 tokens', 0.02));
  });
});
