import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { interruptedEval, type OwnCase } from '../../test/support/interruptedEval';

const [folder] = process.argv.slice(2);
if (folder === undefined) {
  console.error('Usage: npx tsx scripts/evals/selection.ts DATA_FOLDER (the folder with cases.json)');
  process.exit(2);
}

const cases = JSON.parse(readFileSync(join(folder, 'cases.json'), 'utf8')) as OwnCase[];
const { scored, answered, beforeInterruption, refused } = await interruptedEval(cases);
console.log(`${cases.length} cases, ${scored} scored, ${answered} answered by the stand-in: each exactly once.`);
console.log(`${beforeInterruption} were answered before the interruption. ${refused} requests met a 429.`);
