import { join } from 'node:path';
import { asString, asStrings, type JsonObject } from '../../base/values';
import { stemOf } from '../../files/paths';
import { parseFrontMatter } from '../../formats/frontMatter';
import { locate } from '../../formats/text';
import type { BuiltIn } from '../shared/builtIn';
import { asPartOf } from '../shared/bundles';
import {
  addListed,
  addRejected,
  addUnlisted,
  frontMatterFault,
  isLink,
  isMarkdown,
  withoutShadowed,
  type Described,
} from '../shared/listed';
import type { Scan } from '../shared/scan';
import type { Extension } from './extensions';
import { userFolder, type Settings } from './settings';
import { hasOlderPrompt, inSystemPrompt } from './wrappers';

const KNOWN_KEY = /^(kind|name|description|display_name|tools|mcp_servers|model|temperature|max_turns|timeout_mins)$/;
/** Tools that a subagent may name, although the main agent does not always have them. */
const OPTIONAL_TOOL =
  /^(\*|(mcp|discovered_tool|tracker)_.+|search_file_content|read_many_files|write_todos|get_internal_docs|exit_plan_mode|complete_task|read_mcp_resource|list_mcp_resources)$/;

export function scanSubagents(
  scan: Scan,
  settings: Settings,
  extensions: readonly Extension[],
  builtIn: BuiltIn,
  isListed: boolean,
): void {
  const { cwd, host, model } = scan.context;
  const found = [
    ...[...new Set([join(cwd, '.gemini'), userFolder(host)])].flatMap((folder) => subagentsIn(scan, builtIn, folder)),
    ...extensions.flatMap(({ folder, name }) => subagentsIn(scan, builtIn, folder, name)),
  ];
  const subagents = withoutShadowed(scan, found);
  const hasAgents = settings.value('experimental', 'enableAgents') !== false && isListed;
  const switchOf = (name: string): string[] => ['agents', 'overrides', name, 'enabled'];
  const isOn = (name: string): boolean => hasAgents && settings.value(...switchOf(name)) !== false;

  const builtInNames = builtIn.lines('subagent:').map(({ name }) => name);
  if (![...builtInNames, ...subagents.kept.map(({ name }) => name)].some(isOn)) builtIn.apply('noAgents');
  else builtIn.keepLines('subagent:', isOn);
  for (const subagent of subagents.kept) {
    const { name, description } = subagent;
    const text = inSystemPrompt(
      hasOlderPrompt(model)
        ? `- ${name} -> ${description}\n`
        : `  <subagent>\n    <name>${name}</name>\n    <description>${description}</description>\n  </subagent>\n`,
    );
    const isProjects = scan.scopeOf(subagent.file.path) === 'project';
    const reason = isProjects ? 'Sent once you accept it in Gemini CLI.' : undefined;
    const offSwitch = settings.edit('set', switchOf(name), false);
    if (!isOn(name))
      addUnlisted(scan, subagent, 'never', isListed ? 'Turned off in the settings.' : 'The prompt lists no subagents.');
    else if (builtInNames.includes(name))
      addUnlisted(scan, subagent, 'never', 'A built-in subagent has the same name.');
    else addListed(scan, subagent, { description, text, reason, offSwitch });
  }
  subagents.addShadowed();
}

function subagentsIn(scan: Scan, builtIn: BuiltIn, parent: string, plugin?: string): Described[] {
  const { tree } = scan.context;
  const folder = join(parent, 'agents');
  return tree
    .list(folder)
    .filter((name) => isMarkdown(name) && !name.startsWith('_'))
    .flatMap((name) => {
      const file = scan.read(join(folder, name));
      if (!file) return [];
      const fields = parseFrontMatter(file).strict;
      const entry = { kind: 'subagent', name: asString(fields.name) ?? stemOf(name), file, plugin } as const;
      if (fields.kind === 'remote' || fields.agent_card_url || fields.agent_card_json) {
        const why = 'Gemini CLI describes a remote agent from its card';
        asPartOf(scan, plugin, () => scan.addUnmeasured(entry.name, why, locate(file), 'subagent'));
        return [];
      }
      const fault = isLink(tree, file.path)
        ? 'it is a symbolic link'
        : (frontMatterFault(file, 'strict') ?? faultOf(fields, builtIn));
      if (!fault) return { ...entry, description: asString(fields.description) ?? '' };
      addRejected(scan, entry, fault);
      return [];
    });
}

function faultOf(fields: JsonObject, builtIn: BuiltIn): string | undefined {
  if (!/^[a-z0-9_-]+$/.test(asString(fields.name) ?? '')) return 'its name must be lower-case letters, digits, - and _';
  if (!asString(fields.description)) return 'it has no description';
  const key = Object.keys(fields).find((candidate) => !KNOWN_KEY.test(candidate));
  if (key) return `it does not allow the key "${key}"`;
  if ('tools' in fields && !Array.isArray(fields.tools)) return '"tools" must be a list';
  const tool = asStrings(fields.tools).find((name) => !builtIn.toolNames.includes(name) && !OPTIONAL_TOOL.test(name));
  return tool && `it has no tool named ${tool}`;
}
