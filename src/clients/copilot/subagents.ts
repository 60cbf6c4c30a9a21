import { basename, join } from 'node:path';
import { asString, asStrings } from '../../base/values';
import { relativeSlashed } from '../../files/paths';
import { parseFrontMatter } from '../../formats/frontMatter';
import type { Edit } from '../../formats/edits';
import type { ScannedItem } from '../../report/item';
import type { Size } from '../../tokens/counter';
import {
  addListed,
  addRejected,
  addUnlisted,
  frontMatterFault,
  isMarkdown,
  withoutShadowed,
  type Listed,
} from '../shared/listed';
import type { Scan } from '../shared/scan';
import { typeFault, type FieldTypes } from './fields';
import { filesAt, type Plugin } from './pluginParts';
import type { Settings } from './settings';
import { projectFolders, withoutLocked } from './skills';

const HEADER: Size = [12, 8, 6];
const ENDING = /(\.agent)?\.md$/;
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
      .files(folder, isMarkdown)
      .flatMap((path) => scan.read(path) ?? [])
      .map((file): Listed => {
        const name = relativeSlashed(folder, file.path).replace(ENDING, '');
        return { kind: 'subagent', name: name.replaceAll('/', '--'), file };
      }),
  );
  const ofPlugins = plugins.flatMap(({ id, name, agents: paths }) =>
    filesAt(scan, paths, isMarkdown)
      .flatMap((path) => scan.read(path) ?? [])
      .map((file): Listed => ({
        kind: 'subagent',
        name: `${name}:${basename(file.path).replace(ENDING, '')}`,
        file,
        plugin: id,
      })),
  );
  const agents = withoutShadowed(
    scan,
    [...withoutLocked(scan, settings.locks('agents'), found), ...ofPlugins].filter((agent) => isAccepted(scan, agent)),
  );
  const listed = agents.kept.flatMap((agent) => addSubagent(scan, settings, agent) ?? []);
  agents.addShadowed();
  scan.addWrapper(
    'Subagent list header',
    scan.size(HEADER),
    listed,
    'The words with which the agent introduces its list of your subagents.',
  );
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
    return void addUnlisted(
      scan,
      agent,
      'on-demand',
      'Only you can choose it: its front matter hides it from the model.',
    );
  if (asStrings(settings.userValue(...DISABLED)).includes(name))
    return void addUnlisted(scan, agent, 'never', 'Turned off in "disabledSubagents".');
  const description = asString(fields.description) ?? '';
  const text = `- **${name}**: ${description}\n\n`;
  // The line is part of a tool's description, where Claude's format spells line breaks and quotes with a backslash.
  const spelt = scan.context.model.tokenizer.startsWith('claude') ? JSON.stringify(text).slice(1, -1) : text;
  const offSwitch: Edit[] = [
    { type: 'set-front-matter', path: found.file.path, keys: ['disable-model-invocation'], value: true },
  ];
  // The name is sent once more, as a value of the tool's parameter.
  return addListed(scan, agent, {
    description,
    text,
    tokens: scan.count(spelt) + scan.count(` "${name}",`) - 1,
    offSwitch: found.plugin ? undefined : offSwitch,
  });
}
