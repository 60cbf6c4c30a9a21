import type { Analysis } from '../../analysis/analysis';
import type { Session } from '../../analysis/session';
import { InputError } from '../../base/errors';
import { allClients } from '../../clients/registry';
import { readInputFile } from '../../files/disk';
import { changedSince, commitOf, gitIn } from '../../files/git';
import { validateInput } from '../../formats/validate';
import { parseYaml } from '../../formats/yaml';
import { clientsOfProject, offlineAnalysis } from '../trial';
import { auditOf, type Audit, type Sides } from '.';
import { Repository } from './repository';
import * as v from 'valibot';

const reasonsSchema = v.record(v.string(), v.pipe(v.string(), v.trim(), v.nonEmpty('needs a sentence')));

/** A JSON or YAML map from the id of a passage or a section to one sentence. */
export function readReasons(path: string): Record<string, string> {
  const document = parseYaml(readInputFile(path));
  return validateInput(document, reasonsSchema, document.value ?? {});
}

/** The working files, untracked ones included, against a commit. */
export async function changeSince(
  session: Session,
  given: Analysis,
  revision: string,
): Promise<{ repository: Repository; sides: Sides[] }> {
  const analysis = await offlineAnalysis(session, given);
  const { gitRoot: root, tree } = analysis.place;
  if (!root)
    throw new InputError(`${analysis.request.folder}: is not in a git repository, so there is nothing to compare with`);
  const git = gitIn(root, session.host);
  const commit = commitOf(git, revision);
  const first = session.at(analysis.request, commit);
  const earlier = ({ request, summary: { client, model, window } }: Analysis): Promise<Analysis> =>
    first.analyse({ ...request, client, model, window });
  const wasThere = ({ client }: Analysis): boolean => allClients(first.project).some(({ id }) => id === client.id);
  const agents = (await clientsOfProject(session, analysis, first)).filter(wasThere);
  if (agents.length === 0) throw new InputError(`context-rent.yaml has no agent ${analysis.client.id} at ${revision}`);
  const sides = await Promise.all(agents.map(async (after) => ({ before: await earlier(after), after })));
  const paths = [...changedSince(git, root, commit), ...Object.keys(analysis.request.overlay ?? {})];
  return { repository: new Repository(root, first.place.tree, tree, paths, session.host, commit), sides };
}

export async function auditSince(
  session: Session,
  analysis: Analysis,
  revision: string,
  reasons?: Record<string, string>,
): Promise<Audit> {
  const { repository, sides } = await changeSince(session, analysis, revision);
  return auditOf(repository, sides, reasons);
}
