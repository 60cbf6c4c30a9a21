import { InputError } from '../../base/errors';
import { serverOfKey } from '../../project/ceilingKeys';
import { weightsOf, type Weights } from '../../report/difference';
import { clientsInUse } from '../../clients/registry';
import type { ServerDefinition } from '../../mcp/definition';
import { didYouMean, nearestName } from '../../project/nearest';
import type { Ceiling } from '../../project/schema';
import { serversOf, type Analysis } from '../../analysis/analysis';
import { committedRequest } from '../../analysis/committed';
import type { Session } from '../../analysis/session';
import { uncounted, type Gap } from './uncounted';

/** A workspace, with the revision and overlay to read it through. */
export type Gated = Pick<Analysis, 'request' | 'project' | 'place' | 'client'>;

interface GatedFigure {
  readonly analysis: Analysis;
  readonly weights: Weights;
  /** The servers that the figure depends on. */
  readonly servers: readonly ServerDefinition[];
  /** What the figure leaves out, apart from servers without a catalog. */
  readonly gaps: readonly Gap[];
}

/** What the ceiling with this key limits. */
export async function gatedFigure(
  session: Pick<Session, 'analyse'>,
  workspace: Gated,
  key: string,
  counting: Pick<Ceiling, 'model' | 'counter'>,
): Promise<GatedFigure> {
  const name = serverOfKey(key);
  if (name === undefined) {
    const analysis = await session.analyse(committedRequest(workspace, key, counting));
    const weights = weightsOf(analysis.items, analysis.setup.context.counter);
    return { analysis, weights, servers: serversOf(analysis), gaps: uncounted(analysis) };
  }
  // The clients are found in the committed files, so that the same one comes first everywhere.
  const { place, project } = await session.analyse({ ...committedRequest(workspace, ''), client: undefined });
  const searched: Analysis[] = [];
  for (const { id } of clientsInUse(place, project)) {
    const analysis = await session.analyse(committedRequest(workspace, id, counting));
    const server = serversOf(analysis).find((candidate) => candidate.name === name);
    if (server) return { analysis, weights: serverWeights(analysis, server), servers: [server], gaps: [] };
    searched.push(analysis);
  }
  const [gap] = searched.flatMap(uncounted);
  const names = searched.flatMap((analysis) => serversOf(analysis).map((server) => server.name));
  const hint = gap ? ` ${gap.message}` : didYouMean(nearestName(name, names));
  throw new InputError(`the project's own files start no server named "${name}"${hint && `.${hint}`}`);
}

/** Every tool in full: an author cannot know which clients will defer them. */
function serverWeights({ setup: { context } }: Analysis, server: ServerDefinition): Weights {
  const { catalog } = context.measurementOf(server);
  const tools = (catalog?.tools ?? []).map(({ name, description = '', inputSchema }) => ({
    id: `tool:${server.name}/${name}`,
    kind: 'tool' as const,
    name,
    tokens: context.counter.tool({ name, description, inputSchema }),
  }));
  const tokens = catalog ? context.counter.text(catalog.instructions ?? '') : null;
  return { items: [{ id: `server:${server.name}`, kind: 'server', name: server.name, tokens }, ...tools] };
}
