import { join } from 'node:path';
import { InputError } from '../base/errors';
import { ancestors } from '../files/paths';
import type { ProjectFile } from '../project/projectFile';
import { claudeCode } from './claude-code';
import type { Client, Place } from './client';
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

function ownAgents(project: ProjectFile): Client[] {
  return Object.entries(project.settings.agents ?? {}).map(([name, agent]) => ownAgent(name, agent, project));
}

export function allClients(project: ProjectFile): Client[] {
  return [...ownAgents(project), ...CLIENTS];
}

function hasMarker(place: Place, markers: readonly string[]): boolean {
  const folders = ancestors(place.cwd, place.root).filter((folder) => folder !== place.host.home);
  return folders.some((folder) => markers.some((marker) => place.tree.kind(join(folder, marker))));
}

/** The clients that the project shows signs of. */
export function clientsInUse(place: Place, project: ProjectFile): Client[] {
  const named = [project.settings.client, ...Object.keys(project.settings.ceilings ?? {})];
  return [
    ...ownAgents(project),
    ...CLIENTS.filter((client) => named.includes(client.id) || hasMarker(place, client.projectMarkers)),
  ];
}

export function hasAgentConfig(place: Place, project: ProjectFile): boolean {
  return (
    place.tree.kind(project.path) !== undefined ||
    hasMarker(place, SHARED_MARKERS) ||
    clientsInUse(place, project).length > 0
  );
}

/** The user's choice, then `context-rent.yaml`, the project's files, the home folder's, and at last Claude Code. */
export function chooseClient(
  place: Place,
  project: ProjectFile,
  chosen?: string,
): { client: Client; assumed: boolean } {
  const all = allClients(project);
  const named = all.find(({ id }) => id === (chosen ?? project.settings.client));
  if (chosen !== undefined && !named) {
    const cause = project.problem
      ? ` (${project.path}:${project.problem.source.line}: ${project.problem.message})`
      : '';
    throw new InputError(`unknown client "${chosen}"${cause}; choose from ${all.map(({ id }) => id).join(', ')}`);
  }
  const client =
    named ??
    clientsInUse(place, project)[0] ??
    CLIENTS.find((candidate) => candidate.homeMarkers(place.host).some((path) => place.tree.kind(path)));
  return { client: client ?? claudeCode, assumed: !client };
}
