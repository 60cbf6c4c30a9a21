import { dirname } from 'node:path';
import { InputError } from '../base/errors';
import { readSnapshot } from '../mcp/snapshot';
import type { Analysis } from './analysis';
import { projectFileFaults } from './projectFaults';

type Inputs = Pick<Analysis, 'place' | 'project'>;

/** Whatever writes calls this first. A report can go on without these files, but what is written would rest on a guess. */
export function requireOwnFiles({ place, project }: Inputs): void {
  const [fault] = projectFileFaults(project);
  if (fault) refuse(`${project.path}:${fault.source?.line ?? 1}`, fault.message.replace(/^\S+ |\.$/g, ''));
  const { path, problem, isNewer } = readSnapshot(place.tree, dirname(project.path));
  if (problem) refuse(path, isNewer ? problem : `${problem}. Mend it, or delete it and measure the servers again`);
}

/** For a write that also rests on the agent's settings and servers: all of the project's, or those that pass the test. */
export function requireWholeSetup(analysis: Analysis, isNeeded?: (path: string) => boolean): void {
  requireOwnFiles(analysis);
  const { findings, scopeOf } = analysis.setup;
  for (const { rule, severity, source, message } of findings) {
    const isSetting = source && scopeOf(source.path) === 'project' && /\.(jsonc?|toml|ya?ml)$/.test(source.path);
    if (isSetting && rule === 'broken-file' && severity === 'error' && (isNeeded?.(source.path) ?? true))
      refuse(`${source.path}:${source.line}`, message.replace(/\.$/, ''));
  }
}

function refuse(where: string, cause: string): never {
  throw new InputError(`${where}: ${cause}. Nothing was written`);
}
