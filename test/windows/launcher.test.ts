import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { launcherOf } from '../../src/editor/worker/launcher';
import { windowsProject } from './project';

describe("the editor's launcher on Windows", () => {
  it('passes arguments and the exit status, below a home folder with spaces and accents', () => {
    const project = windowsProject({
      '100% ours/cli.cjs':
        'console.log(JSON.stringify([process.env.ELECTRON_RUN_AS_NODE, ...process.argv.slice(2)])); process.exitCode = 3;',
    });
    const host = { ...project.host, home: project.dir };
    const installation = { storage: project.dir, runtime: process.execPath, cli: project.path('100% ours/cli.cjs') };
    const { path, text, command } = launcherOf(host, installation);
    fs.writeFileSync(path, text);
    const env = { ...host.env, USERPROFILE: host.home };
    const { stdout, stderr, status } = spawnSync(`${command} audit "two words"`, {
      env,
      shell: true,
      encoding: 'utf8',
    });
    assert.deepEqual([stdout.trim(), stderr, status], ['["1","audit","two words"]', '', 3]);
  });
});
