import assert from 'node:assert/strict';
import { duplicatesBuiltIn } from '../../../src/lint/rules/duplicates-built-in';
import { check, ruleTable, tool } from '../../support/ruleTable';

const abilities = ['read files', 'run commands'];
const off = (name: string) => ({
  offSwitch: [{ type: 'add-to-list' as const, path: '/settings.json', keys: ['deny'], value: name }],
});
const read = tool('read_file', 'Reads a file.', { path: {} }, off('read_file'));
const run = tool('runCommand', 'Runs a command.', { command: {} }, off('runCommand'));
const choices = [read, run, tool('zip_file', 'Packs a file.', { path: {} }, off('zip_file'))];

describe('duplicates-built-in', () => {
  ruleTable(
    duplicatesBuiltIn,
    {
      'a client without the ability': choices,
      'remote files': { abilities, choices: [{ ...read, description: 'Reads a file over SSH.' }] },
      'a command elsewhere': { abilities, choices: [tool('run_command', 'Runs it.', { command: {}, host: {} })] },
    },
    {
      'exactly the redundant tools': [
        { abilities, choices },
        'info shop/read_file shop/runCommand @ 3:5-3:11: The agent can already read files and run commands, which shop repeats with read_file and runCommand.',
      ],
      'a hint without a switch': [
        { abilities, choices: [{ ...read, offSwitch: undefined }] },
        'hint shop/read_file @ 3:5-3:11: The agent can already read files, which shop repeats with read_file.',
      ],
      'the rest after a dismissal': [
        { abilities, choices, isDismissed: (_, subjects) => subjects.includes(read.subject) },
        'info shop/runCommand @ 3:5-3:11: The agent can already run commands, which shop repeats with runCommand.',
      ],
    },
  );

  it('turns off those tools only', () => {
    assert.deepEqual(check(duplicatesBuiltIn, { abilities, choices })[0]?.fixes?.[0]?.edits, [
      ...off('read_file').offSwitch,
      ...off('runCommand').offSwitch,
    ]);
  });
});
