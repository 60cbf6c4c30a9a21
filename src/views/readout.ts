import { serversOf, type Analysis } from '../analysis/analysis';
import { isPersonal } from '../analysis/committed';
import { groupBy } from '../base/collections';
import { formatCount, plural, shortened } from '../base/wording';
import { CLIENTS } from '../clients/registry';
import type { Location } from '../formats/text';
import { groupOf, isTheAgents, type Group, type ScannedItem } from '../report/item';
import { mainSections, breakdownOf } from '../report/parts';
import { standingOf, type Standing } from '../report/standing';
import { totalOf } from '../report/totals';
import { formatBound, formatTokens, isOverCeiling } from './figures';
import { brokenRows } from './rows';

export type NextStep = 'slim' | 'plan' | 'measure' | 'mend' | 'mendServer' | 'personal' | 'none';

interface Heaviest {
  readonly label: string;
  readonly tokens: number;
  /** For a section: what its whole file costs. */
  readonly fileTokens?: number;
  readonly source?: Location;
}

/** Whether the setup is heavy, and what to do first. */
export interface Readout {
  /** Absent for an agent that the project builds, which is not like the sample. */
  readonly standing?: Standing;
  /** What the own tokens are, and what the rest of the total is. */
  readonly own: readonly string[];
  /** The weight in a word, and the comparison behind it. */
  readonly verdict?: { readonly word: string; readonly rank: string };
  readonly heaviest?: Heaviest & { readonly figure: string };
  readonly next: NextStep;
}

const LONGEST_TITLE = 60;
const LISTED: Partial<Record<Group, string>> = { Skills: 'skill', Commands: 'command', Subagents: 'subagent' };

export function readoutOf(analysis: Analysis): Readout {
  const { items, client, setup, summary } = analysis;
  const { tokenizer } = setup.context.model;
  const standing = CLIENTS.includes(client) ? standingOf(analysis.ownTokens(), tokenizer) : undefined;
  const managed = items.filter((item) => !isTheAgents(item) && item.source && setup.isManaged(item.source.path));
  const yours = items.filter((item) => !isTheAgents(item) && !managed.includes(item));
  const ofProject = yours.filter((item) => !isOwnedByUser(item));
  const isLight = standing?.weight === 'light';
  const isLightInAll = isLight && standingOf(totalOf(yours), tokenizer).weight === 'light';
  const members = heaviestOf([...groupBy(isLight ? yours : ofProject, groupOf).values()]) ?? [];
  const heaviest = heaviestIn(members, analysis);
  const shown = Math.min(
    heaviest?.fileTokens ?? heaviest?.tokens ?? 0,
    totalOf(members.filter((item) => !isOwnedByUser(item))),
  );
  // Own tokens are counted as in any clone, so one part of them can be larger here than their whole.
  const here = shown > analysis.ownTokens() ? totalOf(ofProject) : 0;
  const broken = brokenRows(analysis);
  const rejected = setup.findings.filter(
    ({ rule, subjects }) =>
      rule === 'rejected' && items.some(({ kind, name }) => kind === 'server' && name === subjects[0]),
  );
  const isBroken = [...broken, ...rejected].some(({ source }) => !source || setup.scopeOf(source.path) !== 'user');
  const nextStep = (): NextStep => {
    if (broken.length > 0) return 'mend';
    if (isBroken) return 'mendServer';
    if (standing?.weight !== 'heavy' && serversOf(analysis, ({ tokens }) => tokens === null).length > 0)
      return 'measure';
    if (!isLight && members[0] && standing && groupOf(members[0]) === 'Instructions') return 'slim';
    if (summary.level !== 'ok' || isOverCeiling(summary)) return 'plan';
    if (isLightInAll || !heaviest) return 'none';
    return isLight && yours.some(isOwnedByUser) ? 'personal' : 'plan';
  };
  return {
    standing,
    own: ownLines(analysis, here, totalOf(yours) - totalOf(ofProject), totalOf(managed)),
    verdict: standing && verdictOn(standing, ofProject, isBroken),
    heaviest: heaviest && { ...heaviest, figure: figureOf(heaviest, analysis) },
    next: nextStep(),
  };
}

/** The sentences before the next step, which each surface words with its own commands. */
export function readoutLines({ verdict, own, heaviest }: Readout): string[] {
  return [
    ...(verdict ? [`${verdict.word}: ${verdict.rank}.`] : []),
    own.join(' '),
    ...(heaviest ? [`Heaviest: ${heaviest.label}, at ${heaviest.figure} tokens.`] : []),
  ];
}

/** `action` names the command of a step that has one. */
export function nextStepLine(
  { next, standing }: Readout,
  action: (step: 'slim' | 'plan' | 'measure') => string,
): string {
  const lead = standing?.weight === 'middling' ? 'Nothing is urgent. To make it lighter' : 'Next';
  return {
    slim: `${lead}: ${action('slim')} has your agent shorten the instructions.`,
    plan: `Next: ${action('plan')} shows what to cut.`,
    measure: `Next: ${action('measure')} counts the MCP servers, which may weigh more than the rest.`,
    mend: 'Next: mend the file that cannot be read.',
    mendServer: 'Next: mend the MCP server entry that the agent rejects.',
    personal: 'Next: trim your personal files and servers. The project needs nothing.',
    none: 'Nothing needs doing.',
  }[next];
}

export function isOwnPartial(items: readonly ScannedItem[]): boolean {
  return items.some((item) => item.tokens === null && item.scope === 'project' && !isOwnedByUser(item));
}

export function ownLine({ ownTokens, items, counter }: Analysis): string {
  return `The project's own files and servers take ${formatBound(ownTokens(), isOwnPartial(items), counter.offline)} tokens.`;
}

function ownLines(analysis: Analysis, here: number, personal: number, managed: number): string[] {
  const { summary, items } = analysis;
  const { ceiling, clientLabel } = summary;
  return [
    ownLine(analysis),
    here > 0 && `With this machine's paths they come to ${formatTokens(here, summary)}.`,
    personal > 0 && `Your personal ones take ${formatTokens(personal, summary)}.`,
    managed > 0 && `Your organisation's take ${formatTokens(managed, summary)}.`,
    items.some(({ scope, tokens }) => scope === 'built-in' && tokens) &&
      `The rest is added by ${clientLabel} and the model's API.`,
    ceiling !== undefined &&
      ceiling.used !== analysis.ownTokens() &&
      `The ceiling counts ${formatCount(ceiling.used)}, since it leaves out this machine's settings and measurements.`,
  ].filter((line) => line !== false);
}

function verdictOn(
  { weight, heavierThan, lighterThan, repositories }: Standing,
  own: readonly ScannedItem[],
  isBroken: boolean,
): Readout['verdict'] {
  const [than, percent] = lighterThan > heavierThan ? ['lighter', lighterThan] : ['heavier', heavierThan];
  const share = percent === 100 ? 'all' : `${Math.floor(percent / 10)} in 10`;
  const served = own.filter((item) => groupOf(item) === 'Tools');
  const word = { light: 'Light', middling: 'Middling', heavy: 'Heavy' }[weight];
  const isPartial = isBroken || served.some(({ tokens }) => tokens === null);
  return {
    word: weight !== 'heavy' && isPartial ? `${word} so far` : word,
    rank: `${than} than ${share} of ${repositories} public repositories${totalOf(served) > 0 ? ', whose servers were not measured' : ''}${isBroken ? ', but what is broken is not counted' : ''}`,
  };
}

function isOwnedByUser({ scope, source }: ScannedItem): boolean {
  return scope === 'user' || isPersonal(source?.path ?? '');
}

function heaviestOf<T extends readonly ScannedItem[]>(lists: readonly T[]): T | undefined {
  return lists.filter((list) => totalOf(list) > 0).sort((a, b) => totalOf(b) - totalOf(a))[0];
}

/** Of one group: the heaviest section of its heaviest file, its heaviest server or plugin, or its whole list of descriptions. */
function heaviestIn(members: readonly ScannedItem[], analysis: Analysis): Heaviest | undefined {
  const sent = members.filter(({ tokens }) => tokens).sort((a, b) => totalOf([b]) - totalOf([a]));
  const [first] = sent;
  if (!first) return undefined;
  if (groupOf(first) === 'Instructions') return heaviestSection(first, analysis);
  const noun = LISTED[groupOf(first)];
  if (noun) return { label: `the list of ${plural(sent.length, noun)}`, tokens: totalOf(sent), source: first.source };
  const parts = heaviestOf([...groupBy(sent, ({ plugin, server, id }) => plugin ?? server ?? id).values()]) ?? [first];
  const [{ plugin, server, name, source }] = parts;
  const label = plugin ? `the plugin ${plugin}` : server ? `the server ${server}` : name;
  return { label, tokens: totalOf(parts), source };
}

function heaviestSection(file: ScannedItem, { counter }: Analysis): Heaviest {
  const whole = { label: file.name, tokens: totalOf([file]), source: file.source };
  const sections = mainSections(breakdownOf(file, counter));
  const [section] = sections.toSorted((a, b) => b.tokens - a.tokens);
  // Where most of the text is under none of those headings, only the file can be named.
  if (!section || totalOf(sections) * 2 < whole.tokens) return whole;
  const { name, tokens, source = file.source } = section;
  return { label: `"${shortened(name, LONGEST_TITLE)}" in ${file.name}`, tokens, source, fileTokens: whole.tokens };
}

function figureOf({ tokens, fileTokens }: Heaviest, { counter }: Analysis): string {
  const ofFile = fileTokens === undefined ? '' : ` of that file's ${formatTokens(fileTokens, counter)}`;
  return formatTokens(tokens, counter.offline) + ofFile;
}
