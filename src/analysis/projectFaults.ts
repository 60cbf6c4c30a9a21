import { basename, dirname, join } from 'node:path';
import { allClients } from '../clients/registry';
import { locateKey } from '../formats/document';
import { startOfFile, type Location } from '../formats/text';
import { didYouMean, nearestName } from '../project/nearest';
import type { ProjectFile } from '../project/projectFile';
import { PROJECT_FILES } from '../project/schema';
import type { Finding } from '../report/finding';
import type { Analysis } from './analysis';

/** What keeps the project file from saying what to count. */
export function projectFileFaults(project: ProjectFile): Finding[] {
  const { problem, document, settings } = project;
  const name = basename(project.path);
  const broken = (message: string, source: Location): Finding[] => [
    { rule: 'broken-file', severity: 'error', message: `${name}: ${message}`, subjects: [name], source },
  ];
  if (problem) return broken(`${problem.message}.`, problem.source);
  const ids = allClients(project).map(({ id }) => id);
  if (!document || !settings.client || ids.includes(settings.client)) return [];
  const hint = didYouMean(nearestName(settings.client, ids));
  const source = locateKey(document, ['client']);
  return broken(`unknown agent "${settings.client}"; choose from ${ids.join(', ')}.${hint}`, source);
}

export function shadowedProjectFile({ place, project }: Analysis): Finding[] {
  const [first, second] = PROJECT_FILES;
  const path = join(dirname(project.path), second);
  if (path === project.path || place.tree.kind(path) !== 'file') return [];
  const message = `${second} is not read, since ${first} is beside it. Merge the two.`;
  return [{ rule: 'broken-file', severity: 'warning', message, subjects: [second], source: startOfFile(path) }];
}
