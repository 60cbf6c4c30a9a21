import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Analysis } from '../../analysis/analysis';
import { sentFiles } from '../../analysis/repeats/sent';
import type { Session } from '../../analysis/session';
import { groupBy, unique, uniqueBy } from '../../base/collections';
import { InputError } from '../../base/errors';
import { sha256 } from '../../base/hash';
import { formatCount, listOf, oneLine, plural, shellWord, shortened } from '../../base/wording';
import { changedSince, commitOf, gitIn } from '../../files/git';
import { relativeSlashed } from '../../files/paths';
import { generatedNote, generatorOf } from '../../formats/generators';
import { blocksOf } from '../../formats/markdown';
import { isStatedGenerated } from '../../formats/regions';
import { locate } from '../../formats/text';
import { groupOf } from '../../report/item';
import { mainSections, breakdownOf } from '../../report/parts';
import { totalOf } from '../../report/totals';
import { agentsOf } from '../audit/since';
import { newScopedRule } from '../plan/moves/ruleSyntax';
import { offlineAnalysis, sharedAnalysis } from '../trial';
import { goalOf, methodOf, type Terms } from './instructions';
import { clientFlagOf } from '../handover';

const MOST_FILES = 12;
const MOST_SECTIONS = 12;
const MOST_FINDINGS = 6;
/** The other findings are about descriptions, which cost little. */
const BEARS_ON_COST = [
  'repeated-text',
  'sent-twice',
  'always-loaded',
  'cut-off',
  'listing-budget',
  'oversized-description',
];

export interface SlimOptions {
  /** The shell words that run our command line. */
  readonly command: string;
  /** The own tokens to reach, or the share of them to cut. */
  readonly target?: { readonly tokens: number } | { readonly cut: number };
}

export interface SlimJob {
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
  const analysis = await sharedAnalysis(session, await offlineAnalysis(session, given));
  const { place, client } = analysis;
  const base = headOf(session, analysis);
  const agents = await agentsOf(session, analysis);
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
  const part = (title: string, lines: readonly string[]): string[] =>
    lines.length > 0 ? [`## ${title}\n\n${lines.map((line) => `- ${oneLine(line)}`).join('\n')}`] : [];
  const findings = analysis.findings().filter(({ rule }) => BEARS_ON_COST.includes(rule));
  const job = [
    goalOf(terms),
    ...(uncommitted.length > 0
      ? [oneLine(`${uncommittedAdvice(uncommitted)} Ask the user to do so before you edit.`)]
      : []),
    ...part('Tokens that are sent on every turn', fileLines(agents)),
    ...part('The heaviest sections', sectionLines(agents)),
    ...part(
      'Findings',
      findings.slice(0, MOST_FINDINGS).map(({ message }) => message),
    ),
    ...part('Leave as it is', fixedLines(agents)),
    ...part('Where text can go', homeLines(agents)),
    methodOf(terms),
  ];
  const first = `First see what is heavy, what must stay and where text can go: ${run(`slim --target ${target < 100 ? Math.round(100 - (100 * target) / own) : target}`)}`;
  const prompt = [goalOf(terms), first, methodOf(terms)].join('\n\n');
  return { job: `${job.join('\n\n')}\n`, prompt, own, target, base, uncommitted, reasons };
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

function filesOf(
  agents: readonly Analysis[],
): (ReturnType<typeof sentFiles>[number] & { agent: Analysis; name: string })[] {
  return agents
    .flatMap((agent) =>
      sentFiles(agent.setup, agent.items).map((sent) => ({ ...sent, agent, name: agent.setup.nameOf(sent.realPath) })),
    )
    .sort((a, b) => (b.item.tokens ?? 0) - (a.item.tokens ?? 0));
}

function fileLines(agents: readonly Analysis[]): string[] {
  const [{ items, client }] = agents as [Analysis];
  const files = [...groupBy(filesOf(agents), ({ name }) => name)].map(([name, all]) => {
    const costs = all.map(({ agent, item }) => `${formatCount(item.tokens ?? 0)} to ${agent.client.label}`);
    return `${name}: ${listOf(costs, Infinity)}`;
  });
  const listings = [
    ...groupBy(
      items.filter(({ choice, tokens }) => choice && tokens),
      groupOf,
    ),
  ].map(([group, listed]) => `${group}, by name and description: ${formatCount(totalOf(listed))} to ${client.label}`);
  const more = files.length > MOST_FILES ? [plural(files.length - MOST_FILES, 'smaller file')] : [];
  return [...files.slice(0, MOST_FILES), ...more, ...listings];
}

function sectionLines(agents: readonly Analysis[]): string[] {
  return uniqueBy(filesOf(agents), ({ name }) => name)
    .flatMap(({ item, agent, name }) => mainSections(breakdownOf(item, agent.counter)).map((part) => ({ part, name })))
    .sort((a, b) => b.part.tokens - a.part.tokens)
    .slice(0, MOST_SECTIONS)
    .map(
      ({ part, name }) =>
        `${name}:${part.source?.line ?? 1} "${shortened(part.name, 80)}": ${formatCount(part.tokens)}`,
    );
}

function fixedLines(agents: readonly Analysis[]): string[] {
  const [{ project, place, setup }] = agents as [Analysis];
  const generated = uniqueBy(filesOf(agents), ({ name }) => name).flatMap(({ file, realPath, name }) => {
    const generator = generatorOf(place.tree, realPath);
    if (generator) return `${generatedNote(generator, realPath, setup.nameOf)} Then run ${generator.tool}.`;
    const blocks = blocksOf(file).filter((block) => isStatedGenerated(file, { ...block, end: block.start + 1 }));
    const [first, last] = [blocks[0], blocks.at(-1)].map((block) => block && locate(file, block));
    return first && last
      ? `A program writes text in ${name}, between lines ${first.line} and ${last.endLine}. Change that only at its source.`
      : [];
  });
  const upfront = (project.settings.upfront ?? []).map(({ item, reason }) => `${item} must stay loaded: ${reason}`);
  return [...upfront, ...generated];
}

function homeLines(agents: readonly Analysis[]): string[] {
  const homes = agents.flatMap(({ client, place: { cwd } }) => {
    const rule = newScopedRule(client, cwd, 'NAME', { paths: ['src/api/**'] });
    const skill =
      client.skillsFolder &&
      `A skill, for the procedure of one task: ${client.skillsFolder}/NAME/SKILL.md, with "name" and a "description" that says when to use it in its front matter. The description is sent on every turn`;
    const scoped =
      rule &&
      `A scoped rule, for text about certain files: ${relativeSlashed(cwd, rule.path)}, which opens with ${JSON.stringify(rule.frontMatter.trim())}. An always-loaded rule there can be scoped the same way`;
    return [skill, scoped].flatMap((home) => (home ? { home, label: client.label } : []));
  });
  return [
    'A linked document, which every agent can open. Name it by a link or a path in backticks. An import with an at sign is still sent on every turn.',
    ...[...groupBy(homes, ({ home }) => home)].map(
      ([home, all]) =>
        `${home}. For ${listOf(
          all.map(({ label }) => label),
          Infinity,
        )}.`,
    ),
    ...(agents.length > 1
      ? ['Every agent that gets a text today must still be led to it, so add a pointer where a place serves only some.']
      : []),
  ];
}
