import { join } from 'node:path';
import { asArray, asNumber, asObject, asString, asStrings, valueAt, type JsonObject } from '../../base/values';
import { systemFolder } from '../../files/host';
import { resolveWritten } from '../../files/paths';
import { Scan } from '../shared/scan';
import type { Extension } from './extensions';
import { SYSTEM_FOLDERS, userFolder, type Settings } from './settings';

/** The names that older releases documented, which still work. */
const OLD_NAMES: Readonly<Record<string, string>> = {
  search_file_content: 'grep_search',
  ShellTool: 'run_shell_command',
  EditTool: 'replace',
  WriteFileTool: 'write_file',
  ReadFileTool: 'read_file',
  LSTool: 'list_directory',
  GlobTool: 'glob',
  WebFetchTool: 'web_fetch',
  WebSearchTool: 'google_web_search',
};

/** `tools.exclude`, `tools.core`, policies and the `excludeTools` of extensions. */
export class ToolFilter {
  private readonly excluded: readonly string[];
  private readonly core?: readonly string[];

  private readonly policies: readonly PolicyRule[];

  constructor(scan: Scan, settings: Settings, extensions: readonly Extension[]) {
    this.policies = readPolicies(scan, settings, extensions);
    this.excluded = [
      ...settings.union('tools', 'exclude'),
      ...(settings.value('useWriteTodos') === false ? ['write_todos'] : []),
      ...extensions.flatMap(({ manifest }) => asStrings(valueAt(manifest.value, ['excludeTools']))),
    ];
    // An entry such as `run_shell_command(git)` keeps the tool.
    if (settings.value('tools', 'core'))
      this.core = settings.texts('tools', 'core').map((entry) => entry.replace(/\(.*/, ''));
  }

  /** `server` is given for an MCP tool. */
  removes(sentName: string, server?: string): boolean {
    const spellings = [sentName, '*', ...(server === undefined ? [] : ['mcp_*', `mcp_${server}_*`])];
    const matches = (entry: string): boolean => spellings.includes(entry) || OLD_NAMES[entry] === sentName;
    if (server !== undefined && this.excluded.some((entry) => `mcp_${server}_${entry}` === sentName)) return true;
    if (this.policies.find(({ tools }) => tools.some(matches))?.hides) return true;
    return this.excluded.some(matches) || (this.core !== undefined && !this.core.some(matches));
  }
}

interface PolicyRule {
  /** As the model sees them, or with a wildcard. */
  readonly tools: readonly string[];
  /** Only a denial without a condition hides a tool. */
  readonly hides: boolean;
}

/** The rules that hold in the terminal's default mode, the strongest first. An extension cannot allow anything. */
function readPolicies(scan: Scan, settings: Settings, extensions: readonly Extension[]): PolicyRule[] {
  const { cwd, host } = scan.context;
  const named = (key: string): string[] => settings.union(key).map((path) => resolveWritten(path, cwd, host.home));
  const system = rulesIn(scan, [join(systemFolder(host, SYSTEM_FOLDERS), 'policies')]);
  const own = named('policyPaths');
  const ofExtensions = extensions.flatMap(({ folder }) => rulesIn(scan, [join(folder, 'policies')]));
  return [
    system.length > 0 ? system : rulesIn(scan, named('adminPolicyPaths')),
    rulesIn(scan, own.length > 0 ? own : [join(userFolder(host), 'policies')]),
    ofExtensions.filter(({ decision }) => decision !== 'allow'),
  ]
    .flatMap((tier) => tier.toSorted((a, b) => (asNumber(b.priority) ?? 0) - (asNumber(a.priority) ?? 0)))
    .filter((rule) => rule.interactive !== false && asStrings(rule.modes ?? 'default').includes('default'))
    .flatMap((rule) => {
      const isConditional = ['argsPattern', 'commandPrefix', 'commandRegex'].some((key) => key in rule);
      if ('subagent' in rule || 'toolAnnotations' in rule || (isConditional && rule.decision === 'deny')) return [];
      return { tools: toolsOf(rule), hides: rule.decision === 'deny' };
    });
}

function rulesIn(scan: Scan, paths: readonly string[]): JsonObject[] {
  return paths
    .flatMap((path) => (path.endsWith('.toml') ? path : scan.files(path, (name) => name.endsWith('.toml'), 1)))
    .flatMap((path) => asArray(valueAt(scan.readToml(path, 'which skips its rules')?.value, ['rule'])))
    .map(asObject);
}

function toolsOf({ toolName, mcpName }: JsonObject): string[] {
  const server = asString(mcpName);
  if (!server) return asStrings(toolName);
  return asStrings(toolName ?? '*').map((tool) => (server === '*' && tool === '*' ? 'mcp_*' : `mcp_${server}_${tool}`));
}
