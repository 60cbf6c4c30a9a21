// Prints the figures for the counters in docs/evidence.md.
import { join } from 'node:path';
import { groupBy, percentile, sum } from '../../src/base/collections';
import { seededRandom } from '../../src/base/random';
import { estimateCounter } from '../../src/tokens/estimate';
import { countO200k } from '../../src/tokens/o200k';
import type { TextCounter } from '../../src/tokens/offline';
import { agentMarkdownCases, recordedCases, sampledCases, type Case } from './cases';
import { heldOutEstimates } from './crossValidation';
import { readVocabularies } from '../../test/conformance/vocabularies';
import { readLines, SAMPLES_FILE, type Sample } from './data';

const [data, corpus] = process.argv.slice(2);
if (!data) {
  console.error('Usage: tsx scripts/tokens/benchmark.ts DATA_FOLDER [CORPUS_FOLDER]');
  process.exit(2);
}

const vocabularies = readVocabularies(join(data, 'vocabulary'));
const samples = corpus ? readLines<Sample>(join(corpus, SAMPLES_FILE)) : undefined;
const cases = [
  ...recordedCases(data),
  ...(corpus ? agentMarkdownCases(corpus, vocabularies) : []),
  ...sampledCases(samples ?? []),
];

function printRow(cells: readonly (string | number)[]): void {
  console.log(`| ${cells.join(' | ')} |`);
}

function printHead(titles: readonly string[]): void {
  console.log();
  printRow(titles);
  printRow(titles.map(() => '---'));
}

function quarterOfCharacters(text: string): number {
  return Math.round(text.length / 4);
}

function vocabularyFor({ tokenizer, recorded }: Case): TextCounter | undefined {
  return recorded && (tokenizer === 'claude-new' || tokenizer === 'claude-old') ? vocabularies[tokenizer] : undefined;
}

/** Median, 95th percentile and mean of the error, in per cent. */
async function errors(group: readonly Case[], counterFor: (each: Case) => TextCounter | undefined): Promise<string> {
  const signed: number[] = [];
  for (const each of group) {
    const counter = counterFor(each);
    if (!counter) return '-';
    signed.push(100 * ((await each.count(counter)) / each.tokens - 1));
  }
  const absolute = signed.map(Math.abs);
  const figures = [percentile(absolute, 0.5), percentile(absolute, 0.95), sum(signed) / signed.length];
  return figures.map((figure) => figure.toFixed(1).replace(/^-0\.0$/, '0.0')).join(' / ');
}

async function printAccuracy(): Promise<void> {
  if (!samples) console.log('The estimate is not scored: cross-validation refits it, which needs CORPUS_FOLDER.');
  printHead(['Tokenizer', 'Text', 'Cases', 'estimate', 'vocabulary', 'characters / 4', 'o200k']);
  for (const [tokenizer, scored] of groupBy(cases, (each) => each.tokenizer)) {
    const heldOut = samples && tokenizer !== 'o200k' ? heldOutEstimates(samples, scored, tokenizer) : undefined;
    for (const [kind, group] of groupBy(scored, (each) => each.kind + (each.recorded ? '' : ' †'))) {
      printRow([
        tokenizer,
        kind,
        group.length,
        await errors(group, ({ source }) => (tokenizer === 'o200k' ? countO200k : heldOut?.get(source))),
        await errors(group, vocabularyFor),
        await errors(group, () => quarterOfCharacters),
        await errors(group, () => countO200k),
      ]);
    }
  }
}

async function printVocabularyMisses(): Promise<void> {
  const differences: number[] = [];
  for (const each of cases) {
    const vocabulary = vocabularyFor(each);
    if (vocabulary) differences.push((await each.count(vocabulary)) - each.tokens);
  }
  const misses = differences.filter((difference) => Math.abs(difference) > 2);
  const exact = differences.filter((difference) => difference === 0);
  console.log(
    `\nvocabulary: ${exact.length} of ${differences.length} exact,`,
    `${differences.length - misses.length} within 2 tokens.`,
  );
  console.log(`The rest are off by ${misses.join(', ')}.`);
}

/** Processor time of the fastest of three runs, each on new text, so that no cache helps. */
function seconds(counter: TextCounter, textOf: () => string): number {
  const runs = [textOf(), textOf(), textOf()].map((text) => {
    const start = process.cpuUsage();
    counter(text);
    const { user, system } = process.cpuUsage(start);
    return (user + system) / 1e6;
  });
  return Math.min(...runs);
}

function printSpeed(): void {
  const random = seededRandom(1);
  const words = cases.filter(({ kind }) => kind === 'MCP servers').flatMap(({ text }) => text.split(' '));
  const letters = Array.from('abcdefghijklmnopqrstuvwxyz');
  const shapes = { Words: (): string => `${random.pick(words)} `, 'One word': (): string => random.pick(letters) };
  const counters = {
    estimate: estimateCounter('claude-new'),
    vocabulary: vocabularies['claude-new'],
    o200k: countO200k,
  };
  printHead(['Counter', 'Text', 'MB/s on 1 MB', 'Time for 1 MB / time for 0.25 MB']);
  for (const [name, counter] of Object.entries(counters)) {
    for (const [shape, next] of Object.entries(shapes)) {
      const [small = 0, large = 0] = [250_000, 1_000_000].map((length) =>
        seconds(counter, () => {
          let text = '';
          while (text.length < length) text += next();
          return Buffer.from(text).toString();
        }),
      );
      printRow([name, shape, (1 / large).toFixed(1), (large / small).toFixed(1)]);
    }
  }
}

await printAccuracy();
await printVocabularyMisses();
printSpeed();
