import { join } from 'node:path';
import * as v from 'valibot';
import type { Analysis } from '../../analysis/analysis';
import type { Session } from '../../analysis/session';
import { unique, uniqueBy } from '../../base/collections';
import { InputError } from '../../base/errors';
import { allClients, chooseClient, CLIENTS, clientsInUse } from '../../clients/registry';
import { readInputFile } from '../../files/disk';
import { changedSince, commitOf, gitIn } from '../../files/git';
import { overlayOf } from '../../files/overlay';
import type { FileChange } from '../../files/write';
import { validateInput } from '../../formats/validate';
import { parseYaml } from '../../formats/yaml';
import { everyClient, offlineAnalysis } from '../trial';
import { auditOf, type Audit, type Sides } from '.';
import { Repository } from './repository';

type Inputs = Pick<Analysis, 'place' | 'project'>;

const reasonsSchema = v.record(v.string(), v.pipe(v.string(), v.trim(), v.nonEmpty('needs a sentence')));

/** A JSON or YAML map from the id of a passage or a section to one sentence. */
export function readReasons(path: string): Record<string, string> {
  const document = parseYaml(readInputFile(path));
  return validateInput(document, reasonsSchema, document.value ?? {});
}

/** The agents of the project on either side, and one that reads AGENTS.md if none of them does. */
export async function agentsOf(session: Session, analysis: Analysis, earlier: Inputs = analysis): Promise<Analysis[]> {
  const analyses = [analysis, earlier];
  const inUse = analyses.flatMap(({ place, project }) => clientsInUse(place, project));
  // A change can bring the first sign of an agent, and must not hide the one that was assumed until then.
  const wasAssumed = inUse.length > 0 && clientsInUse(earlier.place, earlier.project).length === 0;
  const assumed = wasAssumed ? [chooseClient(earlier.place, earlier.project).client] : [];
  const ids = [analysis.client, ...inUse, ...assumed].map(({ id }) => id);
  const known = allClients(analysis.project);
  const agents = await everyClient(
    session,
    analysis,
    unique(ids).flatMap((id) => known.find((one) => one.id === id) ?? []),
  );
  const shared = join(analysis.place.cwd, 'AGENTS.md');
  const { tree } = analysis.place;
  const isRead = agents.some(({ items }) =>
    items.some(({ file, load }) => load === 'always' && file && tree.realPath(file.path) === tree.realPath(shared)),
  );
  if (isRead || !analyses.some(({ place }) => place.tree.kind(shared))) return agents;
  const reader = CLIENTS.filter(({ instructionFile }) => instructionFile === 'AGENTS.md').slice(0, 1);
  return uniqueBy([...agents, ...(await everyClient(session, analysis, reader))], ({ client }) => client.id);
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
  const agents = (await agentsOf(session, analysis, first)).filter(wasThere);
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

/** Changes that are not written yet. `agents` are the project's, as they are now. */
export async function auditOfChanges(
  session: Session,
  agents: readonly [Analysis, ...Analysis[]],
  changes: readonly FileChange[],
): Promise<Audit> {
  const sides = await Promise.all(
    agents.map(async (before) => {
      const overlay = overlayOf(changes, before.request.overlay);
      return { before, after: await session.analyse({ ...before.request, client: before.client.id, overlay }) };
    }),
  );
  const [{ place, request }] = agents;
  const host = place.gitRoot && !request.withoutGit ? session.host : undefined;
  const paths = changes.map(({ path }) => place.tree.realPath(path));
  return auditOf(new Repository(place.root, place.tree, (sides[0] as Sides).after.place.tree, paths, host), sides);
}
