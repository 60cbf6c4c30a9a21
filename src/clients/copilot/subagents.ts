import { basename, join } from 'node:path';
import { asString, asStrings } from '../../base/values';
import { relativeSlashed } from '../../files/paths';
import type { TextFile } from '../../files/tree';
import { parseFrontMatter } from '../../formats/frontMatter';
import type { ScannedItem } from '../../report/item';
import type { Size } from '../../tokens/counter';
import {
  addListed,
  addRejected,
  addUnlisted,
  countInTool,
  frontMatterFault,
  isMarkdown,
  manualSwitch,
  withoutShadowed,
  type Listed,
} from '../shared/listed';
import type { Scan } from '../shared/scan';
import { typeFault, type FieldTypes } from './faults';
import { filesAt, type Plugin } from './pluginParts';
import type { Settings } from './settings';
import { projectFolders, withoutLocked } from './skills';

const HEADER: Size = [12, 8, 6];
const HIDDEN = 'Only you can choose it: its front matter hides it from the model.';
const DISABLED = ['subagents', 'disabledSubagents'];
const FIELDS: FieldTypes = {
  name: 'string',
  description: 'string',
  infer: 'boolean',
  'user-invocable': 'boolean',
  'disable-model-invocation': 'boolean',
};

export function scanSubagents(scan: Scan, settings: Settings, plugins: readonly Plugin[]): void {
  const folders = [
    join(settings.home, 'agents'),
    ...['.github', '.claude'].flatMap((owner) => projectFolders(scan, owner, 'agents')),
  ];
  // One file hides another by its path, `team/a.md` being `team--a`, whatever its front matter says.
  const found = folders.flatMap((folder) =>
    scan
      .readFolder(folder, isMarkdown)
      .map((file) => agentOf(file, relativeSlashed(folder, file.path).replaceAll('/', '--'))),
  );
  const ofPlugins = plugins.flatMap(({ id, name, agents: paths }) =>
    filesAt(scan, paths, isMarkdown).map((file) => agentOf(file, `${name}:${basename(file.path)}`, id)),
  );
  const allowed = [...withoutLocked(scan, settings.locks('agents'), found), ...ofPlugins];
  const accepted = allowed.filter((agent) => isAccepted(scan, agent));
  const agents = withoutShadowed(scan, accepted);
  const listed = agents.kept.flatMap((agent) => addSubagent(scan, settings, agent) ?? []);
  agents.addShadowed();
  const reason = 'The words with which the agent introduces its list of your subagents.';
  scan.addWrapper('Subagent list header', scan.size(HEADER), listed, reason);
}

function agentOf(file: TextFile, fileName: string, plugin?: string): Listed {
  return { kind: 'subagent', name: fileName.replace(/(\.agent)?\.md$/, ''), file, plugin };
}

function isAccepted(scan: Scan, agent: Listed): boolean {
  const { file } = agent;
  const fault =
    frontMatterFault(file, 'strict') ??
    typeFault(file, FIELDS) ??
    (file.validUtf8 ? undefined : 'it is not saved as UTF-8') ??
    (asString(parseFrontMatter(file).strict.description) === undefined ? 'it has no description' : undefined);
  if (fault) addRejected(scan, agent, fault);
  return !fault;
}

function addSubagent(scan: Scan, settings: Settings, found: Listed): ScannedItem | undefined {
  const fields = parseFrontMatter(found.file).strict;
  const name = found.plugin ? found.name : (asString(fields.name) ?? found.name);
  const agent = { ...found, name };
  if (fields['disable-model-invocation'] === true || fields.infer === false)
    return void addUnlisted(scan, agent, 'on-demand', HIDDEN);
  if (asStrings(settings.userValue(...DISABLED)).includes(name))
    return void addUnlisted(scan, agent, 'never', 'Turned off in "disabledSubagents".');
  const description = asString(fields.description) ?? '';
  const text = `- **${name}**: ${description}\n\n`;
  // The name is sent once more, as a value of the tool's parameter.
  const tokens = countInTool(scan, text) + scan.count(` "${name}",`) - 1;
  const offSwitch = found.plugin ? undefined : manualSwitch(found.file);
  return addListed(scan, agent, { description, text, tokens, offSwitch });
}
