import { fileURLToPath } from 'node:url';
import { measureServers } from '../../src/features/servers/measure';
import { Session } from '../../src/analysis/session';
import { formatCount, plural } from '../../src/base/wording';
import { Disk, readInputFile } from '../../src/files/disk';
import { relativeSlashed } from '../../src/files/paths';
import { walk } from '../../src/files/walk';
import { resolveEdits } from '../../src/formats/edits';
import { planOf, type Plan } from '../../src/features/plan/plan';
import { resolveModel } from '../../src/tokens/models';
import type { Recorder } from './recorder';
import { totalOf } from './request';
import { withSite, type Workspace } from './workspace';

export const SLIMMED_CLIENTS = ['claude-code', 'opencode'];

const EXAMPLES = fileURLToPath(new URL('../../examples', import.meta.url));
const MODEL = 'claude-opus-4-5';
/** Claude Code would otherwise wait for an answer about the example's server. */
const APPROVAL = { '~/.claude/settings.json': JSON.stringify({ enableAllProjectMcpServers: true }) };
const TOLERANCE = 0.03;
const MEASURING_MS = 120_000;

/** Records the client on examples/ before and after the whole plan, and says whether it shrank as promised. */
export async function checkSlimming(recorder: Recorder): Promise<boolean> {
  const original = examples();
  const { plan, slimmed } = await slim(recorder, original);
  const counter = await recorder.counterFor(MODEL);
  const sent = async (workspace: Workspace): Promise<number> =>
    totalOf(await recorder.record(workspace), resolveModel(MODEL), counter);
  const [before, after] = await Promise.all([sent(original), sent(slimmed)]);
  const promised = plan.before - plan.after;
  const error = Math.abs(before - after - promised) / promised;
  const holds = promised > 0 && error <= TOLERANCE;
  const fall = (from: number, to: number): string =>
    `${formatCount(from - to)} (${formatCount(from)} to ${formatCount(to)})`;
  const { id, npm } = recorder.driver;
  console.log(
    `${holds ? 'ok  ' : 'FAIL'} ${id} ${npm.version}, ${MODEL}, ${plural(plan.steps.length, 'step')}: ` +
      `promised ${fall(plan.before, plan.after)}, recorded ${fall(before, after)}, off by ${(100 * error).toFixed(2)}%`,
  );
  return holds;
}

function examples(): Workspace {
  const paths = walk(new Disk().view(), EXAMPLES, () => true).files;
  const files = Object.fromEntries(paths.map((path) => [relativeSlashed(EXAMPLES, path), readInputFile(path).text]));
  return { name: 'examples', model: MODEL, files: { ...files, ...APPROVAL }, hasServers: true };
}

function slim(
  { driver, vocabularyFolder }: Recorder,
  workspace: Workspace,
): Promise<{ plan: Plan; slimmed: Workspace }> {
  return withSite(workspace, async ({ home, env, project }) => {
    const session = new Session({ home, env, platform: process.platform });
    const request = { folder: project, client: driver.id, model: MODEL, vocabulary: vocabularyFolder };
    const servers = (await session.analyse(request)).setup.servers.map(({ definition }) => definition);
    await measureServers(session, servers, { timeoutMs: MEASURING_MS });
    const analysis = await session.analyse(request);
    const plan = await planOf(session, analysis);
    const changes = resolveEdits(
      analysis.place.tree,
      plan.steps.flatMap(({ edits }) => edits),
    );
    const changed = Object.fromEntries(changes.map(({ path, after }) => [relativeSlashed(project, path), after]));
    return { plan, slimmed: { ...workspace, name: 'examples, slimmed', files: { ...workspace.files, ...changed } } };
  });
}
