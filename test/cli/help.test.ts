import assert from 'node:assert/strict';
import { createProgram } from '../../src/cli/program';
import { Scratch } from '../support/workspace';

function helpOf(name: string): string {
  let text = '';
  const command = createProgram().commands.find((it) => it.name() === name)!;
  command.configureOutput({ writeOut: (part) => (text += part) }).outputHelp();
  return text;
}

describe('--help', () => {
  for (const command of createProgram().commands)
    it(`gives ${command.name()} an example that uses only the options it lists`, () => {
      const [options, example] = helpOf(command.name()).split('\nExample:\n') as [string, string];
      assert.ok(example.startsWith(`  context-rent ${command.name()}`));
      for (const flag of example.match(/--[a-z-]+/g) ?? []) assert.ok(options.includes(`  ${flag} `), flag);
    });

  it('puts the commands that most people need first, and leaves none outside a group', () => {
    const help = createProgram().helpInformation();
    const first = help.split('\n\n').find((part) => /^ {2}[a-z]/m.test(part))!;
    assert.deepEqual(first.match(/(?<=^ {2})\w+/gm), ['report', 'lint', 'slim', 'audit', 'ceiling', 'check']);
    assert.doesNotMatch(help, /^Commands:/m);
  });

  it('leaves out the options that a command does not use', () => {
    assert.deepEqual(
      helpOf('vocabulary')
        .match(/--[a-z-]+/g)!
        .sort(),
      ['--from', '--help', '--home', '--json'],
    );
    assert.doesNotMatch(helpOf('count'), /--measure|--window|--warn-at/);
    assert.match(helpOf('report'), /--window[^]*--measure[^]*--warn-at/);
  });

  it('still accepts them', async () => {
    const scratch = new Scratch({ 'a.md': 'Hello.' });
    assert.equal((await scratch.cli('count', 'a.md', '--measure', '--window', '1000', '--warn-at', '5')).status, 0);
  });
});
