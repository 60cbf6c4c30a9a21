import { asArray, asObject, asString, asStrings, valueAt, type JsonObject } from '../../base/values';
import type { DataDocument } from '../../formats/document';
import { resolveModel } from '../../tokens/models';
import { matchesAddress } from '../shared/managed';
import type { ServerEntry } from '../shared/servers';
import type { Settings } from './settings';

/** The model that takes the place of one that `availableModels` does not allow. */
export function allowedModel(settings: Settings, written: string): string {
  if (settings.value('availableModels') === undefined) return written;
  const available = asStrings(settings.policy.availableModels ?? settings.list('availableModels'));
  const allows = (model: string): boolean =>
    available.some((entry) => [model, resolveModel(model).id].some((name) => name.includes(entry)));
  if (written !== 'default' && allows(written)) return written;
  return settings.policy.enforceAvailableModels === true && !allows('opus') ? (available[0] ?? 'default') : 'default';
}

/** Why the deny list or the allow list keeps a server out. The organisation's own need no place on the allow list. */
export function whyUnlisted(settings: Settings, entry: ServerEntry, isManaged: boolean): string | undefined {
  const rulesIn = (documents: readonly DataDocument[], key: string): JsonObject[] =>
    documents.flatMap(({ value }) => asArray(valueAt(value, [key]))).map(asObject);
  const { command, args, url, headers } = entry.config;
  const expanded = (text: string): string =>
    text.replace(/\$\{(\w+)(?::-([^}]*))?\}/g, (all, name: string, or?: string) => settings.env[name] ?? or ?? all);
  const words = (value: unknown): string => JSON.stringify(asStrings(value).map(expanded));
  const address = expanded(asString(url) ?? '').toLowerCase();
  const matches = ({ serverName, serverCommand, serverUrl }: JsonObject): boolean => {
    if (serverCommand) return words(serverCommand) === words([command, ...asArray(args)]);
    if (typeof serverUrl !== 'string') return serverName === entry.name;
    const pattern = expanded(serverUrl).toLowerCase();
    return address !== '' && (matchesAddress(pattern, address) || matchesAddress(pattern, `${address}/`));
  };
  const deniers = isManaged ? [...settings.managed, ...settings.ofUser] : settings.documents;
  if (rulesIn(deniers, 'deniedMcpServers').some(matches)) return 'Turned off in deniedMcpServers.';

  const allowers = settings.policy.allowManagedMcpServersOnly === true ? settings.managed : settings.documents;
  const hasList = allowers.some(({ value }) => Array.isArray(valueAt(value, ['allowedMcpServers'])));
  if (!hasList || (isManaged && !JSON.stringify([command, args, url, headers]).includes('${'))) return undefined;
  const rules = rulesIn(allowers, 'allowedMcpServers');
  // Once the list has a command or an address, a name no longer admits a server of that kind.
  const exact = rules.filter((rule) => rule[command ? 'serverCommand' : 'serverUrl']);
  return (exact.length > 0 ? exact : rules).some(matches) ? undefined : 'It is not in allowedMcpServers.';
}
