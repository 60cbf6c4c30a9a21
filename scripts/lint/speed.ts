import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Random, seededRandom } from '../../src/base/random';
import { lintFiles } from './lintFiles';

const TOOLS_PER_SERVER = 50;
const VERBS = 'get list search create update delete send export validate move find fetch'.split(' ');
const NOUNS =
  'file order ticket message user invoice page branch event task table report image label payment device'.split(' ');
const SYLLABLES = 'ba ce di fo gu ka le mi no pu ra se ti vo zu'.split(' ');

/** The smaller run comes first, so it also pays for a cold process. */
export async function reportSpeed(): Promise<void> {
  const [small, large] = [await timeOf(1000), await timeOf(10_000)];
  console.log(`Ten times the tools take ${(large / small).toFixed(1)} times as long.`);
}

async function timeOf(count: number): Promise<number> {
  const folder = mkdtempSync(join(tmpdir(), 'lint-speed-'));
  try {
    const random = seededRandom(count);
    const files = Array.from({ length: count / TOOLS_PER_SERVER }, (_, index) => join(folder, `server${index}.json`));
    for (const file of files)
      writeFileSync(file, JSON.stringify({ tools: Array.from({ length: TOOLS_PER_SERVER }, () => toolOf(random)) }));
    const [start, cpuAtStart] = [performance.now(), process.cpuUsage()];
    const findings = await lintFiles(folder, files);
    const [elapsed, { user, system }] = [performance.now() - start, process.cpuUsage(cpuAtStart)];
    console.log(
      `${count} tools read and linted in ${elapsed.toFixed(0)} ms (${((user + system) / 1000).toFixed(0)} ms of CPU), ${findings.length} findings`,
    );
    return elapsed;
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function toolOf(random: Random): object {
  const word = (): string => Array.from({ length: 2 + random.below(2) }, () => random.pick(SYLLABLES)).join('');
  const [verb, kind, noun] = [random.pick(VERBS), word(), random.pick(NOUNS)];
  const details = Array.from(
    { length: random.below(5) },
    () => ` Returns the ${word()} and ${word()} of each ${random.pick(NOUNS)}.`,
  );
  const properties = Array.from(
    { length: 1 + random.below(5) },
    () => [`${random.pick(NOUNS)}_id`, { type: 'string', description: `The ${word()} to use.` }] as const,
  );
  return {
    name: `${verb}_${kind}_${noun}`,
    description: `${verb} a ${kind} ${noun} by its ${word()}.${details.join('')}`,
    inputSchema: { type: 'object', properties: Object.fromEntries(properties) },
  };
}
