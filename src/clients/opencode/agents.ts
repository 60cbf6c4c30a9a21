import { join } from 'node:path';
import { lazy } from '../../base/memo';
import { asObject, asString, mergeDeep, valueAt, type JsonObject } from '../../base/values';
import { relativeSlashed } from '../../files/paths';
import type { TextFile } from '../../files/tree';
import { locateKey } from '../../formats/document';
import { parseFrontMatter } from '../../formats/frontMatter';
import { locate, type Location } from '../../formats/text';
import type { Start } from '../../report/item';
import type { Size } from '../../tokens/counter';
import type { BuiltIn } from '../shared/builtIn';
import { addListed, addRejected, addUnlisted, frontMatterFault, isMarkdown, problemSource } from '../shared/listed';
import type { Scan } from '../shared/scan';
import type { Config } from './config';
import { openCodeFields } from './frontMatter';
import type { Permissions } from './permissions';

/** The sentence that stands in for a missing description. */
const NO_DESCRIPTION: Size = [16, 13, 12];
const TEXTS = ['prompt', 'description'];
const BUILT_IN_PRIMARY = ['build', 'plan', 'title', 'summary', 'compaction'];

export interface Agent {
  readonly name: string;
  readonly fields: JsonObject;
  readonly source: Location;
  /** Absent for an agent that only a config file declares. */
  readonly file?: TextFile;
  /** The files that gave each of its texts. */
  readonly textFrom: { readonly prompt?: readonly string[]; readonly description?: readonly string[] };
}

export function readAgents(scan: Scan, config: Config): Agent[] {
  const agents = new Map<string, Agent>();
  const merge = (agent: Agent): void => {
    const { fields = {}, textFrom } = agents.get(agent.name) ?? {};
    agents.set(agent.name, {
      ...agent,
      fields: mergeDeep(fields, agent.fields),
      textFrom: { ...textFrom, ...agent.textFrom },
    });
  };
  for (const document of config.documents) {
    for (const [name, fields] of Object.entries(asObject(valueAt(document.value, ['agent'])))) {
      const expanded = Object.fromEntries(
        TEXTS.map((key) => [key, config.text('agent', name, key)] as const).filter(([, text]) => text),
      );
      const textFrom = Object.fromEntries(TEXTS.map((key) => [key, config.filesOf('agent', name, key)]));
      merge({
        name,
        fields: { ...asObject(fields), ...expanded },
        textFrom,
        source: locateKey(document, ['agent', name]),
      });
    }
  }
  for (const folder of config.folders.flatMap((parent) => [join(parent, 'agent'), join(parent, 'agents')])) {
    for (const file of scan.files(folder, isMarkdown).flatMap((path) => scan.read(path) ?? [])) {
      const [repaired, { bodyStart }] = [openCodeFields(file), parseFrontMatter(file)];
      const name = asString(repaired?.name) ?? relativeSlashed(folder, file.path).replace(/\.md$/, '');
      if (repaired && Object.keys(repaired).length === 0) reportLostFields(scan, file, name);
      if (repaired?.description !== undefined && typeof repaired.description !== 'string')
        scan.reportBroken(problemSource(file), 'keeps OpenCode from starting: its description is not text');
      else if (repaired)
        merge({
          name,
          fields: { ...repaired, prompt: file.text.slice(bodyStart).trim() },
          textFrom: { prompt: [file.path], ...(repaired.description !== undefined && { description: [file.path] }) },
          source: locate(file),
          file,
        });
      else addRejected(scan, { kind: 'subagent', name, file }, frontMatterFault(file, 'strict') ?? '');
    }
  }
  return [...agents.values()];
}

function reportLostFields(scan: Scan, file: TextFile, name: string): void {
  if (!parseFrontMatter(file).problem && file.utf16Text === undefined) return;
  const message = `OpenCode loses every field of ${scan.nameOf(file.path)} and lists it without a description: ${frontMatterFault(file, 'strict') ?? ''}.`;
  scan.report({ rule: 'broken-file', severity: 'warning', message, subjects: [name], source: problemSource(file) });
}

export function addAgents(
  scan: Scan,
  config: Config,
  permissions: Permissions,
  builtIn: BuiltIn,
  { agents, main, startOf }: { agents: readonly Agent[]; main?: Agent; startOf: (agent: Agent) => Start },
): void {
  const prompt = asString(main?.fields.prompt);
  if (main && prompt) {
    builtIn.removeLine('prompt');
    scan.add({
      kind: 'instruction',
      name: `Prompt of ${main.name}`,
      load: 'always',
      reason: "It replaces OpenCode's own prompt.",
      tokens: scan.count(prompt),
      text: prompt,
      source: main.source,
      textFrom: main.textFrom.prompt,
    });
  }
  const hasNoTool = permissions.removesTool('task');
  const builtInNames = builtIn.lines('agent:').map(({ name }) => name);
  const whyUnlisted = (name: string, fields: JsonObject = {}): string | undefined => {
    if (fields.disable === true) return 'It is disabled.';
    if ((fields.mode ?? (BUILT_IN_PRIMARY.includes(name) ? 'primary' : 'all')) === 'primary')
      return 'A primary agent is not listed to the model.';
    return hasNoTool || permissions.denies('task', name) ? 'Denied in "permission".' : undefined;
  };
  for (const name of hasNoTool ? [] : builtInNames) {
    const fields = agents.find((agent) => agent.name === name)?.fields;
    if (whyUnlisted(name, fields) ?? fields?.description) builtIn.removeLine(`agent:${name}`);
  }
  for (const agent of agents) {
    const { name, fields, file, source } = agent;
    const textFrom = agent.textFrom.description;
    const start = lazy(() => startOf(agent));
    const description = asString(fields.description);
    if (description === undefined && [...builtInNames, ...BUILT_IN_PRIMARY].includes(name)) continue;
    const reason = whyUnlisted(name, fields);
    const text = `- ${name}: ${description ?? ''}`;
    // The line is part of a tool's description, where Claude's format spells line breaks and quotes with a backslash.
    const tokens =
      scan.count(
        scan.context.model.tokenizer.startsWith('claude') ? JSON.stringify(`${text}\n`).slice(1, -1) : `${text}\n`,
      ) + (description === undefined ? scan.size(NO_DESCRIPTION) : 0);
    if (!file)
      scan.add({
        kind: 'subagent',
        name,
        source,
        textFrom,
        ...(reason ? { load: 'never', reason, tokens: 0 } : { load: 'always', tokens, text, start }),
      });
    else if (reason) addUnlisted(scan, { kind: 'subagent', name, file }, 'never', reason);
    else
      addListed(
        scan,
        { kind: 'subagent', name, file },
        {
          description: description ?? '',
          text,
          tokens,
          start,
          textFrom,
          offSwitch: config.edit(['permission', 'task', name], 'deny'),
        },
      );
  }
}
