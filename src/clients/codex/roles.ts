import { dirname, join } from 'node:path';
import { sum } from '../../base/collections';
import { asObject, asString, isObject, valueAt, type JsonObject } from '../../base/values';
import { resolveWritten, stemOf } from '../../files/paths';
import { locateKey } from '../../formats/document';
import type { Location } from '../../formats/text';
import type { Size } from '../../tokens/counter';
import type { BuiltIn } from '../shared/builtIn';
import type { Scan } from '../shared/scan';
import type { Config } from './config';

const NOTHING: Size = [0, 0, 0];
/** The entries of Codex's own roles, which a role of the same name replaces. */
const OWN_ROLES = new Map<string, Size>([
  ['default', [14, 11, 10]],
  ['explorer', [296, 231, 201]],
  ['worker', [306, 239, 208]],
]);
/** The sentence that says which settings a role fixes, for one setting and for both. */
const FIXED_SETTINGS: readonly Size[] = [NOTHING, [24, 20, 17], [38, 32, 27]];
/** The role with which the built-in table's variant is measured. */
const SAMPLE = 'sample: {\nSample.\n}';
/** Keys from other clients' subagents. Codex rejects a role with a key that it does not know. */
const FOREIGN_KEYS = ['color', 'prompt', 'system_prompt', 'mode', 'temperature', 'disallowedTools', 'permissionMode'];

/** What a role needs when it has no table in `config.toml`. */
const FILE_KEYS = ['name', 'description', 'developer_instructions'];
const LEFT_OUT = 'so the role is left out';

interface Role {
  readonly name: string;
  readonly description: string;
  readonly fields: JsonObject;
  readonly source: Location;
}

/** Roles are listed in a parameter of `spawn_agent`. The first one brings Codex's own three with it. */
export function scanRoles(scan: Scan, config: Config, builtIn: BuiltIn): void {
  const all = config.folders.flatMap((folder) => rolesIn(scan, config, folder));
  const winners = new Map(all.map((role) => [role.name, role]));
  const isOff = config.value('agents', 'enabled') === false;
  if (isOff) builtIn.apply('noAgents');
  const isListed = !isOff && builtIn.tokensOf('role:sample') > 0;
  const items = [...winners.values()].map(({ name, description, fields, source }) => {
    const common = { kind: 'subagent', name, source } as const;
    if (isOff) return scan.addIdle('subagent', name, 'agents.enabled is false.', source);
    const text = `${name}: {\n${description}\n}`;
    const fixed = [fields.model, fields.model_reasoning_effort].flatMap((value) => asString(value) ?? []);
    const tokens =
      costOf(scan, text) + scan.size(FIXED_SETTINGS[fixed.length] ?? NOTHING) + scan.count(fixed.join(' '));
    const choice = { ...common, subject: name, sentName: name, group: '', description };
    const reason = 'On this model, the tool that lists roles is deferred.';
    if (!isListed)
      return scan.add({ ...common, choice, load: 'on-demand', tokens: 0, loadedTokens: () => tokens, reason });
    const loadedTokens = scan.countLoaded(asString(fields.developer_instructions) ?? '');
    return scan.add({ ...common, choice, load: 'always', tokens, text, loadedTokens });
  });
  for (const { name, source } of all.filter((role) => winners.get(role.name) !== role))
    scan.addIdle('subagent', name, 'Shadowed by a role of the same name.', source);
  if (!isListed || items.length === 0) return;
  const withSample = builtIn.tokensOf('role:sample');
  const replaced = [...winners.keys()].map((name) => scan.size(OWN_ROLES.get(name) ?? NOTHING));
  const reason = 'The subagents that come with Codex, which it lists once you define one of your own.';
  scan.addWrapper("Codex's own roles", withSample - costOf(scan, SAMPLE) - sum(replaced), items, reason);
}

function costOf(scan: Scan, entry: string): number {
  const withText = (description: string): number =>
    scan.context.counter.tool({
      name: 'spawn_agent',
      inputSchema: { type: 'object', properties: { agent_type: { type: 'string', description } } },
    });
  return withText(`Roles:\n${entry}`) - withText('Roles:');
}

/** The `[agents.NAME]` tables of the folder's `config.toml`, and the other files under `agents`. */
function rolesIn(scan: Scan, config: Config, folder: string): Role[] {
  const tables = config.documents
    .filter(({ file }) => dirname(file.path) === folder)
    .flatMap((document) =>
      Object.entries(asObject(valueAt(document.value, ['agents']))).map(([name, table]) => ({ document, name, table })),
    )
    .filter(({ table }) => isObject(table));
  const declaredPaths = new Set<string>();
  const declared = tables.flatMap(({ document, name, table }) => {
    const written = asString(asObject(table).config_file);
    const path = written && resolveWritten(written, folder, scan.context.host.home);
    if (path) declaredPaths.add(path);
    const fields = { name, ...asObject(table), ...asObject(path && scan.readToml(path, LEFT_OUT)?.value) };
    return roleOf(scan, name, fields, locateKey(document, ['agents', name]), ['description']);
  });
  const found = scan
    .files(join(folder, 'agents'), (name) => name.endsWith('.toml'))
    .filter((path) => !declaredPaths.has(path))
    .flatMap((path) => scan.readToml(path, LEFT_OUT) ?? [])
    .flatMap((role) =>
      roleOf(scan, stemOf(role.file.path), asObject(role.value), locateKey(role, ['description']), FILE_KEYS),
    );
  return [...found, ...declared];
}

function roleOf(scan: Scan, label: string, fields: JsonObject, source: Location, required: readonly string[]): Role[] {
  const textOf = (key: string): string => asString(fields[key])?.trim() ?? '';
  const name = textOf('name') || label;
  const missing = required.find((key) => !textOf(key));
  const foreign = Array.isArray(fields.tools) || textOf('tools') ? 'tools' : FOREIGN_KEYS.find((key) => key in fields);
  const why = missing ? `it has no ${missing}` : foreign && `it does not accept "${foreign}" as written`;
  if (!why) return [{ name, description: textOf('description'), fields, source }];
  scan.addIdle('subagent', name, `Codex leaves it out: ${why}.`, source);
  scan.reportOn('rejected', name, source, `Codex leaves out the role ${name} in ${scan.nameOf(source.path)}: ${why}.`);
  return [];
}
