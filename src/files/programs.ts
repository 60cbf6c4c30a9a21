import fs from 'node:fs';
import { attempt } from './disk';
import { variableOf } from './environment';
import { pathsOf, type Host } from './host';

/** npm also writes a script with no ending and one for PowerShell, and Windows can start neither by itself. */
const WINDOWS_ENDINGS = ['.exe', '.cmd', '.bat'];

/** Where the host's PATH has a program. Relative entries are skipped, because they lead into the workspace. */
export function findProgram(host: Host, name: string): string | undefined {
  const paths = pathsOf(host);
  const isWindows = host.platform === 'win32';
  return (variableOf(host.env, 'PATH', host.platform) ?? '')
    .split(paths.delimiter)
    .map((folder) => (isWindows ? folder.replaceAll('"', '') : folder))
    .filter((folder) => paths.isAbsolute(folder))
    .flatMap((folder) => (isWindows ? WINDOWS_ENDINGS : ['']).map((ending) => paths.join(folder, name + ending)))
    .find((path) => attempt(() => fs.accessSync(path, fs.constants.X_OK) ?? fs.statSync(path).isFile()));
}
