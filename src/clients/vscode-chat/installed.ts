import { dirname, join } from 'node:path';
import { asString } from '../../base/values';
import { Disk } from '../../files/disk';
import { homeFolder, systemFolder } from '../../files/host';
import { findProgram } from '../../files/programs';
import { readIfPossible } from '../../files/tree';
import type { Place } from '../client';
import { newestFirst } from '../shared/installed';
import { storedJson } from '../shared/settings';

const INSTALLED_FOR_ALL = {
  linux: '/usr/share/code',
  darwin: '/Applications/Visual Studio Code.app/Contents/Resources/app',
  win32: 'C:\\Program Files\\Microsoft VS Code',
};

/** The release of VS Code: that of its command on the path, or else of the usual install that changed last. */
export function installedVersion({ host }: Place): string | undefined {
  const tree = new Disk().view();
  const within = (folder: string): string[] => tree.list(folder).map((name) => join(folder, name));
  const ofCommands = ['code-server', 'code', 'code-insiders']
    .flatMap((name) => findProgram(host, name) ?? [])
    .map((path) => dirname(dirname(tree.realPath(path))))
    // In a remote window the command is in `bin/remote-cli`.
    .flatMap((folder) => [folder, dirname(folder)]);
  const usual = [
    systemFolder(host, INSTALLED_FOR_ALL),
    join(homeFolder(host, 'LOCALAPPDATA', 'AppData', 'Local'), 'Programs', 'Microsoft VS Code'),
    ...within(join(host.home, '.vscode-server', 'bin')),
    ...within(join(host.home, '.vscode-server', 'cli', 'servers')).map((folder) => join(folder, 'server')),
  ];
  // On Windows each release has a folder of its own, named after its commit.
  const manifestsOf = (folders: readonly string[]): string[] =>
    newestFirst(
      folders
        .flatMap((folder) => [folder, ...(host.platform === 'win32' ? within(folder) : [])])
        .flatMap((folder) => [folder, join(folder, 'resources', 'app')])
        .filter((folder) =>
          /"GitHub\.copilot-chat"/i.test(readIfPossible(tree, join(folder, 'product.json'))?.text ?? ''),
        )
        .map((folder) => join(folder, 'package.json')),
    );
  const [manifest] = [...manifestsOf(ofCommands), ...manifestsOf(usual)];
  return manifest && asString(storedJson(tree, manifest).version);
}
