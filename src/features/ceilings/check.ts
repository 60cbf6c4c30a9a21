import { basename } from 'node:path';
import { unique, uniqueBy } from '../../base/collections';
import { InputError, unlessInvalid } from '../../base/errors';
import { formatCount, formatShare, shellWord } from '../../base/wording';
import { isSameReason, needsNewReason } from './ceiling';
import { serverOfKey } from '../../project/ceilingKeys';
import { differenceOf, type Change, type ItemChange, type Weights } from '../../report/difference';
import { DEFAULT_LEVELS, totalOf } from '../../report/totals';
import { allClients, CLIENTS } from '../../clients/registry';
import { overlayOf } from '../../files/overlay';
import type { FileChange } from '../../files/write';
import type { ServerDefinition } from '../../mcp/definition';
import { entryOf } from '../../mcp/snapshot';
import { didYouMean, nearestName } from '../../project/nearest';
import type { ProjectFile } from '../../project/projectFile';
import type { Ceiling } from '../../project/schema';
import { serversOf, type Analysis, type Summary } from '../../analysis/analysis';
import { projectAt } from '../changes/changes';
import { unlessRefused } from '../trial';
import { ceilingOf, isPersonal } from '../../analysis/committed';
import { gatedFigure, type Gated } from './gatedFigure';
import { requestFor, setupOfOther } from '../../analysis/otherClients';
import type { Session } from '../../analysis/session';
import { isExcused, planSnapshot, snapshotOf, withSnapshot } from './snapshot';
import { uncounted, type Gap } from './uncounted';

export interface Failure {
  readonly kind: 'ceiling' | 'limit' | 'snapshot' | 'reason' | 'project-file' | 'uncounted';
  readonly subject: string;
  readonly message: string;
}

export interface CheckedCeiling extends Pick<Summary, 'model' | 'counter' | 'exact'> {
  readonly key: string;
  readonly tokens: number;
  readonly used: number;
  readonly complete: boolean;
  /** Only the items and headings that grew, largest first. */
  readonly grew: readonly ItemChange[];
}

export interface Check {
  readonly version: 1;
  readonly ok: boolean;
  /** The revision that growth is measured from. */
  readonly since?: string;
  readonly ceilings: readonly CheckedCeiling[];
  readonly totals: readonly Pick<Summary, 'client' | 'total' | 'window' | 'share' | 'level' | 'complete' | 'exact'>[];
  readonly failures: readonly Failure[];
  readonly notes: readonly string[];
}

export interface CheckOptions {
  readonly base?: string;
  /** The servers were just measured, so what they list now is held against the snapshot. */
  readonly measured?: boolean;
}

const REFRESH = 'Run "context-rent snapshot --measure" and commit the result';

export async function check(session: Session, analysis: Analysis, { base, measured }: CheckOptions): Promise<Check> {
  const { project, request } = analysis;
  const earlier = base === undefined ? undefined : projectAt(session, analysis, base);
  const since = base ?? headOf(session, analysis);
  const fresh = measured ? await planSnapshot(session, analysis) : undefined;
  const workspace = fresh ? withSnapshot(analysis, fresh) : analysis;
  const failures = [
    ...snapshotFailures(analysis),
    ...(earlier ? reasonFailures(earlier, project) : []),
    ...(fresh?.changed ?? []).map((name) =>
      failure('snapshot', name, `The server ${name} no longer lists what the snapshot holds. ${REFRESH}.`),
    ),
  ];

  // An agent without a ceiling is still a part of the project file.
  const gaps = allClients(project)
    .filter((client) => !CLIENTS.includes(client))
    .flatMap((agent) => uncounted({ project, setup: setupOfOther(analysis, agent) }));
  const ceilings: CheckedCeiling[] = [];
  for (const [key, ceiling] of Object.entries(project.settings.ceilings ?? {})) {
    try {
      const { checked, servers, gaps: own } = await checkCeiling(session, workspace, key, ceiling, since);
      ceilings.push(checked);
      gaps.push(...own);
      failures.push(...excessFailures(checked), ...serverFailures(analysis, servers));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      failures.push(uncheckable(project, key, error));
    }
  }

  const gated = allClients(project).flatMap(({ id }) => (ceilingOf(project, id) ? [id] : []));
  const chosen = request.client !== undefined || gated.length === 0 ? [analysis.client.id] : [];
  const totals: Check['totals'][number][] = [];
  for (const id of unique([...chosen, ...gated])) {
    const isAtHand = id === analysis.client.id && (request.scope ?? 'all') === 'all' && !analysis.api;
    const whole = isAtHand ? analysis : await session.analyseFully({ ...requestFor(id, analysis), scope: 'all' });
    const { client, total, window, share, level, exact } = whole.summary;
    const own = uncounted(whole);
    const complete = whole.summary.complete && own.every(({ kind }) => kind !== 'uncounted');
    gaps.push(...own);
    totals.push({ client, total, window, share, level, complete, exact });
    failures.push(...limitFailures(whole), ...serverFailures(analysis, unmeasuredServers(whole)));
  }
  const distinct = uniqueBy([...gaps, ...failures], ({ message }) => message);
  // Failing for this would block the very change that mends the file.
  const notes = earlier?.problem
    ? [`${basename(earlier.path)} was broken at ${base}, so only the ceilings that could be read there were compared.`]
    : [];
  return { version: 1, ok: distinct.length === 0, since, ceilings, totals, failures: distinct, notes };
}

/**
 * The servers among `missing` that a plain `check` will fail on once the changes are written.
 * The check itself is asked, since it passes over the servers of clients that it does not cover.
 */
export async function serversFailingCheck(
  session: Session,
  { request: { folder, vocabulary, overlay } }: Gated,
  missing: readonly string[],
  changes: readonly FileChange[],
): Promise<string[]> {
  if (missing.length === 0) return [];
  const written = overlayOf(changes, overlay);
  const { failures } = await check(
    session,
    await session.analyse({ folder, vocabulary, overlay: written, withoutCeiling: true }),
    {},
  );
  return missing.filter((name) => failures.some(({ kind, subject }) => kind === 'snapshot' && subject === name));
}

/** What `check` lists as grown since HEAD under one ceiling. Nothing without a commit. Runs git. */
export async function grownUnder(session: Session, analysis: Analysis, key: string): Promise<readonly ItemChange[]> {
  const ceiling = ceilingOf(analysis.project, key);
  if (!ceiling || !headOf(session, analysis)) return [];
  const result = await unlessRefused(checkCeiling(session, analysis, key, ceiling, 'HEAD'));
  return result?.checked.grew ?? [];
}

async function checkCeiling(
  session: Session,
  workspace: Gated,
  key: string,
  ceiling: Ceiling,
  revision?: string,
): Promise<{ checked: CheckedCeiling; servers: readonly ServerDefinition[]; gaps: readonly Gap[] }> {
  const { analysis, weights, servers, gaps } = await gatedFigure(session, workspace, key, ceiling);
  const { model, counter, exact } = analysis.summary;
  const then = { ...workspace, request: { ...workspace.request, revision, overlay: undefined } };
  const counting = { ...ceiling, model: ceiling.model ?? model };
  // The folder, agent or server may be newer than the revision. All of it has then grown.
  const before = revision === undefined ? { weights } : await unlessRefused(gatedFigure(session, then, key, counting));
  const complete =
    gaps.every(({ kind }) => kind !== 'uncounted') && weights.items.every(({ tokens }) => tokens !== null);
  const grew = growthOf(before?.weights ?? { items: [] }, weights);
  const used = totalOf(weights.items);
  return { checked: { key, tokens: ceiling.tokens, used, model, counter, exact, complete, grew }, servers, gaps };
}

function growthOf(before: Weights, after: Weights): ItemChange[] {
  const hasGrown = (change: Change): boolean => (change.after ?? 0) > (change.before ?? 0);
  const grown = differenceOf(before, after).items.filter(hasGrown);
  return grown.map((item) => ({ ...item, headings: item.headings.filter(hasGrown) }));
}

function headOf(session: Session, analysis: Analysis): string | undefined {
  return unlessInvalid(() => projectAt(session, analysis, 'HEAD')) && 'HEAD';
}

function failure(kind: Failure['kind'], subject: string, message: string): Failure {
  return { kind, subject, message };
}

function uncheckable(project: ProjectFile, key: string, { message }: InputError): Failure {
  const ids = allClients(project).map(({ id }) => id);
  const hint = serverOfKey(key) === undefined && !ids.includes(key) ? didYouMean(nearestName(key, ids)) : '';
  const cause = /[.?]$/.test(message) ? message : `${message}.`;
  return failure('project-file', key, `The ceiling of ${key} cannot be checked: ${cause}${hint}`);
}

function snapshotFailures(workspace: Gated): Failure[] {
  const { path, problem, isNewer } = snapshotOf(workspace);
  const name = basename(path);
  return problem === undefined
    ? []
    : [failure('snapshot', name, `${name}: ${problem}.${isNewer ? '' : ` ${REFRESH}.`}`)];
}

function excessFailures({ key, tokens, used }: CheckedCeiling): Failure[] {
  const server = serverOfKey(key);
  const which = server === undefined ? `--client ${shellWord(key)}` : `--server ${shellWord(server)}`;
  const cut = server === undefined ? `plan ${which}` : 'lint';
  const message = `${key} is ${formatCount(used - tokens)} above its ceiling of ${formatCount(tokens)} tokens. Cut it ("context-rent ${cut}"), or raise the ceiling with a new reason ("context-rent ceiling ${which} --reason TEXT").`;
  return used > tokens ? [failure('ceiling', key, message)] : [];
}

function limitFailures({ summary: { client, clientLabel, level, share }, request }: Analysis): Failure[] {
  const limit = formatShare((request.levels ?? DEFAULT_LEVELS).over);
  const message = `${clientLabel} starts with ${formatShare(share)} of its window taken, and the limit is ${limit}. See "context-rent plan --client ${shellWord(client)}".`;
  return level === 'over' ? [failure('limit', client, message)] : [];
}

/** The project's servers that have no catalog from any source, so that the total says too little. */
function unmeasuredServers(analysis: Analysis): ServerDefinition[] {
  return serversOf(
    analysis,
    (it) => it.scope === 'project' && it.tokens === null && !isPersonal(it.source?.path ?? ''),
  );
}

function serverFailures(workspace: Analysis, servers: readonly ServerDefinition[]): Failure[] {
  const snapshot = snapshotOf(workspace);
  // The snapshot takes no server that git does not share.
  return servers
    .filter(({ source }) => !source || workspace.sharing.isShared(source.path))
    .filter((server) => !entryOf(snapshot, server) && !isExcused(workspace, server.name))
    .map(({ name }) => {
      const state = snapshot.servers.some((entry) => entry.name === name) ? 'has changed since' : 'is missing from';
      const remedy = `${REFRESH}, or list it under "unmeasured" in ${basename(workspace.project.path)}.`;
      return failure('snapshot', name, `The server ${name} ${state} the catalog snapshot. ${remedy}`);
    });
}

function reasonFailures(base: ProjectFile, project: ProjectFile): Failure[] {
  return Object.entries(base.settings.ceilings ?? {}).flatMap(([key, before]) => {
    const after = ceilingOf(project, key);
    if (after) {
      const what =
        after.tokens > before.tokens
          ? `was raised from ${formatCount(before.tokens)} to ${formatCount(after.tokens)}`
          : 'has another model or counter';
      const message = `The ceiling of ${key} ${what} without a new reason.`;
      return needsNewReason(before, after) ? [failure('reason', key, message)] : [];
    }
    const old = [before.reason, ...removalReasons(base, key)];
    const isExplained = removalReasons(project, key).some((reason) => !old.some((it) => isSameReason(it, reason)));
    const message = `The ceiling of ${key} was removed without a new reason. Restore it, or add { rule: ceiling, subjects: ["${key}"], reason: … } under "ignore".`;
    return isExplained ? [] : [failure('reason', key, message)];
  });
}

function removalReasons({ settings }: ProjectFile, key: string): string[] {
  const entries = (settings.ignore ?? []).filter(({ rule, subjects }) => rule === 'ceiling' && subjects?.includes(key));
  return entries.map(({ reason }) => reason);
}
