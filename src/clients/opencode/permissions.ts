import { asObject, isObject, mergeDeep, type JsonObject } from '../../base/values';
import { matchesWildcard } from '../shared/servers';

interface Rule {
  readonly permission: string;
  readonly pattern: string;
  readonly action: unknown;
}

const EDITING_TOOLS = ['edit', 'write', 'patch', 'apply_patch'];

function permissionOf(tool: string): string {
  return EDITING_TOOLS.includes(tool) ? 'edit' : tool;
}

/** The `tools` and `permission` settings as one list, in which the last matching rule wins. */
export class Permissions {
  private readonly rules: readonly Rule[];

  /** Lowest precedence first: the whole config, then the main agent's. */
  constructor(layers: readonly JsonObject[]) {
    this.rules = layers.flatMap(({ tools, permission }) => {
      const switches = Object.entries(asObject(tools)).map(([tool, on]): [string, string] => [
        permissionOf(tool),
        on ? 'allow' : 'deny',
      ]);
      const merged = mergeDeep(
        Object.fromEntries(switches),
        typeof permission === 'string' ? { '*': permission } : asObject(permission),
      );
      return Object.entries(merged).flatMap(([name, value]) =>
        Object.entries(isObject(value) ? value : { '*': value }).map(([pattern, action]) => ({
          permission: name,
          pattern,
          action,
        })),
      );
    });
  }

  removesTool(tool: string): boolean {
    const rule = this.rules.findLast(({ permission }) => matchesWildcard(permission, permissionOf(tool)));
    return rule?.pattern === '*' && rule.action === 'deny';
  }

  /** Whether a tool is refused one skill, subagent or file. */
  denies(tool: 'skill' | 'task' | 'read', name: string): boolean {
    return (
      this.rules.findLast(
        ({ permission, pattern }) => matchesWildcard(permission, tool) && matchesWildcard(pattern, name),
      )?.action === 'deny'
    );
  }
}
