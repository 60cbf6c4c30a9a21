import { join } from 'node:path';
import { unique } from '../../base/collections';
import { asString, asStrings, valueAt } from '../../base/values';
import { systemFolder } from '../../files/host';
import { tryParseJson } from '../../formats/json';
import { startOfFile } from '../../formats/text';
import type { Size } from '../../tokens/counter';
import type { BuiltIn } from '../shared/builtIn';
import type { Scan } from '../shared/scan';
import type { Config } from './config';

/** A setting with this value changes Codex's own cost by a measured variant. */
const VARIANTS: readonly (readonly [key: string, value: unknown, variant: string])[] = [
  ['include_environment_context', false, 'noEnvironment'],
  ['features.shell_tool', false, 'noShell'],
  ['tools.update_plan.enabled', true, 'planTool'],
];
/** Off by default, and each brings text or tools that were not measured. */
const ADDING_FEATURES =
  /^(agent_message_board|artifact|code_mode(_only|_all_tools_schema)?$|config_tools|context_management|current_time_reminder|default_mode_request_user_input|exec_permission_approvals|multi_agent_v2|multi_env_copy_file|recommended_plugins|request_permissions_tool|(rollout|token)_budget|send_message_to_user_async|standalone_web_search|terminal_visualization)/;
const PROFILE_MODES: Readonly<Record<string, string>> = {
  ':read-only': 'read-only',
  ':workspace': 'workspace-write',
  ':danger-full-access': 'danger-full-access',
};
const CLOUD_CACHE = 'cloud-config-bundle-cache.json';
const MAC_PREFERENCES = '/Library/Managed Preferences';
const ALLOW_RULE = /^prefix_rule\(\s*pattern\s*=\s*(\[[^\n]*?\]),\s*decision\s*=\s*"allow"/gm;
const MOST_PREFIXES = 100;
const MOST_PREFIX_BYTES = 5000;
const PREFIX_HEADING: Size = [22, 18, 15];

/** The settings that change what Codex itself says, and the tools that it brings. */
export function adjustOwnText(scan: Scan, config: Config, builtIn: BuiltIn): void {
  for (const [key, value, variant] of VARIANTS) if (config.value(...key.split('.')) === value) builtIn.apply(variant);
  const provider = asString(config.value('model_provider')) ?? 'openai';
  const isOpenAi = provider === 'openai' || config.value('model_providers', provider, 'name') === 'OpenAI';
  if (!isOpenAi || config.allowed('web_search', 'allowed_web_search_modes', 'cached', 'disabled') === 'disabled')
    builtIn.apply('noWeb');
  if (config.value('include_permissions_instructions') === false) builtIn.apply('noPermissions');
  else adjustPermissions(scan, config, builtIn);
  addUnread(scan, config);
}

function adjustPermissions(scan: Scan, config: Config, builtIn: BuiltIn): void {
  const usual = PROFILE_MODES[asString(config.value('default_permissions')) ?? ''] ?? 'workspace-write';
  const mode = config.allowed('sandbox_mode', 'allowed_sandbox_modes', usual);
  const asks = config.allowed('approval_policy', 'allowed_approval_policies', 'on-request') !== 'never';
  if (mode === 'read-only') builtIn.apply('readOnly');
  if (mode === 'danger-full-access') builtIn.apply(asks ? 'fullAccess' : 'unrestricted');
  else if (!asks) builtIn.apply('neverAsks');
  if (asks) addApprovedCommands(scan, config);
}

/** Codex writes a rule whenever the user allows a command for good, and lists them all. */
function addApprovedCommands(scan: Scan, config: Config): void {
  let [count, bytes] = [0, 0];
  const isRules = (name: string): boolean => name.endsWith('.rules');
  for (const file of config.folders.flatMap((folder) => scan.readFolder(join(folder, 'rules'), isRules, 1))) {
    const [name, source] = [scan.nameOf(file.path), startOfFile(file.path)];
    const patterns = [...file.text.matchAll(ALLOW_RULE)].map(([, pattern = '']) => asStrings(tryParseJson(pattern)));
    const lines = unique(patterns.map((words) => `- [${words.map((word) => JSON.stringify(word)).join(', ')}]\n`));
    const heading = count === 0 ? scan.size(PREFIX_HEADING) : 0;
    const text = lines
      .sort((a, b) => a.length - b.length)
      .filter((line) => ++count <= MOST_PREFIXES && (bytes += Buffer.byteLength(line)) <= MOST_PREFIX_BYTES)
      .join('');
    const reason = 'Codex lists the commands that it may run without asking.';
    if (text) scan.add({ kind: 'wrapper', name, load: 'always', tokens: heading + scan.count(text), source, reason });
    const rules = file.text.match(/^\s*prefix_rule\(/gm)?.length ?? 0;
    const denials = file.text.match(/decision\s*=\s*["'](prompt|forbidden)/g)?.length ?? 0;
    if (rules - denials > patterns.length)
      scan.addUnmeasured(`Rules in ${name}`, 'Codex lists the commands that they allow, and they are code', source);
  }
}

function addUnread(scan: Scan, config: Config): void {
  const { tree, host } = scan.context;
  const mayAdd = "it may add to Codex's own text and tools";
  for (const [name, value] of Object.entries(config.table('features')))
    if (ADDING_FEATURES.test(name) && (value === true || valueAt(value, ['enabled']) === true))
      scan.addUnmeasured(`features.${name}`, mayAdd, config.sourceOf('features', name));
  const catalog = config.sourceOf('model_catalog_json');
  if (catalog) scan.addUnmeasured('model_catalog_json', 'a catalog gives its models their prompt and tools', catalog);
  const preferences = systemFolder(host, { linux: MAC_PREFERENCES, darwin: MAC_PREFERENCES, win32: MAC_PREFERENCES });
  const remote = [join(config.home, CLOUD_CACHE), join(preferences, 'com.openai.codex.plist')];
  for (const path of remote.filter((path) => tree.kind(path)))
    scan.addUnmeasured(
      scan.nameOf(path),
      "your organisation's settings may add instructions and servers",
      startOfFile(path),
    );
}
