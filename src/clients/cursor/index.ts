import { join } from 'node:path';
import { asStrings } from '../../base/values';
import { relativeSlashed, stemOf } from '../../files/paths';
import { oneLine } from '../../base/wording';
import { CODING_ABILITIES, type Client } from '../client';
import { addPreamble } from '../shared/builtIn';
import type { Connection } from '../shared/connections';
import { addDescribed, addUnknowable, fieldOf } from '../shared/documented';
import { defineEditorServers } from '../shared/editorServers';
import { findSkills, isMarkdown, type Listed } from '../shared/listed';
import { inFolders } from '../shared/misplacedServers';
import { withoutBraces } from '../shared/ruleSyntax';
import type { Scan } from '../shared/scan';
import { addServer, serverEntries } from '../shared/servers';
import { addHooks, addPlugins } from './extras';
import { isIgnored, LONGEST_DESCRIPTION, scanInstructions } from './instructions';

/** Cursor documents no default model, so this one only picks the tokenizer. Stored baselines name it. */
const ASSUMED_MODEL = 'claude-sonnet-4-5';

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
  const entryOf = ({ name, description }: Listed & { description: string }): { text: string } => ({
    text: `${name}: ${description.slice(0, LONGEST_DESCRIPTION)}\n`,
  });
  const skills = inProjectAndHome(scan, ['.cursor', '.agents', '.claude', '.codex', '.grok'], 'skills').flatMap(
    (folder) =>
      // Hidden folders are skipped, such as the one with the skills that come with Codex.
      findSkills(scan, [folder]).filter(({ file }) => !/(^|\/)\./.test(relativeSlashed(folder, file.path))),
  );
  addDescribed(scan, skills, {
    entryOf,
    conditionOf({ file }) {
      const paths = asStrings(fieldOf(file, 'paths') ?? fieldOf(file, 'globs'));
      return paths.length > 0 ? `Listed once a file matching ${paths.join(', ')} is touched.` : undefined;
    },
  });
  const agents = inProjectAndHome(scan, ['.cursor', '.claude', '.codex', '.grok'], 'agents').flatMap((folder) =>
    scan.files(folder, isMarkdown, 1),
  );
  addDescribed(
    scan,
    agents
      .flatMap((path) => scan.read(path) ?? [])
      .map((file) => ({ kind: 'subagent', name: stemOf(file.path), file })),
    { entryOf },
  );
}

function scanServers(scan: Scan): void {
  const entries = inProjectAndHome(scan, ['.cursor'], 'mcp.json').flatMap((path) =>
    serverEntries(scan.readJson(path, 'jsonc', 'which loses every server in it'), ['mcpServers']),
  );
  // What Cursor does with an unset variable is not documented.
  for (const server of defineEditorServers(scan, entries, { connection, unsetInEnv: 'unresolved' })) {
    addServer(scan, server, {
      note: "Whether it is switched on in Cursor's settings cannot be read from files.",
      ownText: ({ instructions }) =>
        instructions ? { text: instructions, tokens: scan.count(instructions) } : undefined,
      fateOf: (tool) => ({
        sent: tool,
        deferred: {
          text: tool.name,
          tokens: scan.count(`${tool.name}\n`),
          reason: 'Cursor sends its name, and reads the definition from a file when needed.',
        },
      }),
    });
  }
}
