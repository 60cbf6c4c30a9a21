import { InputError } from '../../base/errors';
import { requireInside } from '../../files/confinement';
import { formatCount } from '../../base/wording';
import { ceilingAbove, needsNewReason } from './ceiling';
import { serverKey } from '../../project/ceilingKeys';
import { totalOf } from '../../report/totals';
import type { FileChange } from '../../files/write';
import { resolveEdits } from '../../formats/edits';
import type { ServerDefinition } from '../../mcp/definition';
import { projectFileEdits } from '../../project/projectFile';
import type { Ceiling } from '../../project/schema';
import { resolveModel } from '../../tokens/models';
import type { Analysis } from '../../analysis/analysis';
import { ceilingOf } from '../../analysis/committed';
import { serversFailingCheck } from './check';
import { gatedFigure, type Gated } from './gatedFigure';
import type { Session } from '../../analysis/session';
import { planSnapshot, withSnapshot, type SnapshotPlan } from './snapshot';

/** Without a model or counter, those of the recorded ceiling stay. */
interface CeilingWish extends Pick<Ceiling, 'reason' | 'model' | 'counter'> {
  readonly server?: string;
}

export interface CeilingPlan {
  readonly key: string;
  readonly used: number;
  readonly ceiling: Ceiling;
  readonly previous?: number;
  readonly snapshot: SnapshotPlan;
  /** The project file. */
  readonly path: string;
  /** Servers that `check` will fail on for want of a catalog. */
  readonly failing: readonly string[];
  /** To the project file and the snapshot. */
  readonly changes: readonly FileChange[];
}

export async function planCeiling(session: Session, workspace: Gated, wish: CeilingWish): Promise<CeilingPlan> {
  const { project, place, client } = workspace;
  const reason = wish.reason.trim();
  if (reason === '') throw new InputError('a ceiling needs a reason');
  const key = wish.server === undefined ? client.id : serverKey(wish.server);
  const recorded = ceilingOf(project, key);
  const snapshot = await planSnapshot(session, workspace);
  const planned = withSnapshot(workspace, snapshot);
  const counter = wish.counter ?? recorded?.counter ?? 'estimate';
  const model =
    wish.model ?? recorded?.model ?? configuredModel((await gatedFigure(session, planned, key, {})).analysis);
  const { weights, gaps, servers, analysis } = await gatedFigure(session, planned, key, { model, counter });
  if (gaps[0]) throw new InputError(`the ceiling of ${key} cannot be counted: ${gaps[0].message}`);
  const isNeeded = ({ name }: ServerDefinition): boolean => name === wish.server || snapshot.missing.includes(name);
  const lacking = servers.find((one) => isNeeded(one) && !analysis.setup.context.measurementOf(one).catalog);
  if (lacking)
    throw new InputError(
      `the server ${lacking.name} has not been measured; measure it (--measure, or Measure MCP Servers in the editor), ` +
        (wish.server === undefined ? 'import its catalog, or list it under "unmeasured"' : 'or import its catalog'),
    );
  const used = totalOf(weights.items);
  const ceiling = { tokens: ceilingAbove(used), reason, model, counter };
  if (recorded && needsNewReason(recorded, ceiling))
    throw new InputError(
      `changing the ceiling of ${key} from ${formatCount(recorded.tokens)} to ${formatCount(ceiling.tokens)} needs a new reason; "${recorded.reason}" is the recorded one`,
    );
  // Field by field, so that the comments inside an existing ceiling stay.
  const edits = recorded
    ? Object.entries(ceiling).flatMap(([field, value]) =>
        projectFileEdits(project, 'set', ['ceilings', key, field], value),
      )
    : projectFileEdits(project, 'set', ['ceilings', key], ceiling);
  requireInside(place.tree, place.root, project.path);
  const changes = [...snapshot.changes, ...resolveEdits(place.tree, edits)];
  const failing = await serversFailingCheck(session, workspace, snapshot.missing, changes);
  return { key, used, ceiling, previous: recorded?.tokens, snapshot, path: project.path, failing, changes };
}

/** The id outlasts an alias, but lacks a suffix that chooses the window. */
function configuredModel({ client, place, summary }: Analysis): string {
  const written = client.model(place, summary.clientVersion).value;
  return resolveModel(written).window === resolveModel(summary.model).window ? summary.model : written;
}
