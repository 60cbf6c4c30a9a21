import { join } from 'node:path';
import { unique } from '../base/collections';
import { InputError } from '../base/errors';
import { listOf } from '../base/wording';
import { ancestors, toSlashes } from '../files/paths';
import type { ProjectFile } from '../project/projectFile';
import { claudeCode } from './claude-code';
import type { Client, EditorFacts, Place } from './client';
import { codex } from './codex';
import { copilot } from './copilot';
import { cursor } from './cursor';
import { gemini } from './gemini';
import { openCode } from './opencode';
import { ownAgent } from './own';
import { vscodeChat } from './vscode-chat';

/** In the order of preference when several have files in one place. */
export const CLIENTS: readonly Client[] = [claudeCode, openCode, codex, gemini, copilot, vscodeChat, cursor];

/** Files that several clients read, and that therefore point to none. */
const SHARED_MARKERS = ['AGENTS.md', '.agents/skills'];

const SHARED_FILES = /\/(AGENTS(\.\w+)?\.md|SKILL\.md|\.?mcp\.json)$/;

export const HOME_VARIABLES = CLIENTS.flatMap(({ homeVariables = [] }) => homeVariables);

/** Whether a file is of a kind that people write for some client, wherever it lies. */
export function isAgentFile(path: string): boolean {
  return [SHARED_FILES, ...CLIENTS.map(({ ownFiles }) => ownFiles)].some((pattern) => pattern?.test(toSlashes(path)));
}

function ownAgents(project: ProjectFile): Client[] {
  return Object.entries(project.settings.agents ?? {}).map(([name, agent]) => ownAgent(name, agent, project));
}

export function allClients(project: ProjectFile): Client[] {
  return [...ownAgents(project), ...CLIENTS];
}

function markersFound({ cwd, root, host, tree }: Place, markers: readonly string[]): string[] {
  const folders = ancestors(cwd, root).filter((folder) => folder !== host.home);
  return folders.flatMap((folder) => markers.map((marker) => join(folder, marker))).filter((path) => tree.kind(path));
}

function hasMarker(place: Place, markers: readonly string[]): boolean {
  return markersFound(place, markers).length > 0;
}

/** Someone wrote something for it, beyond what running it once leaves in a project. */
function isWrittenFor(place: Place, { projectMarkers, leavesBehind }: Client): boolean {
  return markersFound(place, projectMarkers).some(
    (path) => place.tree.kind(path) === 'file' || place.tree.list(path).some((name) => !leavesBehind?.test(name)),
  );
}

/** The clients that the project shows signs of. */
export function clientsInUse(place: Place, project: ProjectFile): Client[] {
  const named = [project.settings.client, ...Object.keys(project.settings.ceilings ?? {})];
  return [
    ...ownAgents(project),
    ...CLIENTS.filter((client) => named.includes(client.id) || hasMarker(place, client.projectMarkers)),
  ];
}

/** Clients that, between them, read every file that the project has for any. */
export function readersOfProject(place: Place, project: ProjectFile): Client[] {
  const hasShared = SHARED_MARKERS.some((name) => place.tree.kind(join(place.cwd, name)));
  const inUse = clientsInUse(place, project).filter((client) => CLIENTS.includes(client));
  return unique([...inUse, ...CLIENTS.filter(({ speaksForSharedFiles }) => hasShared && speaksForSharedFiles)]);
}

export function hasAgentConfig(place: Place, project: ProjectFile): boolean {
  return (
    place.tree.kind(project.path) !== undefined ||
    hasMarker(place, SHARED_MARKERS) ||
    clientsInUse(place, project).length > 0
  );
}

interface ClientChoice {
  readonly client: Client;
  /** Nothing in the project, the editor or the home folder points to it. */
  readonly assumed: boolean;
  /** All that fit as well as the chosen one, which is the first. Absent when it is alone. */
  readonly candidates?: readonly Client[];
  /** What in the project points to it, as a clause. Absent when the user or the project file chose it. */
  readonly because?: string;
}

/** The user's choice, then `context-rent.yaml`, and then the evidence. No client is scanned for this. */
export function chooseClient(place: Place, project: ProjectFile, chosen?: string, editor?: EditorFacts): ClientChoice {
  const all = allClients(project);
  const named = all.find(({ id }) => id === (chosen ?? project.settings.client));
  if (chosen !== undefined && !named) {
    const cause = project.problem
      ? ` (${project.path}:${project.problem.source.line}: ${project.problem.message})`
      : '';
    throw new InputError(`unknown agent "${chosen}"${cause}; choose from ${all.map(({ id }) => id).join(', ')}`);
  }
  const gated = Object.keys(project.settings.ceilings ?? {});
  const settled = named ?? all.find((client) => !CLIENTS.includes(client) || gated.includes(client.id));
  if (settled) return { client: settled, assumed: false };

  const inEditor = CLIENTS.filter((client) => isInEditor(client, editor));
  const inUse = clientsInUse(place, project).sort((a, b) => +isWrittenFor(place, b) - +isWrittenFor(place, a));
  if (inUse.length > 0) {
    const readsOthersFiles = ({ alsoReads = [] }: Client): boolean =>
      hasMarker(
        place,
        alsoReads.filter((path) => !SHARED_MARKERS.includes(path)),
      );
    const installed = inEditor.filter((client) => inUse.includes(client) || readsOthersFiles(client));
    const choice = firstOf(installed.length > 0 ? installed : inUse, false);
    const { projectMarkers, alsoReads = [] } = choice.client;
    const marker = [...projectMarkers, ...alsoReads].find((path) => hasMarker(place, [path]));
    const where = installed.length > 0 ? ', and it is in this editor' : '';
    return { ...choice, because: `it reads this project's ${marker ?? 'files'}${where}` };
  }

  const shared = SHARED_MARKERS.filter((path) => hasMarker(place, [path]));
  const readers = CLIENTS.filter(({ alsoReads }) => shared.every((path) => alsoReads?.includes(path)));
  const installed = readers.filter((client) => inEditor.includes(client));
  const reads = shared.length > 0 ? `it reads this project's ${listOf(shared)}` : "this project has no agent's files";
  if (installed.length > 0) return { ...firstOf(installed, false), because: `${reads}, and it is in this editor` };
  const atHome = readers.filter((client) => client.homeMarkers(place.host).some((path) => place.tree.kind(path)));
  return atHome.length > 0
    ? { ...firstOf(atHome, false), because: `${reads}, and it has files in your home folder` }
    : { ...firstOf(readers, true), because: `${reads}, and no file names an agent` };
}

function isInEditor({ editorMarkers = {} }: Client, editor: EditorFacts | undefined): boolean {
  const { appName, extensions = [] } = editorMarkers;
  if (appName !== undefined && editor?.appName?.startsWith(appName)) return true;
  return extensions.some((id) => editor?.extensions?.includes(id));
}

function firstOf(clients: readonly Client[], assumed: boolean): ClientChoice {
  return { client: clients[0] ?? claudeCode, assumed, candidates: clients.length > 1 ? clients : undefined };
}
