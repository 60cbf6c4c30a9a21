import assert from 'node:assert/strict';
import { execSync } from 'node:child_process';
import fs from 'node:fs';
import { launcherOf } from '../../src/editor/worker/launcher';
import { CLI, Scratch } from '../support/workspace';

describe("the editor's launcher of the command line", () => {
  it('runs it under Electron, from a folder with awkward characters, with no node on PATH', () => {
    const folder = "~/Application Support/it's $HOME";
    // Node, which says that it is Electron as that does when it runs a script.
    const runtime = `#!/bin/sh\n[ "$ELECTRON_RUN_AS_NODE" ] && exec '${process.execPath}' -r "$HOME/electron.cjs" "$@"\n`;
    const scratch = new Scratch({
      'CLAUDE.md': '# Shop\n\nA small web shop.\n',
      '~/electron.cjs': "process.versions.electron = '39.0.0';",
      [`${folder}/code`]: runtime,
    });
    fs.chmodSync(scratch.path(`${folder}/code`), 0o755);
    const installation = { storage: scratch.path(folder), runtime: scratch.path(`${folder}/code`), cli: CLI };
    const { path, text, command } = launcherOf(scratch.host, installation);
    fs.writeFileSync(path, text, { mode: 0o755 });
    const options = { cwd: scratch.dir, env: { HOME: scratch.home, PATH: scratch.home }, encoding: 'utf8' } as const;
    assert.match(execSync(`${command} report --json`, options), /CLAUDE\.md/);
  });
});
