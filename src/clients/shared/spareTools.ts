import { listOf } from '../../base/wording';
import type { Edit } from '../../formats/edits';
import type { BuiltIn } from './builtIn';
import type { Scan } from './scan';

/** What coding can do without, the least missed first. Reading, editing, searching and the shell are never here. */
const PURPOSES = {
  notebooks: ['Jupyter notebooks', 'The agent can change a notebook only as a JSON file.'],
  schedules: ['schedules', 'The agent cannot come back to a task later, repeat one, or watch for an event.'],
  workflows: ['workflows', 'The agent cannot run a scripted workflow of several subagents.'],
  findings: ['review findings', 'The findings of a code review come as plain text.'],
  worktrees: ['worktrees', 'The agent cannot move its session into a git worktree by itself.'],
  questions: ['questions', 'The agent asks in plain text, without choices to pick from.'],
  todos: ['todo lists', 'The agent keeps no checklist, so it may lose track of a long task.'],
  planning: ['plan mode', 'The agent cannot change to or from plan mode by itself.'],
  web: ['the web', 'The agent reaches the web only through the shell.'],
  skills: ['skills', 'The agent is told of no skill, not even of one that you add later.'],
  subagents: ['subagents', 'The agent cannot hand work to a subagent, so all that it reads fills its own window.'],
} as const;

type Purpose = keyof typeof PURPOSES;

const LISTED_BY: Partial<Record<Purpose, string>> = { skills: 'skill', subagents: 'subagent' };

/** Levers that turn off the client's own tools. Call it last: what the user's files rely on is theirs to judge. */
export function addSpareToolLevers(
  scan: Scan,
  builtIn: BuiltIn,
  toolsFor: Partial<Record<Purpose, readonly string[]>>,
  switchOf: (tool: string) => readonly Edit[],
): void {
  for (const [purpose, [subject, loss]] of Object.entries(PURPOSES)) {
    const tools = toolsFor[purpose as Purpose]?.filter((tool) => builtIn.toolNames.includes(tool)) ?? [];
    const edits = tools.flatMap(switchOf);
    if (edits.length === 0) continue;
    const mention = new RegExp(tools.map(mentionOf).join('|'));
    const users = scan.items
      .filter(({ kind, load, text = '' }) =>
        kind === LISTED_BY[purpose as Purpose] ? load !== 'never' : kind !== 'wrapper' && mention.test(text),
      )
      .map(({ name }) => name);
    scan.levers.push({
      id: `built-in:${purpose}`,
      kind: 'built-in',
      title: `Turn off ${scan.clientLabel}'s own tools for ${subject} (${listOf(tools)})`,
      givesUp: users.length > 0 ? `${loss} This affects ${listOf(users)}.` : loss,
      optional: users.length > 0,
      edits,
    });
  }
}

/** A name such as `task` is also a common word. */
function mentionOf(tool: string): string {
  return /^[A-Za-z][a-z]{0,7}$/.test(tool) ? `\`${tool}\`|\\b${tool} tool` : `\\b${tool}\\b`;
}
