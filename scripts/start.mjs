// Opens examples/ in VS Code with the extension, or prints its report where there is no editor.
import path from 'node:path';
import spawn from 'cross-spawn';
import { EDITORS, root, runNode } from './run.mjs';

const hasDisplay = process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
const args = ['--new-window', `--extensionDevelopmentPath=${root}`, path.join(root, 'examples')];

if (hasDisplay && EDITORS.some((editor) => spawn.sync(editor, args, { stdio: 'ignore' }).status === 0)) {
  console.log('Opened examples/ in VS Code. The figure is in the status bar.');
} else {
  console.log('VS Code was not found, so here is: node dist/cli.js report examples --measure\n');
  process.exitCode = runNode(['dist/cli.js', 'report', 'examples', '--measure']) ? 0 : 1;
}
