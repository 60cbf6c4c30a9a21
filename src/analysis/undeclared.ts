import { dirname } from 'node:path';
import { stringify } from 'yaml';
import { unique } from '../base/collections';
import { asStrings } from '../base/values';
import { plural } from '../base/wording';
import { codeOfAgents } from '../clients/own/entries';
import { allClients, hasAgentConfig } from '../clients/registry';
import { relativeSlashed } from '../files/paths';
import { readIfPossible, type TextFile } from '../files/tree';
import type { Edit } from '../formats/edits';
import { sourceReaderFor } from '../source';
import { projectFileEdits } from '../project/projectFile';
import { PROJECT_FILE, type AgentSettings } from '../project/schema';
import { resolveModel } from '../tokens/models';
import type { Analysis } from './analysis';
import { roleOf, searchSources } from './ownCode';
import { serverNameOf } from './serverNames';

interface Declaration {
  readonly name: string;
  readonly agent: AgentSettings;
}

const TOP_LEVEL_NAME = /^(?:export )?(?:const |let )?([\p{L}\p{N}_$]+)(?: ?:[^=\n]{1,60})? *=/gmu;
const PROMPT_NAMES = [/s[iy]stem/i, /instruc/i, /^_?prompt$/i];
const MODEL_ID = /(?<=["'](?:\w+[:/])?)(?:claude|gpt|gemini)-[\w.-]+(?=["'])/g;
const MAKES_TOOLS = /@[\w.]*tool\b|tool\(|input_?schema|\btools ?[=:] ?\[/i;
/** These two keep the search of a folder without configuration quick. */
const SEARCH_DEPTH = 4;
const MOST_FILES = 12;

/** The ways to have the tools of an open file counted, if nothing in the project has a claim to them. */
export async function declarationsFor(analysis: Analysis, path: string): Promise<{ title: string; edits: Edit[] }[]> {
  const { project, place, client, definedTools, setup } = analysis;
  const tools = definedTools.filter(({ file }) => file.path === path);
  const file = tools[0]?.file;
  if (!file || project.problem || tools.some(({ isClaimed }) => isClaimed) || roleOf(setup.nameOf(path)) !== 'own')
    return [];
  if (codeOfAgents(place.tree, project).some((other) => place.tree.realPath(other) === path)) return [];
  const { name, agent } = await declarationOf(analysis, file);
  const declare = {
    title: `Declare an agent to count ${tools.length === 1 ? 'this tool' : `these ${plural(tools.length, 'tool')}`}`,
    edits: projectFileEdits(project, 'set', ['agents', name], agent),
  };
  const chosen = project.settings.agents?.[client.id];
  if (!chosen) return [declare];
  const [keys, written] = [['agents', client.id, 'tools'], relativeSlashed(dirname(project.path), path)];
  const edits = Array.isArray(chosen.tools)
    ? projectFileEdits(project, 'add-to-list', keys, written)
    : projectFileEdits(project, 'set', keys, [...asStrings(chosen.tools), written]);
  return [{ title: `Add to ${client.label}`, edits }, declare];
}

/** For a folder without any agent's configuration: how to count the file that defines the most tools. */
export async function declarationHint(analysis: Analysis): Promise<string[]> {
  const { place, project, setup } = analysis;
  if (hasAgentConfig(place, project)) return [];
  const files = searchSources(place.tree, place.cwd, place.root, SEARCH_DEPTH)
    .files.flatMap((path) => readIfPossible(place.tree, path) ?? [])
    .filter(({ text }) => MAKES_TOOLS.test(text))
    .slice(0, MOST_FILES);
  const reader = await sourceReaderFor(files.map(({ path }) => path));
  const [most] = files
    .map((file) => ({ file, count: reader.tools(file, place.tree)?.tools.length ?? 0 }))
    .sort((a, b) => b.count - a.count);
  if (!most?.count) return [];
  const { name, agent } = await declarationOf(analysis, most.file);
  const entry = stringify({ [name]: agent }, { collectionStyle: 'flow', lineWidth: 0 }).trim();
  return [
    `${setup.nameOf(most.file.path)} defines ${plural(most.count, 'tool')}. To count it as an agent, write this in ${PROJECT_FILE}: agents: ${entry}`,
    ...(agent.system
      ? []
      : ['Its prompt was not found. To count that too, name its file under "system" in that entry.']),
  ];
}

/** It names a prompt or a model only where the file has a single candidate. */
async function declarationOf({ place: { tree, root }, project }: Analysis, file: TextFile): Promise<Declaration> {
  const reader = await sourceReaderFor([file.path]);
  const names = unique(Array.from(file.text.matchAll(TOP_LEVEL_NAME), ([, name = '']) => name));
  const prompts = PROMPT_NAMES.map((pattern) =>
    names.filter((name) => pattern.test(name) && /\S\s+\S/.test(reader.constant(file, name, tree)?.value ?? '')),
  ).find(({ length }) => length > 0);
  const models = unique(file.text.match(MODEL_ID) ?? []);
  const written = relativeSlashed(dirname(project.path), file.path);
  const wanted = serverNameOf(tree, root, file);
  const taken = allClients(project).map(({ id }) => id);
  let name = wanted;
  for (let number = 2; taken.includes(name); number++) name = `${wanted}-${number}`;
  return {
    name,
    agent: {
      ...(models.length === 1 && resolveModel(models.join()).known && { model: models.join() }),
      ...(prompts?.length === 1 && { system: [`${written}#${prompts.join()}`] }),
      tools: [written],
    },
  };
}
