import { basename, dirname, isAbsolute, join } from 'node:path';
import { unique } from '../../base/collections';
import { asStrings, valueAt } from '../../base/values';
import { resolveWritten } from '../../files/paths';
import { withBom } from '../../files/tree';
import { locateKey } from '../../formats/document';
import type { Size } from '../../tokens/counter';
import { addSentFile, addUnsentFile, reportLinkAsText } from '../shared/instructions';
import type { Scan } from '../shared/scan';
import { globalFolder, type Config } from './config';

const FILE_LABEL: Size = [6, 3, 4];

export function scanInstructions(scan: Scan, config: Config): void {
  const { tree, host, sentPath } = scan.context;
  const readsClaude = !config.isSet('OPENCODE_DISABLE_CLAUDE_CODE', 'OPENCODE_DISABLE_CLAUDE_CODE_PROMPT');
  const existing = (paths: readonly string[]): string[] => paths.filter((path) => tree.kind(path));
  const globals = existing([
    join(config.variable('OPENCODE_CONFIG_DIR') ?? globalFolder(host), 'AGENTS.md'),
    ...(readsClaude ? [join(host.home, '.claude', 'CLAUDE.md')] : []),
  ]);
  const byName = ['AGENTS.md', ...(readsClaude ? ['CLAUDE.md'] : []), 'CONTEXT.md']
    .map((name) => existing(config.projectFolders.map((folder) => join(folder, name))))
    .filter((paths) => paths.length > 0);
  const sent = unique([...globals.slice(0, 1), ...(byName[0] ?? []), ...configuredFiles(scan, config)]);

  for (const file of scan.readAll(sent)) {
    const wrapperTokens = scan.size(FILE_LABEL) + scan.count(`${sentPath(file.path)}\n`);
    if (file.text === '') addUnsentFile(scan, file, 'never', 'It is empty.');
    else addSentFile(scan, file, { text: withBom(file), wrapperTokens });
    reportLinkAsText(scan, file);
  }
  for (const [winner = '', ...losers] of [globals, byName.flat()]) {
    const hidden = scan.readAll(losers.filter((path) => !sent.includes(path)));
    for (const file of hidden) addUnsentFile(scan, file, 'never', `Hidden by ${scan.nameOf(winner)}.`);
  }
}

/** The `instructions` lists, which add up across config files. */
function configuredFiles(scan: Scan, config: Config): string[] {
  const { cwd, host } = scan.context;
  return config.documents.flatMap((document) =>
    asStrings(valueAt(document.value, ['instructions'])).flatMap((written, index) => {
      if (/^https?:\/\//.test(written)) {
        const name = /^https?:\/\/(?:[^/@]*@)?([^?#]*)/.exec(written)?.[1] ?? '';
        scan.addUnmeasured(name, 'OpenCode fetches it from the web', locateKey(document, ['instructions', index]));
        return [];
      }
      if (!isAbsolute(written) && !written.startsWith('~/'))
        return config.projectFolders.flatMap((folder) => scan.glob(folder, written));
      const path = resolveWritten(written, cwd, host.home);
      return scan.glob(dirname(path), basename(path));
    }),
  );
}
