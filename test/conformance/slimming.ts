import { statSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { measureServers } from '../../src/features/servers/measure';
import { Session } from '../../src/analysis/session';
import { InputError } from '../../src/base/errors';
import { asString } from '../../src/base/values';
import { formatCount, listOf, plural } from '../../src/base/wording';
import { Disk, readInputFile } from '../../src/files/disk';
import { isInside, relativeSlashed } from '../../src/files/paths';
import { fileOfText, readIfPossible } from '../../src/files/tree';
import type { FileChange } from '../../src/files/write';
import { walk } from '../../src/files/walk';
import { parseFrontMatter } from '../../src/formats/frontMatter';
import { planOf, type Plan } from '../../src/features/plan/plan';
import { trySteps } from '../../src/features/plan/steps';
import { resolveModel } from '../../src/tokens/models';
import type { Recorder } from './recorder';
import { totalOf, type Content } from './request';
import { withSite, type Workspace } from './workspace';

export const SLIMMED_CLIENTS = ['claude-code', 'opencode'];

const EXAMPLES = fileURLToPath(new URL('../../examples', import.meta.url));
const MODEL = 'claude-opus-4-5';
/** Claude Code would otherwise wait for an answer about the example's server. */
const APPROVAL = { '~/.claude/settings.json': JSON.stringify({ enableAllProjectMcpServers: true }) };
const TOLERANCE = 0.03;
const MEASURING_MS = 120_000;
const PROSE = /(\.(md|mdc|markdown|txt)|\.\w+rules)$/i;
/** Front matter by which a skill or a subagent starts a program. */
const STARTS_PROGRAMS = /(hooks|mcp[-_]?servers)["']?\s*:/i;

/**
 * Records the client on a folder, or on examples/, before and after the plan and its listed moves. Says whether the request shrank as
 * promised, and lists each new skill with its trigger.
 */
export async function checkSlimming(recorder: Recorder, folder?: string): Promise<boolean> {
  const { id, npm, families } = recorder.driver;
  const model = ['codex', 'gemini'].includes(id) ? (families[0]?.[0] ?? MODEL) : MODEL;
  const original = folder === undefined ? examples(model) : await proseOf(resolve(folder), id, model);
  const { plan, changes, slimmed } = await slim(recorder, original);
  const counter = await recorder.counterFor(model);
  const sent = async (workspace: Workspace): Promise<number> =>
    totalOf(await recorder.record(workspace), resolveModel(model), counter);
  const [before, after] = await Promise.all([sent(original), sent(slimmed)]);
  const skills = changes.filter(({ path, before }) => before === undefined && basename(path) === 'SKILL.md');
  const unlisted = unlistedSkills(skills, await recorder.record(slimmed));
  const promised = plan.before - plan.after;
  const error = Math.abs(before - after - promised) / promised;
  const holds = promised > 0 && error <= TOLERANCE && unlisted.length === 0;
  const fall = (from: number, to: number): string =>
    `${formatCount(from - to)} (${formatCount(from)} to ${formatCount(to)})`;
  console.log(
    `${holds ? 'ok  ' : 'FAIL'} ${id} ${npm.version}, ${original.name}, ${model}, ${plural(plan.steps.length, 'step')}: ` +
      `promised ${fall(plan.before, plan.after)}, recorded ${fall(before, after)}, off by ${(100 * error).toFixed(2)}%; ` +
      `${skills.length - unlisted.length} of ${plural(skills.length, 'new skill')} listed with the trigger` +
      (unlisted.length > 0 ? `, and not ${listOf(unlisted, Infinity)}` : ''),
  );
  return holds;
}

/** The names of those skills that the request does not list with their whole description. */
export function unlistedSkills(skills: readonly FileChange[], { texts, tools }: Content): string[] {
  // Clients quote, escape and wrap a description in their own ways.
  const lettersOf = (text: string): string => text.replace(/&#?\w+;|[^\p{L}\p{N}]/gu, '');
  const request = lettersOf([...texts, ...tools.map(({ description }) => description)].join('\n'));
  return skills.flatMap(({ path, after }) => {
    const { repaired: fields } = parseFrontMatter(fileOfText(path, after));
    const [name = path, description] = [asString(fields?.name), asString(fields?.description)];
    const entry = new RegExp(`${lettersOf(name)}(namedescription)?${lettersOf(description ?? '')}`);
    return description && entry.test(request) ? [] : [name];
  });
}

/** The folder's instructions, rules, skills and subagents that the client reads. Nothing that starts a program is copied. */
export function proseOf(folder: string, client: string, model: string): Promise<Workspace> {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) throw new InputError(`${folder} is not a folder`);
  return withSite({ name: 'an empty home', model }, async ({ home, env }) => {
    const session = new Session({ home, env, platform: process.platform });
    const { items, place } = await session.analyse({ folder, client, model });
    const { tree } = place;
    const files = items.flatMap(({ source: { path } = { path: '' } }) => {
      const isOwn = PROSE.test(path) && isInside(folder, path) && isInside(tree.realPath(folder), tree.realPath(path));
      const file = isOwn ? readIfPossible(tree, path) : undefined;
      if (!file || STARTS_PROGRAMS.test(file.text.slice(0, parseFrontMatter(file).bodyStart))) return [];
      return [[relativeSlashed(folder, path), asBytes(file.text)] as const];
    });
    if (files.length === 0) throw new InputError(`${client} reads no instructions in ${folder}`);
    return { name: basename(folder), model, files: Object.fromEntries(files) };
  });
}

function examples(model: string): Workspace {
  const paths = walk(new Disk().view(), EXAMPLES, () => true).files;
  const files = Object.fromEntries(paths.map((path) => [relativeSlashed(EXAMPLES, path), readInputFile(path).text]));
  return { name: 'examples', model, files: { ...files, ...APPROVAL }, hasServers: true };
}

function slim(
  { driver, vocabularyFolder }: Recorder,
  workspace: Workspace,
): Promise<{ plan: Plan; changes: readonly FileChange[]; slimmed: Workspace }> {
  return withSite(workspace, async ({ home, env, project }) => {
    const session = new Session({ home, env, platform: process.platform });
    const request = { folder: project, client: driver.id, model: workspace.model, vocabulary: vocabularyFolder };
    const servers = (await session.analyse(request)).setup.servers.map(({ definition }) => definition);
    await measureServers(session, servers, { timeoutMs: MEASURING_MS });
    const analysis = await session.analyse(request);
    const proposed = await planOf(session, analysis);
    const steps = [...proposed.steps, ...proposed.optional.filter(({ id }) => id.startsWith('move:'))];
    const { changes, analysis: after } = await trySteps(session, analysis, steps);
    const plan = { ...proposed, steps, after: after.summary.total };
    const changed = Object.fromEntries(
      changes.map(({ path, after }) => [relativeSlashed(project, path), asBytes(after)]),
    );
    return {
      plan,
      changes,
      slimmed: { ...workspace, name: `${workspace.name}, slimmed`, files: { ...workspace.files, ...changed } },
    };
  });
}

/** In this form, nothing in a text is taken for a placeholder. */
function asBytes(text: string): { base64: string } {
  return { base64: Buffer.from(text).toString('base64') };
}
