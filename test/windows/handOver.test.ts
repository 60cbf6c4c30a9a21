import assert from 'node:assert/strict';
import { handOver } from '../../src/cli/handOver';
import { windowsProject } from './project';

const LINES = ['Cut half & keep each "must".', 'Run: node "C:/my tools/cli.js" audit | more ^ (then stop)!'];

describe('handing a job over on Windows', () => {
  afterEach(() => (process.exitCode = undefined));

  it('passes every line of a prompt through a .cmd shim, and ignores a shim in the project', async () => {
    const project = windowsProject({
      'claude.cmd': '@exit /b 9\n',
      '~/my tools/claude': '#!/bin/sh\n',
      '~/my tools/claude.cmd': '@node "%~dp0agent.js" %*\n',
      '~/my tools/agent.js': `require('fs').writeFileSync('args.json', JSON.stringify(process.argv.slice(2)));
        process.exitCode = 7;`,
    });
    project.env.PATH = `.;${project.path('~/my tools')};${process.env.PATH}`;
    await handOver(project.host, 'claude-code', project.dir, LINES.join('\n\n'));
    assert.equal(process.exitCode, 7);
    assert.deepEqual(JSON.parse(project.read('args.json')), [LINES.join(' ')]);
  });
});
