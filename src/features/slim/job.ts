import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Analysis } from '../../analysis/analysis';
import type { Session } from '../../analysis/session';
import { unique } from '../../base/collections';
import { InputError } from '../../base/errors';
import { sha256 } from '../../base/hash';
import { formatCount, listOf, oneLine, shellWord } from '../../base/wording';
import { changedSince, commitOf, gitIn } from '../../files/git';
import { clientFlagOf } from '../handover';
import { clientsOfProject, offlineAnalysis, sharedAnalysis, type Agents } from '../trial';
import { factsOf } from './facts';
import { goalOf, methodOf, type Terms } from './instructions';

export interface SlimOptions {
  /** The shell words that run our command line. */
  readonly command: string;
  /** The one that will do the job. It is the one measured, if it is among the project's. */
  readonly agent?: string;
  /** The own tokens to reach, or the share of them to cut. */
  readonly target?: { readonly tokens: number } | { readonly cut: number };
}

export interface SlimJob {
  readonly client: string;
  readonly job: string;
  /** The job without workspace text. It has the agent fetch the rest. */
  readonly prompt: string;
  readonly own: number;
  readonly target: number;
  /** The commit that the result is compared with. */
  readonly base: string;
  /** The agents' files that differ from it, so that the audit would not know their present text. */
  readonly uncommitted: readonly string[];
  /** Where the agent is asked to keep its reasons. */
  readonly reasons: string;
}

export async function slimJob(session: Session, given: Analysis, options: SlimOptions): Promise<SlimJob> {
  const shared = await sharedAnalysis(session, await offlineAnalysis(session, given));
  const base = headOf(session, shared);
  const all = await clientsOfProject(session, shared, shared);
  const analysis = all.find(({ client }) => client.id === options.agent) ?? shared;
  const agents: Agents = [analysis, ...all.filter((agent) => agent !== analysis)];
  const { place, client } = analysis;
  const { target: wanted = { cut: 0.5 }, command } = options;
  const own = analysis.ownTokens();
  const target = 'tokens' in wanted ? wanted.tokens : Math.floor(own * (1 - wanted.cut));
  if (target >= own)
    throw new InputError(
      `the project's own tokens for ${client.label} are ${formatCount(own)}, so there is nothing to cut`,
    );
  const reasons = join(tmpdir(), `context-rent-reasons-${sha256(place.root + base).slice(0, 8)}.yaml`);
  const flag = clientFlagOf(client);
  const run = (words: string): string => `${command} ${words}${flag}`;
  const label = flag ? client.label : 'The agent';
  const terms: Terms = { run, label, own, target, base: base.slice(0, 12), reasons: shellWord(reasons) };
  const changed = new Set(changedSince(gitIn(place.root, session.host), place.root, base));
  const paths = agents.flatMap(({ items }) =>
    items.flatMap(({ source }) => (source ? place.tree.realPath(source.path) : [])),
  );
  const uncommitted = unique(paths.filter((path) => changed.has(path))).map((path) => analysis.setup.nameOf(path));
  const warning =
    uncommitted.length > 0 ? [oneLine(`${uncommittedAdvice(uncommitted)} Ask the user to do so before you edit.`)] : [];
  const job = [goalOf(terms), ...warning, ...factsOf(agents), methodOf(terms)];
  const first = `First see what is heavy, what must stay and where text can go: ${run(`slim --target ${target < 100 ? Math.round(100 - (100 * target) / own) : target}`)}`;
  const prompt = [goalOf(terms), first, methodOf(terms)].join('\n\n');
  return { client: client.id, job: `${job.join('\n\n')}\n`, prompt, own, target, base, uncommitted, reasons };
}

export function uncommittedAdvice(names: readonly string[]): string {
  return `${listOf(names)} ${names.length > 1 ? 'have' : 'has'} uncommitted changes, which the audit cannot protect. Commit or stash them first.`;
}

function headOf({ host }: Session, { place: { gitRoot }, request }: Analysis): string {
  const remedy = 'so an edit could not be checked or undone. Run "git init" if need be, and commit the files first';
  if (!gitRoot) throw new InputError(`${request.folder}: is not in a git repository, ${remedy}`);
  try {
    return commitOf(gitIn(gitRoot, host), 'HEAD');
  } catch (error) {
    if (!(error instanceof InputError) || !error.message.includes('HEAD')) throw error;
    throw new InputError(`${request.folder}: has no commit, ${remedy}`);
  }
}
