import { join } from 'node:path';
import { asArray, asObject, valueAt } from '../../base/values';
import { locateKey } from '../../formats/document';
import { readConfigs } from '../shared/config';
import type { Scan } from '../shared/scan';
import type { Settings } from './settings';

/** Names what may be sent and is not counted: the output of start-up hooks, and plugins. */
export function scanExtras(scan: Scan, settings: Settings): void {
  const { cwd, gitRoot = cwd } = scan.context;
  const hookFiles = [join(gitRoot, '.github', 'hooks'), join(settings.home, 'hooks')].flatMap((folder) =>
    scan.files(folder, (name) => name.endsWith('.json'), 1),
  );
  for (const document of [...readConfigs(scan.context, hookFiles, 'jsonc', undefined, ''), ...settings.documents]) {
    const event = ['sessionStart', 'SessionStart'].find(
      (key) => asArray(valueAt(document.value, ['hooks', key])).length > 0,
    );
    if (!event || settings.value('disableAllHooks') === true) continue;
    scan.add({
      kind: 'hook',
      name: `${event} in ${scan.nameOf(document.file.path)}`,
      load: 'always',
      tokens: null,
      reason: 'Not measured: what a hook adds is known only when it runs.',
      source: locateKey(document, ['hooks', event]),
    });
  }
  for (const document of settings.documents) {
    for (const name of Object.keys(asObject(valueAt(document.value, ['enabledPlugins'])))) {
      if (settings.value('enabledPlugins', name) !== true) continue;
      const reason = `Not measured: the content of ${scan.clientLabel}'s plugins is not read.`;
      const source = locateKey(document, ['enabledPlugins', name]);
      scan.add({ kind: 'plugin', name, load: 'always', tokens: null, reason, source });
    }
  }
}
