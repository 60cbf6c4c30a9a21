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

const ASKING_AGENTS = ['build', 'plan'];
const MAIN_ONLY_TOOLS = ['task', 'todowrite'];

/** Only the built-in main agents may ask the user by default. A subagent also lacks what no rule gives it. */
export function permissionsOf(config: JsonObject, name: string, fields: JsonObject, isSubagent: boolean): Permissions {
  const denying = (tools: readonly string[]): JsonObject => ({
    permission: Object.fromEntries(tools.map((tool) => [tool, 'deny'])),
  });
  const layers = [denying(ASKING_AGENTS.includes(name) ? [] : ['question']), config, fields];
  const own = new Permissions(layers);
  return isSubagent
    ? new Permissions([...layers, denying(MAIN_ONLY_TOOLS.filter((tool) => !own.mentions(tool)))])
    : own;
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
      return Object.entries(merged).flatMap(([permission, value]) =>
        Object.entries(isObject(value) ? value : { '*': value }).map(([pattern, action]) => ({
          permission,
          pattern,
          action,
        })),
      );
    });
  }

  /** Whether a rule names the tool itself. */
  mentions(tool: string): boolean {
    return this.rules.some(({ permission }) => permission === tool);
  }

  removesTool(tool: string): boolean {
    const rule = this.rules.findLast(({ permission }) => matchesWildcard(permission, permissionOf(tool)));
    return rule?.pattern === '*' && rule.action === 'deny';
  }

  /** Whether a tool is refused one skill, subagent or file. */
  denies(tool: 'skill' | 'task' | 'read', name: string): boolean {
    const applies = ({ permission, pattern }: Rule): boolean =>
      matchesWildcard(permission, tool) && matchesWildcard(pattern, name);
    return this.rules.findLast(applies)?.action === 'deny';
  }
}
