import { join } from 'node:path';
import { asString, asStrings } from '../../base/values';
import { oneLine } from '../../base/wording';
import { stemOf } from '../../files/paths';
import { CODING_ABILITIES, type Client } from '../client';
import { addPreamble } from '../shared/builtIn';
import { defineEditorServers } from '../shared/editorServers';
import {
  addListed,
  addManual,
  addRejected,
  addUnlisted,
  fieldOf,
  frontMatterFault,
  isMarkdown,
  isYes,
  MANUAL,
  manualSwitch,
  skillOf,
  visibleSkills,
  withoutShadowed,
  type Described,
  type Listed,
} from '../shared/listed';
import { withoutBraces } from '../shared/ruleSyntax';
import type { Scan } from '../shared/scan';
import {
  addInactiveServer,
  addServer,
  byName,
  LOSES_SERVERS,
  serverEntries,
  type ServerEntry,
} from '../shared/servers';
import { inFolders, readQuietly } from '../shared/settings';
import { addUnknowable } from '../shared/unmeasured';
import type { Connection } from '../shared/variables';
import { addHooks, addPlugins } from './extras';
import { isIgnored, LONGEST_DESCRIPTION, scanInstructions } from './instructions';

/** Cursor documents no default model, so this one only picks the tokenizer. Stored baselines name it. */
const ASSUMED_MODEL = 'claude-sonnet-4-5';

const DEFERRED = 'Cursor sends its name, and reads the definition from a file when needed.';
/** From users' reports. */
const connection: Connection = { capabilities: { roots: { listChanged: false }, elicitation: {} } };

export const cursor: Client = {
  id: 'cursor',
  label: 'Cursor',
  evidence: 'documentation',
  versions: [],
  projectMarkers: ['.cursor', '.cursorrules'],
  alsoReads: ['AGENTS.md', '.agents/skills'],
  ownFiles: /\/\.cursorrules$|\.mdc$|\/\.cursor\/(rules|agents?|commands)\/.*\.md$/,
  connection,
  editorMarkers: { appName: 'Cursor' },
  serverList: { file: '.cursor/mcp.json', key: 'mcpServers' },
  serverFiles: (host) => ({
    user: join(host.home, '.cursor', 'mcp.json'),
    unread: inFolders(['.cursor', join(host.home, '.cursor')], ['.mcp.json', 'settings.json']),
  }),
  instructionFile: 'AGENTS.md',
  skillsFolder: '.agents/skills',
  ruleSyntax: {
    folder: '.cursor/rules',
    ending: '.mdc',
    picksByDescription: true,
    // This only looks like YAML: Cursor writes its values bare.
    entriesOf: ({ paths = [], trigger }) => ({
      ...(trigger && { description: `description: ${oneLine(trigger)}\n` }),
      globs: `${`globs: ${oneLine(paths.flatMap(withoutBraces).join(','))}`.trimEnd()}\n`,
      alwaysApply: 'alwaysApply: false\n',
    }),
  },
  // It is also installed as `agent`, a name that other programs use too.
  terminal: { program: 'cursor-agent' },
  abilities: CODING_ABILITIES,
  toolNames: 'edit_file codebase_search run_terminal_cmd search_replace todo_write',
  homeMarkers: (host) => [join(host.home, '.cursor')],
  model: () => ({ value: ASSUMED_MODEL, assumed: true }),
  // Cursor sets limits of its own, which no file tells.
  window: ({ window }) => ({ value: window, assumed: true }),
  scan(scan: Scan): void {
    scanInstructions(scan);
    scanListings(scan);
    scanServers(scan);
    addHooks(scan);
    addPlugins(scan);
    addUnknowable(
      scan,
      'Cursor prompt and tools',
      'Cursor does not publish the size of the instructions and tools that come with it. The context ring in its chat shows them.',
    );
    addUnknowable(scan, 'User and team rules', "they are kept in Cursor's settings and dashboard, not in files.");
    addPreamble(scan);
    scan.canRead = (path): boolean => !isIgnored(scan, path);
  },
};

function inProjectAndHome({ context: { cwd, host } }: Scan, owners: readonly string[], name: string): string[] {
  return [...new Set([cwd, host.home])].flatMap((parent) => owners.map((owner) => join(parent, owner, name)));
}

function scanListings(scan: Scan): void {
  // Hidden folders are skipped, such as the one with the skills that come with Codex.
  const skills = inProjectAndHome(scan, ['.cursor', '.agents', '.claude', '.codex', '.grok'], 'skills');
  addListing(scan, scan.readAll(skills.flatMap((folder) => visibleSkills(scan, folder))).map(skillOf));
  const agents = inProjectAndHome(scan, ['.cursor', '.claude', '.codex', '.grok'], 'agents')
    .flatMap((folder) => scan.readFolder(folder, isMarkdown, 1))
    .map((file): Listed => ({ kind: 'subagent', name: stemOf(file.path), file }));
  addListing(scan, agents);
}

function addListing(scan: Scan, found: readonly Listed[]): void {
  const described = found.flatMap((entry): Described[] => {
    const description = asString(fieldOf(entry.file, 'description'))?.trim();
    if (description) return [{ ...entry, name: asString(fieldOf(entry.file, 'name')) ?? entry.name, description }];
    if (entry.kind === 'skill')
      addRejected(scan, entry, frontMatterFault(entry.file, 'repaired') ?? 'it has no description');
    else addUnlisted(scan, entry, 'on-demand', 'Without a description it is left to the user to pick.');
    return [];
  });
  const entries = withoutShadowed(scan, described);
  for (const entry of entries.kept) {
    const { kind, name, file, description } = entry;
    const paths = kind === 'skill' ? asStrings(fieldOf(file, 'paths') ?? fieldOf(file, 'globs')) : [];
    const text = `${name}: ${description.slice(0, LONGEST_DESCRIPTION)}\n`;
    if (isYes(fieldOf(file, MANUAL))) addManual(scan, entry);
    else if (paths.length > 0)
      addUnlisted(scan, entry, 'conditional', `Listed once a file matching ${paths.join(', ')} is touched.`);
    else addListed(scan, entry, { description, text, offSwitch: kind === 'skill' ? manualSwitch(file) : undefined });
  }
  entries.addShadowed();
}

/** What `cursor-agent mcp disable` has turned off for this project. */
function disabledServers({ context }: Scan): string[] {
  const paths = [context.cwd, context.root].map((folder) => {
    const slug = folder.match(/[a-z\d]+/gi)?.join('-') ?? '';
    return join(context.host.home, '.cursor', 'projects', slug, 'mcp-disabled.json');
  });
  return readQuietly(context, paths).flatMap(({ value }) => asStrings(value));
}

function scanServers(scan: Scan): void {
  const disabled = disabledServers(scan);
  const entries = inProjectAndHome(scan, ['.cursor'], 'mcp.json').flatMap((path) =>
    serverEntries(scan.readJson(path, 'jsonc', LOSES_SERVERS), ['mcpServers']),
  );
  const isOff = ({ name }: ServerEntry): boolean => disabled.includes(name);
  for (const entry of entries.filter(isOff))
    addInactiveServer(scan, entry, "It is turned off in Cursor's command line. The editor has its own switch.");
  const others = entries.filter((entry) => !isOff(entry));
  // What Cursor does with an unset variable is not documented.
  for (const server of defineEditorServers(scan, others, { connection, unsetInEnv: 'unresolved' })) {
    addServer(scan, server, {
      note: "Whether it is switched on in Cursor's settings cannot be read from files.",
      ownText: ({ instructions }) =>
        instructions ? { text: instructions, tokens: scan.count(instructions) } : undefined,
      fateOf: (tool) => ({ sent: tool, deferred: byName(scan, tool.name, DEFERRED) }),
    });
  }
}
