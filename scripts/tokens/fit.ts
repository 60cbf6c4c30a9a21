// Fits the estimate to the passages that label.ts wrote. See docs/contributing/methods.md.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readLines, SAMPLES_FILE, type Sample } from './data';
import { fitCoefficients } from './training';

const [corpus] = process.argv.slice(2);
if (!corpus) {
  console.error('Usage: tsx scripts/tokens/fit.ts CORPUS_FOLDER');
  process.exit(2);
}

const samples = readLines<Sample>(join(corpus, SAMPLES_FILE));
const lines = (['claude-new', 'claude-old', 'gemini'] as const).map(
  (tokenizer) => `"${tokenizer}": ${JSON.stringify(fitCoefficients(samples, tokenizer))}`,
);
const target = new URL('../../src/tokens/coefficients.json', import.meta.url);
writeFileSync(target, `{\n  "version": 1,\n  ${lines.join(',\n  ')}\n}\n`);
console.log(`Fitted on ${samples.length} passages.`);
