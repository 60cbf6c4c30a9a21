import type { Finding } from '../../src/report/finding';
import { setupsIn } from './dataset';
import { lintFiles } from './lintFiles';
import { describeScore, pairKey, type Score, scoreOf } from './scores';

interface Options {
  readonly errors?: boolean;
  readonly 'held-out'?: boolean;
}

/** Verdicts that are stored in the folder count, so this scores a second opinion too. */
export async function reportAccuracy(folder: string, options: Options): Promise<void> {
  const setups = setupsIn(folder, options['held-out'] ?? false);
  const findings = (await Promise.all(setups.map(({ files }) => lintFiles(folder, files)))).flat();
  const print = (title: string, score: Score): void => {
    console.log(`  ${title.padEnd(18)}${describeScore(score)}`);
    if (!options.errors) return;
    for (const key of score.falseAlarms) console.log(`    false   ${key}`);
    for (const key of score.misses) console.log(`    missed  ${key}`);
  };
  console.log(folder);

  const expected = new Set(setups.flatMap(({ overlap }) => [...overlap]));
  const unsure = new Set(setups.flatMap((setup) => [...setup.unsure]));
  const scored = (pairs: readonly Finding[]): Score =>
    scoreOf(new Set(pairs.map(({ subjects }) => pairKey(subjects)).filter((key) => !unsure.has(key))), expected);
  const overlaps = findings.filter(({ rule }) => rule === 'overlap');
  print('overlap warnings', scored(overlaps.filter(({ severity }) => severity === 'warning')));
  print('overlap findings', scored(overlaps));

  const labelled = (label: string): string[] =>
    setups.flatMap((setup) => setup.choices.map(({ subject }) => subject).filter((it) => setup.whenNot(it) === label));
  const lacking = new Set(
    findings.filter(({ rule }) => rule === 'missing-when-not').map(({ subjects }) => subjects[0]),
  );
  const recognised = [...labelled('yes'), ...labelled('no')].filter((subject) => !lacking.has(subject));
  print('when-not guidance', scoreOf(new Set(recognised), new Set(labelled('yes'))));
}
