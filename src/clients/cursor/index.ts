import { join } from 'node:path';
import { asString, asStrings } from '../../base/values';
import { stemOf } from '../../files/paths';
import type { TextFile } from '../../files/tree';
import { locate } from '../../formats/text';
import { CODING_ABILITIES, type Client } from '../client';
import { addPreamble } from '../shared/builtIn';
import { addDescribed, addUnknowable, bodyOf, fieldOf } from '../shared/documented';
import { defineEditorServers } from '../shared/editorServers';
import { addSentFile, addUnsentFile, reportHidden, reportLinkAsText } from '../shared/instructions';
import { findSkills, isMarkdown, isYes, type Listed } from '../shared/listed';
import { isInIgnoreFiles } from '../../files/ignoreFiles';
import type { Scan } from '../shared/scan';
import { addServer, serverEntries } from '../shared/servers';
import { addHooks, addPlugins } from './extras';

/** Cursor documents no default model, so this one only picks the tokenizer. */
const ASSUMED_MODEL = 'claude-sonnet-4-5';

export const cursor: Client = {
  id: 'cursor',
  label: 'Cursor',
  evidence: 'documentation',
  versions: [],
  projectMarkers: ['.cursor', '.cursorrules'],
  alsoReads: ['AGENTS.md', '.agents/skills'],
  editorMarkers: { appName: 'Cursor' },
  serverList: { file: '.cursor/mcp.json', key: 'mcpServers' },
  instructionFile: 'AGENTS.md',
  skillsFolder: '.agents/skills',
  // It is also installed as `agent`, a name that other programs use too.
  terminal: { program: 'cursor-agent' },
  abilities: CODING_ABILITIES,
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
    scan.canRead = (path): boolean => !isInIgnoreFiles(scan.context.tree, scan.context.cwd, ['.cursorignore'], path);
  },
};

function inProjectAndHome({ context: { cwd, host } }: Scan, owners: readonly string[], name: string): string[] {
  return [cwd, host.home].flatMap((parent) => owners.map((owner) => join(parent, owner, name)));
}

function scanInstructions(scan: Scan): void {
  const { cwd, tree } = scan.context;
  const seen = new Set<string>();
  for (const file of ['AGENTS.md', 'CLAUDE.md', '.cursorrules'].flatMap((name) => scan.read(join(cwd, name)) ?? [])) {
    if (seen.has(tree.realPath(file.path)))
      addUnsentFile(scan, file, 'never', 'The same file is already sent under another name.');
    else addSentFile(scan, file, { text: file.text.trim(), wrapperTokens: 0 });
    seen.add(tree.realPath(file.path));
    reportLinkAsText(scan, file);
  }
  for (const file of scan
    .files(join(cwd, '.cursor', 'rules'), (name) => /\.mdc?$/.test(name))
    .flatMap((path) => scan.read(path) ?? []))
    addRule(scan, file);
}

function addRule(scan: Scan, file: TextFile): void {
  const globs = asStrings(fieldOf(file, 'globs')).filter(Boolean);
  const description = asString(fieldOf(file, 'description'))?.trim();
  if (isMarkdown(file.path)) {
    addUnsentFile(scan, file, 'never', 'Cursor reads only .mdc files in its rules folder.', 'rule');
    if (!/readme\.md$/i.test(file.path)) reportHidden(scan, file, 'a rule must be named .mdc.');
  } else if (isYes(fieldOf(file, 'alwaysApply')))
    addSentFile(scan, file, { kind: 'rule', text: bodyOf(file), wrapperTokens: 0 });
  else if (globs.length > 0)
    addUnsentFile(scan, file, 'conditional', `Loaded when a file matching ${globs.join(', ')} is in context.`, 'rule');
  else if (!description) addUnsentFile(scan, file, 'on-demand', 'Loaded only when it is mentioned with @.', 'rule');
  else {
    const cost = { text: description, tokens: scan.count(description), loadedTokens: scan.countLoaded(bodyOf(file)) };
    scan.add({
      kind: 'rule',
      name: scan.nameOf(file.path),
      load: 'on-demand',
      reason: 'Only its description is sent.',
      source: locate(file),
      ...cost,
    });
  }
}

function scanListings(scan: Scan): void {
  const entryOf = ({ name, description }: Listed & { description: string }): { text: string } => ({
    text: `${name}: ${description}\n`,
  });
  addDescribed(scan, findSkills(scan, inProjectAndHome(scan, ['.cursor', '.agents', '.claude', '.codex'], 'skills')), {
    entryOf,
    conditionOf({ file }) {
      const paths = asStrings(fieldOf(file, 'paths') ?? fieldOf(file, 'globs'));
      return paths.length > 0 ? `Listed once a file matching ${paths.join(', ')} is touched.` : undefined;
    },
  });
  const agents = inProjectAndHome(scan, ['.cursor', '.claude', '.codex'], 'agents').flatMap((folder) =>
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
  const documents = [...new Set(inProjectAndHome(scan, ['.cursor'], 'mcp.json'))].map((path) =>
    scan.readJson(path, 'jsonc', 'which loses every server in it'),
  );
  for (const server of defineEditorServers(
    scan,
    documents.flatMap((document) => serverEntries(document, ['mcpServers'])),
    'cursor',
  )) {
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
