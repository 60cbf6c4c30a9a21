// Usage: node scripts/install.mjs extension|cli. Packs this checkout and installs it, with no help from a shell.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import spawn from 'cross-spawn';
import { EDITORS, root, runNode } from './run.mjs';

const run = (command, args, stdio = 'inherit') => spawn.sync(command, args, { cwd: root, stdio }).status === 0;
const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'context-rent-install-'));

function installExtension() {
  const editor = EDITORS.find((command) => run(command, ['--version'], 'ignore'));
  if (!editor) {
    console.error('The "code" command was not found. Run "npm run package", then "Install from VSIX" in the editor.');
    return false;
  }
  const vsix = path.join(folder, 'context-rent.vsix');
  return runNode(['scripts/package.mjs', vsix]) && run(editor, ['--install-extension', vsix, '--force']);
}

/** Installing the folder itself would only link to this checkout. */
function installCli() {
  return (
    run('npm', ['pack', '--loglevel=warn', '--pack-destination', folder]) &&
    run('npm', ['install', '--global', path.join(folder, fs.readdirSync(folder)[0])])
  );
}

try {
  process.exitCode = { extension: installExtension, cli: installCli }[process.argv[2]]() ? 0 : 1;
} finally {
  fs.rmSync(folder, { recursive: true, force: true });
}
