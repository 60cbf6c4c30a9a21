import { asStrings, valueAt } from '../../base/values';
import type { Extension } from './extensions';
import type { PolicyRule } from './policies';
import type { Settings } from './settings';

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

  constructor(
    settings: Settings,
    extensions: readonly Extension[],
    private readonly policies: readonly PolicyRule[],
  ) {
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
