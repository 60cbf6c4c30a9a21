import type { Analysis } from '../../analysis/analysis';
import { sentFiles, type Sent } from '../../analysis/repeats/sent';
import { groupBy, uniqueBy } from '../../base/collections';
import { formatCount, labelsOf, listOf, oneLine, plural, shortened } from '../../base/wording';
import { generatedNote, generatorOf } from '../../formats/generators';
import { blocksOf } from '../../formats/markdown';
import { isStatedGenerated } from '../../formats/regions';
import { locate } from '../../formats/text';
import { groupOf } from '../../report/item';
import { breakdownOf, mainSections } from '../../report/parts';
import { totalOf } from '../../report/totals';
import { newScopedRule } from '../plan/moves/scope';
import type { Agents } from '../trial';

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

type File = Sent & { readonly agent: Analysis; readonly name: string };

/** The parts of the job that hold workspace text. */
export function factsOf(agents: Agents): string[] {
  const [analysis] = agents;
  const files = agents
    .flatMap((agent) =>
      sentFiles(agent.setup, agent.items).map((sent) => ({ ...sent, agent, name: agent.setup.nameOf(sent.realPath) })),
    )
    .sort((a, b) => (b.item.tokens ?? 0) - (a.item.tokens ?? 0));
  const distinct = uniqueBy(files, ({ name }) => name);
  const findings = analysis.findings().filter(({ rule }) => BEARS_ON_COST.includes(rule));
  const upfront = (analysis.project.settings.upfront ?? []).map(
    ({ item, reason }) => `${item} must stay loaded: ${reason}`,
  );
  return Object.entries({
    'Tokens that are sent on every turn': fileLines(analysis, files),
    'The heaviest sections': sectionLines(distinct),
    Findings: findings.slice(0, MOST_FINDINGS).map(({ message }) => message),
    'Leave as it is': [...upfront, ...distinct.flatMap(generatedLine)],
    'Where text can go': homeLines(agents),
  })
    .filter(([, lines]) => lines.length > 0)
    .map(([title, lines]) => `## ${title}\n\n${lines.map((line) => `- ${oneLine(line)}`).join('\n')}`);
}

function fileLines({ items, client }: Analysis, all: readonly File[]): string[] {
  const files = [...groupBy(all, ({ name }) => name)].map(([name, readers]) => {
    const costs = readers.map(({ agent, item }) => `${formatCount(item.tokens ?? 0)} to ${agent.client.label}`);
    return `${name}: ${listOf(costs, Infinity)}`;
  });
  const listed = items.filter(({ choice, tokens }) => choice && tokens);
  const listings = [...groupBy(listed, groupOf)].map(
    ([group, some]) => `${group}, as listed to the model: ${formatCount(totalOf(some))} to ${client.label}`,
  );
  const more = files.length > MOST_FILES ? [plural(files.length - MOST_FILES, 'smaller file')] : [];
  const unmeasured = items
    .filter(({ scope, tokens }) => scope === 'project' && tokens === null)
    .map(({ name }) => name);
  const gaps = unmeasured.length > 0 ? [`Not measured, and in none of these figures: ${listOf(unmeasured)}`] : [];
  return [...files.slice(0, MOST_FILES), ...more, ...listings, ...gaps];
}

function sectionLines(files: readonly File[]): string[] {
  return files
    .flatMap(({ item, agent, name }) =>
      mainSections(breakdownOf(item, agent.counter)).map((part) => ({ ...part, file: name })),
    )
    .sort((a, b) => b.tokens - a.tokens)
    .slice(0, MOST_SECTIONS)
    .map(
      ({ file, source, name, tokens }) =>
        `${file}:${source?.line ?? 1} "${shortened(name, 80)}": ${formatCount(tokens)}`,
    );
}

function generatedLine({ agent: { place, setup }, file, realPath, name }: File): string[] {
  const generator = generatorOf(place.tree, realPath);
  if (generator) return [`${generatedNote(generator, realPath, setup.nameOf)} Then run ${generator.tool}.`];
  const blocks = blocksOf(file).filter(({ start }) => isStatedGenerated(file, { start, end: start + 1 }));
  const [first, last] = [blocks[0], blocks.at(-1)].map((block) => block && locate(file, block));
  if (!first || !last) return [];
  return [
    `A program writes text in ${name}, between lines ${first.line} and ${last.endLine}. Change that only at its source.`,
  ];
}

function homeLines(agents: Agents): string[] {
  const homes = agents.flatMap(({ client }) => {
    const rule = newScopedRule(client, { paths: ['src/api/**'] });
    const skill =
      client.skillsFolder &&
      `A skill, for the procedure of one task: ${client.skillsFolder}/NAME/SKILL.md, with "name" and a "description" that says when to use it in its front matter. The description is sent on every turn`;
    const scoped =
      rule &&
      `A scoped rule, for text about certain files: ${rule.folder}/NAME${rule.ending}, which opens with ${JSON.stringify(rule.frontMatter.trim())}. An always-loaded rule there can be scoped the same way`;
    return [skill, scoped].flatMap((home) => (home ? { home, label: client.label } : []));
  });
  return [
    'A linked document, which every agent can open. Name it by a link or a path in backticks. An import with an at sign is still sent on every turn.',
    ...[...groupBy(homes, ({ home }) => home)].map(([home, all]) => `${home}. For ${labelsOf(all)}.`),
    ...(agents.length > 1
      ? ['Every agent that gets a text today must still be led to it, so add a pointer where a place serves only some.']
      : []),
  ];
}
