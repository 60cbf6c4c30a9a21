import { join } from 'node:path';
import { asArray, asObject, valueAt } from '../../base/values';
import { readIfPossible } from '../../files/tree';
import { locateKey } from '../../formats/document';
import { tryParseJson } from '../../formats/json';
import { addUnseen } from '../shared/bundles';
import { addUncounted, hasManagedPreferences } from '../shared/documented';
import type { Scan } from '../shared/scan';
import { dataFolder, type Config } from './config';

const EXPERIMENTS = ['', '_LSP_TOOL', '_PLAN_MODE', '_CODE_MODE', '_BACKGROUND_SUBAGENTS'].map(
  (ending) => `OPENCODE_EXPERIMENTAL${ending}`,
);

/** Names what OpenCode takes from elsewhere than its files, and what we do not count. */
export function addUnread(scan: Scan, config: Config): void {
  const { tree, host } = scan.context;
  const signIns =
    config.variable('OPENCODE_AUTH_CONTENT') ?? readIfPossible(tree, join(dataFolder(host), 'auth.json'))?.text;
  const anyHas = (entries: unknown, isWanted: (entry: Record<string, unknown>) => unknown): boolean =>
    Object.values(asObject(entries)).map(asObject).some(isWanted);
  addUncounted(scan, {
    ...Object.fromEntries(EXPERIMENTS.map((name) => [name, config.isSet(name)])),
    'Managed preferences': hasManagedPreferences(scan, 'ai.opencode.managed'),
    'Remote config of your organisation': anyHas(tryParseJson(signIns ?? '{}'), ({ type }) => type === 'wellknown'),
    references: anyHas(config.value('references') ?? config.value('reference'), ({ description }) => description),
  });
  const keys = ['skills', 'urls'];
  const document = config.documentOf(keys);
  if (document && asArray(valueAt(document.value, keys)).length > 0)
    addUnseen(scan, 'skills.urls', locateKey(document, keys), 'OpenCode fetches these skills from the web');
}
