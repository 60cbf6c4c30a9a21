import { asStrings, type JsonObject } from '../../base/values';
import { matchesWildcard } from '../shared/servers';

export const SEARCH_TOOLS = ['Glob', 'Grep'];
const MEMORY_TOOLS = ['Read', 'Write', 'Edit'];
/** Besides those of MCP servers. */
const SUBAGENT_TOOLS = [
  ...MEMORY_TOOLS,
  ...SEARCH_TOOLS,
  ...['Agent', 'Bash', 'Skill', 'ToolSearch', 'EnterWorktree', 'ExitWorktree', 'Monitor', 'NotebookEdit'],
  ...['SendMessage', 'TaskStop', 'WebFetch', 'WebSearch'],
];

/** The entries of `tools` or `disallowedTools`, each with its arguments. */
export function toolRules(value: unknown): string[] {
  return asStrings(value).flatMap((entry) => entry.match(/[^,\s(]+(\([^)]*\))?/g) ?? []);
}

function covers(rule: string, tool: string): boolean {
  const name = rule.replace(/\(.*/, '').replace(/^Task$/, 'Agent');
  return matchesWildcard(name, tool) || (name.startsWith('mcp__') && tool.startsWith(`${name}__`));
}

/** A custom agent that holds a conversation, and the tools that its front matter leaves it. */
export class Speaker {
  /** Absent when it inherits every tool. */
  private readonly allowed?: readonly string[];
  private readonly disallowed: readonly string[];

  constructor(
    readonly name: string,
    readonly fields: JsonObject,
    readonly isSubagent: boolean,
  ) {
    const listed = toolRules(fields.tools);
    if (listed.length > 0 && !listed.includes('*')) this.allowed = [...listed, ...(fields.memory ? MEMORY_TOOLS : [])];
    this.disallowed = toolRules(fields.disallowedTools);
  }

  get mayUseServers(): boolean {
    return this.allowed?.some((rule) => rule.startsWith('mcp__')) ?? true;
  }

  names(tool: string): boolean {
    return this.allowed?.some((rule) => covers(rule, tool)) ?? false;
  }

  lacks(tool: string): boolean {
    if (this.isSubagent && !tool.startsWith('mcp__') && !SUBAGENT_TOOLS.includes(tool)) return true;
    return (this.allowed !== undefined && !this.names(tool)) || this.disallowed.some((rule) => covers(rule, tool));
  }

  /** `Agent(a, b)` keeps every other subagent out of the listing. */
  hides(subagent: string): boolean {
    const lists = (this.allowed ?? []).flatMap((rule) => /^(?:Agent|Task)\((.+)\)$/.exec(rule)?.[1] ?? []);
    return lists.length > 0 && !lists.some((list) => list.split(',').some((name) => name.trim() === subagent));
  }
}
