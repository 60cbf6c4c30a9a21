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
import {
  addListed,
  addRejected,
  addUnlisted,
  bodyOf,
  countInTool,
  frontMatterFault,
  isMarkdown,
  problemSource,
  reportLostFields,
  type Listed,
} from '../shared/listed';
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
      const source = locateKey(document, ['agent', name]);
      merge({ name, fields: { ...asObject(fields), ...expanded }, textFrom, source });
    }
  }
  for (const folder of config.folders.flatMap((parent) => [join(parent, 'agent'), join(parent, 'agents')])) {
    for (const file of scan.readFolder(folder, isMarkdown)) {
      const [repaired, { problem }] = [openCodeFields(file), parseFrontMatter(file)];
      const name = asString(repaired?.name) ?? relativeSlashed(folder, file.path).replace(/\.md$/, '');
      const entry: Listed = { kind: 'subagent', name, file };
      const fault = frontMatterFault(file, 'strict') ?? '';
      if (repaired && Object.keys(repaired).length === 0 && (problem || file.utf16Text !== undefined))
        reportLostFields(scan, entry, `lists it without a description: ${fault}`);
      if (repaired?.description !== undefined && typeof repaired.description !== 'string')
        scan.reportBroken(problemSource(file), 'keeps OpenCode from starting: its description is not text');
      else if (repaired)
        merge({
          name,
          fields: { ...repaired, prompt: bodyOf(file) },
          textFrom: { prompt: [file.path], ...(repaired.description !== undefined && { description: [file.path] }) },
          source: locate(file),
          file,
        });
      else addRejected(scan, entry, fault);
    }
  }
  return [...agents.values()];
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
    const reason = "It replaces OpenCode's own prompt.";
    const { name, source, textFrom } = main;
    scan.addText('instruction', `Prompt of ${name}`, prompt, { reason, source, textFrom: textFrom.prompt });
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
    const tokens = countInTool(scan, `${text}\n`) + (description === undefined ? scan.size(NO_DESCRIPTION) : 0);
    const entry = file && ({ kind: 'subagent', name, file } as const);
    const offSwitch = config.edit(['permission', 'task', name], 'deny');
    if (entry && reason) addUnlisted(scan, entry, 'never', reason);
    else if (entry)
      addListed(scan, entry, { description: description ?? '', text, tokens, start, textFrom, offSwitch });
    else if (reason) scan.add({ kind: 'subagent', name, source, textFrom, load: 'never', reason, tokens: 0 });
    else scan.add({ kind: 'subagent', name, source, textFrom, load: 'always', tokens, text, start });
  }
}
