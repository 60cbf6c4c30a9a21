import { dirname, join } from 'node:path';
import { sum } from '../../base/collections';
import { asString, asStrings, isObject, asArray } from '../../base/values';
import { locate } from '../../formats/text';
import type { ScannedItem } from '../../report/item';
import type { Size } from '../../tokens/counter';
import type { BuiltIn } from '../shared/builtIn';
import { addSentFile } from '../shared/instructions';
import type { Scan } from '../shared/scan';
import { MEMORY_LINES } from './extras';
import { claudeFrontMatter } from './frontMatter';
import { hasLongPrompt } from './models';
import type { Settings } from './settings';
import type { Speaker } from './speaker';
import type { Subagent } from './subagents';

/** What stays of the client's own text around an agent's prompt: who it is, the environment, the model and the date. */
const FRAME: Readonly<Record<'main' | 'subagent', Readonly<Record<'short' | 'long', Size>>>> = {
  main: { short: [352, 260, 240], long: [439, 324, 298] },
  subagent: { short: [830, 620, 565], long: [904, 679, 615] },
};
/** The short prompt's note on auto mode, for an agent with few tools. */
const LEAST_AUTO_NOTE = 115;
/** The long prompt's advice on delegating, which goes with the prompt although the listing stays. */
const DELEGATION_ADVICE: Size = [220, 113, 104];
const MEMORY_DIRECTIONS: Size = [3975, 2950, 2700];
const PRELOADED_SKILL: Size = [48, 36, 33];

/** Takes the client's own prompt out of its cost, and leaves what the other settings then add to or take from. */
export function speakAs(scan: Scan, settings: Settings, builtIn: BuiltIn, speaker: Speaker): void {
  settings.speaker = speaker;
  const sizeOf = (variant: string): number => -builtIn.variant(variant).text;
  const isLong = hasLongPrompt(scan.context.model);
  const hasShell = !settings.deniesTool('Bash');
  const autoNote = isLong || (hasShell && !speaker.lacks('Edit')) ? sizeOf('noAutoMode') : LEAST_AUTO_NOTE;
  const keepsCommitNote = hasShell || !settings.isOn('includeGitInstructions', 'CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS');
  const advice = isLong && !settings.deniesTool('Agent') ? scan.size(DELEGATION_ADVICE) : 0;
  builtIn.replaceText(
    sum([
      scan.size(FRAME[speaker.isSubagent ? 'subagent' : 'main'][isLong ? 'long' : 'short']),
      sizeOf('denySkill'),
      sizeOf('noToolSearch'),
      keepsCommitNote ? sizeOf('noGitInstructions') : 0,
      speaker.isSubagent ? 0 : sizeOf('denyAgent') - advice + (settings.isInAutoMode ? autoNote : 0),
    ]),
  );
}

/** The agent's body, its memory, and the servers that only it has. */
export function addAgentPrompt(scan: Scan, settings: Settings, agent: Subagent): void {
  const { name, file, fields } = agent;
  const text = claudeFrontMatter(file).body.trim();
  const reason = "It replaces Claude Code's own prompt.";
  const source = locate(file);
  scan.addText('instruction', `Prompt of ${name}`, text, { reason, source });
  if (asArray(fields.mcpServers).some(isObject))
    scan.addUnmeasured(`Servers of ${name}`, 'only this agent starts them', source);
  addAgentMemory(scan, settings, agent);
}

function addAgentMemory(scan: Scan, settings: Settings, { name, file, fields }: Subagent): void {
  const { cwd, sentPath } = scan.context;
  const parent = new Map([
    ['user', join(settings.folder, 'agent-memory')],
    ['project', join(cwd, '.claude', 'agent-memory')],
    ['local', join(cwd, '.claude', 'agent-memory-local')],
  ]).get(asString(fields.memory) ?? '');
  if (!parent || !settings.isOn('autoMemoryEnabled', 'CLAUDE_CODE_DISABLE_AUTO_MEMORY')) return;
  const folder = join(parent, name.replaceAll(':', '-'));
  scan.add({
    kind: 'wrapper',
    name: `Memory directions of ${name}`,
    load: 'always',
    tokens: scan.size(MEMORY_DIRECTIONS) + scan.count(sentPath(folder)),
    reason: 'An agent with a "memory" field is told how to keep its notes.',
    source: locate(file),
  });
  const memory = scan.read(join(folder, 'MEMORY.md'));
  const text = memory?.text.trim().split('\n', MEMORY_LINES).join('\n');
  if (memory && text) addSentFile(scan, memory, { kind: 'memory', text });
}

/** A subagent gets the whole text of the skills that it names. `known` has the workspace's skills. */
export function addPreloadedSkills(scan: Scan, { fields, plugin }: Subagent, known: readonly ScannedItem[]): void {
  const skills = known.filter(({ kind, load }) => (kind === 'skill' || kind === 'command') && load !== 'never');
  for (const name of asStrings(fields.skills).flatMap((entry) => entry.match(/[^,\s]+/g) ?? [])) {
    const path = skills.find((skill) => [name, `${plugin ?? ''}:${name}`].includes(skill.name))?.source?.path;
    const file = path === undefined ? undefined : scan.read(path);
    if (!file) continue;
    const label = scan.count(`${name} ${name} ${scan.context.sentPath(dirname(file.path))}`);
    const text = claudeFrontMatter(file).body;
    addSentFile(scan, file, { kind: 'skill', text, wrapperTokens: scan.size(PRELOADED_SKILL) + label });
  }
}
