import { parse } from 'node:path';
import { unique } from '../../base/collections';
import type { BuiltIn } from '../shared/builtIn';
import { isCovered } from '../../files/ignoreFiles';
import type { Scan } from '../shared/scan';
import { addSpareToolLevers } from '../shared/spareTools';
import type { Settings } from './settings';
import { SEARCH_TOOLS } from './speaker';

/** The only rules that the list for the model leaves out. */
const UNLISTED = ['WebFetch', 'WebSearch'];

export const SPARE = {
  notebooks: ['NotebookEdit'],
  schedules: ['ScheduleWakeup', 'CronCreate', 'CronDelete', 'CronList', 'Monitor'],
  workflows: ['Workflow'],
  findings: ['ReportFindings'],
  worktrees: ['EnterWorktree', 'ExitWorktree'],
  questions: ['AskUserQuestion'],
  todos: ['TaskCreate', 'TaskGet', 'TaskList', 'TaskUpdate'],
  web: ['WebFetch', 'WebSearch'],
  subagents: ['Agent', 'ListAgents', 'SendMessage'],
};

export function scanPermissions(scan: Scan, settings: Settings, builtIn: BuiltIn): void {
  const { speaker } = settings;
  // A custom agent's text is already without the notes that these variants take away.
  const apply = (name: string): void => builtIn.apply(speaker ? { ...builtIn.variant(name), text: 0 } : name);
  if (!settings.isInAutoMode) apply('noAutoMode');
  else if (!speaker?.isSubagent) addDenyRules(scan, settings, builtIn);
  // Without a shell, the client adds its own search tools. An agent that gives up the shell gets only those it names.
  if (settings.forbidsTool('Bash') || (speaker?.lacks('Bash') && SEARCH_TOOLS.some((name) => speaker.names(name))))
    apply('denyBash');
  builtIn.removeTools((name) => settings.deniesTool(name));
  addSpareToolLevers(scan, builtIn, SPARE, (tool) => settings.deny('project', tool) ?? []);
  scan.canRead = (path): boolean => !settings.deniesTool('Read') && !deniesReading(scan, settings, path);
}

/** A rule's path starts at the file system's root with `//`, at the home folder with `~/`, and else in the project. */
function deniesReading({ context: { cwd, host } }: Scan, { denied }: Settings, path: string): boolean {
  return denied.some((rule) => {
    const [, anchor, pattern] = /^Read\((\/\/|~\/|\.?\/)?(.+)\)$/.exec(rule) ?? [];
    const folder = anchor === '//' ? parse(cwd).root : anchor === '~/' ? host.home : cwd;
    return pattern !== undefined && isCovered(folder, [anchor ? `/${pattern}` : pattern], path);
  });
}

/** In auto mode the client tells the model of the rules. The header costs nothing on a model without that mode. */
function addDenyRules(scan: Scan, settings: Settings, builtIn: BuiltIn): void {
  const spelled = settings.denied.map((rule) => rule.replace(/\(\*?\)$/, '').replace(/^Task\b/, 'Agent'));
  const rules = unique(spelled).filter((rule) => !UNLISTED.includes(rule));
  const header = builtIn.tokensOf('denyRules');
  if (rules.length === 0 || header <= 0) return;
  const text = rules.map((rule) => `- ${rule}`).join('\n');
  const reason = 'The agent tells the model what your permission settings forbid.';
  const source = settings.sourceOf('permissions', 'deny');
  scan.addText('wrapper', 'List of deny rules', text, { wrapperTokens: header, reason, source });
}
