import { join } from 'node:path';
import { lazy } from '../../base/memo';
import { asString, type JsonObject } from '../../base/values';
import { readIfPossible } from '../../files/tree';
import { walk } from '../../files/walk';
import type { ScannedItem, Start } from '../../report/item';
import type { Client, Place } from '../client';
import type { BuiltIn } from '../shared/builtIn';
import { isMarkdown } from '../shared/listed';
import { Scan } from '../shared/scan';
import { itemsApart, startOf, subagentContext } from '../shared/start';
import { addAgentPrompt, addPreloadedSkills, speakAs } from './agentPrompt';
import { projectFolders } from './folders';
import { claudeFrontMatter } from './frontMatter';
import type { Plugin } from './plugins';
import type { Settings } from './settings';
import { Speaker } from './speaker';
import { findSubagents, type Subagent } from './subagents';

/** With the `agent` setting, one of the subagents holds the main conversation. */
export function scanMainAgent(scan: Scan, settings: Settings, builtIn: BuiltIn, plugins: readonly Plugin[]): void {
  const chosen = asString(settings.value('agent'));
  if (!chosen) return;
  // The files are listed later, and their faults must be reported only then.
  const agents = findSubagents(new Scan(scan.context, scan.clientLabel), settings, plugins);
  const agent = agents.find(({ name }) => name === chosen) ?? agents.find(({ name }) => name.endsWith(`:${chosen}`));
  if (!agent) return void scan.notes.push(`No file defines the main agent ${chosen}, so the default one is counted.`);
  speakAs(scan, settings, builtIn, new Speaker(agent.name, agent.fields, false));
  addAgentPrompt(scan, settings, agent);
  scan.notes.push(`The "agent" setting makes ${agent.name} the main agent, with its own prompt and tools.`);
}

/** The model that the main agent's file names. It is needed before any scan, so plugins are not searched. */
export function mainAgentModel(place: Place, settings: Settings): string | undefined {
  const chosen = asString(settings.value('agent'));
  if (!chosen) return undefined;
  const own = [...projectFolders({ context: place }, 'agents'), join(settings.folder, 'agents')];
  const fields = [settings.managedPath('agents'), ...(settings.locks('agents') ? [] : own)]
    .flatMap((folder) => walk(place.tree, folder, isMarkdown).files.toReversed())
    .flatMap((path) => readIfPossible(place.tree, path) ?? [])
    .map((file) => claudeFrontMatter(file).fields)
    .find((candidate) => candidate?.name === chosen);
  return ownModel(fields ?? {});
}

function ownModel({ model }: JsonObject): string | undefined {
  return model === 'inherit' ? undefined : asString(model);
}

/** Gives each subagent's first request, on demand. `read` scans the setup as that subagent gets it. */
export function subagentStarts(
  scan: Scan,
  settings: Settings,
  client: Client,
  read: (scan: Scan, subagent: Speaker) => void,
): (agent: Subagent) => () => Start {
  // Most subagents differ only in their prompts, so they share one reading of the rest.
  const readings = new Map<string, ScannedItem[]>();
  return (agent) =>
    lazy(() => {
      const { name, fields } = agent;
      const written = settings.env.CLAUDE_CODE_SUBAGENT_MODEL ?? ownModel(fields);
      const model = written && (settings.env[`ANTHROPIC_DEFAULT_${written.toUpperCase()}_MODEL`] ?? written);
      const context = subagentContext(scan, client, model === 'inherit' ? undefined : model);
      const speaker = new Speaker(name, fields, true);
      const key = JSON.stringify([model, fields.tools, fields.disallowedTools, fields.memory, fields.omitClaudeMd]);
      const shared = readings.get(key) ?? itemsApart(scan, context, (apart) => read(apart, speaker));
      readings.set(key, shared);
      const own = itemsApart(scan, context, (apart) => {
        addAgentPrompt(apart, settings, agent);
        addPreloadedSkills(apart, agent, scan.items);
        if (settings.value('hooks', 'SubagentStart')) apart.addUnmeasured('SubagentStart', 'a hook may add text');
      });
      return startOf(context, [...own, ...shared.filter(({ server }) => !server || speaker.mayUseServers)]);
    });
}
