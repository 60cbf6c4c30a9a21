import { shellWord } from '../../base/wording';
import { pathsOf, type Host } from '../../files/host';
import { isInside } from '../../files/paths';

export interface Installation {
  /** The extension's own folder for files, outside every repository. */
  readonly storage: string;
  /** The editor's program: Electron on a desktop, and Node on a server. */
  readonly runtime: string;
  readonly cli: string;
}

/** A script that runs our command line where there is no `node`, and the shell word that starts it. */
export function launcherOf(
  host: Host,
  { storage, runtime, cli }: Installation,
): { path: string; text: string; command: string } {
  const paths = pathsOf(host);
  if (host.platform !== 'win32') {
    const path = paths.join(storage, 'context-rent');
    const text = `#!/bin/sh\nELECTRON_RUN_AS_NODE=1 exec ${shellWord(runtime)} ${shellWord(cli)} "$@"\n`;
    return { path, text, command: shellWord(path) };
  }
  const literal = (text: string): string => text.replaceAll('%', '%%');
  // A batch file is read in the console's code page, which would garble an accent in the user's name.
  const quoted = (file: string): string =>
    isInside(host.home, file, paths)
      ? `"%USERPROFILE%\\${literal(paths.relative(host.home, file))}"`
      : `"${literal(file)}"`;
  const path = paths.join(storage, 'context-rent.cmd');
  const lines = ['@echo off', 'setlocal', 'set ELECTRON_RUN_AS_NODE=1', `${quoted(runtime)} ${quoted(cli)} %*`];
  // The agent's shell may be Git Bash, which drops backslashes, or PowerShell, where a leading quote starts a string.
  const parts = path.split('\\').map((part) => (/^[\w.:-]*$/.test(part) ? part : `"${part}"`));
  return { path, text: `${lines.join('\r\n')}\r\n`, command: parts.join('/') };
}
