import { join } from 'node:path';
import { readInputFile } from '../../src/files/disk';
import { atBestThreshold, cosines, type Described } from './baseline';
import { lintServers, serverFile } from './lintFiles';
import { describeScore, pairKey, type Score, scoreOf } from './scores';

interface Labels {
  readonly setups: readonly { id: string; servers: string[]; overlap: string[][]; unsure: string[][] }[];
  readonly tools?: Readonly<Record<string, { whenNot: string }>>;
}

const SCORED_RULES = ['overlap', 'missing-when-not'];

export function reportAccuracy(folder: string, listErrors: boolean): void {
  const labels = JSON.parse(readInputFile(join(folder, 'labels.json')).text) as Labels;
  const setups = labels.setups.map((setup) => ({
    ...setup,
    findings: lintServers(folder, setup.servers),
    items: setup.servers.flatMap((id) => itemsOf(folder, id)),
  }));
  const subjectsOf = (rule: string): (readonly string[])[] =>
    setups.flatMap(({ findings }) =>
      findings.filter((finding) => finding.rule === rule).map(({ subjects }) => subjects),
    );
  const print = (title: string, score: Score): void => {
    console.log(`  ${title.padEnd(18)}${describeScore(score)}`);
    if (listErrors)
      for (const line of [
        ...score.falseAlarms.map((key) => `false   ${key}`),
        ...score.misses.map((key) => `missed  ${key}`),
      ])
        console.log(`    ${line}`);
  };
  console.log(folder);

  const expected = new Set(setups.flatMap(({ overlap }) => overlap.map(pairKey)));
  const unsure = new Set(setups.flatMap((setup) => setup.unsure.map(pairKey)));
  print(
    'overlap',
    scoreOf(
      new Set(
        subjectsOf('overlap')
          .map(pairKey)
          .filter((key) => !unsure.has(key)),
      ),
      expected,
    ),
  );
  const baseline = atBestThreshold(
    setups.flatMap(({ items }) => cosines(items)).filter(([key]) => !unsure.has(key)),
    expected,
  );
  console.log(`  ${`TF-IDF at ${baseline.threshold.toFixed(3)}`.padEnd(18)}${describeScore(baseline)}`);

  for (const { findings } of setups.filter(({ id }) => id === 'quiet')) {
    const warnings = findings.filter(({ rule, severity }) => SCORED_RULES.includes(rule) && severity === 'warning');
    console.log(`  quiet setup       ${warnings.length} overlap or when-not warnings`);
  }

  const linted = new Set(setups.flatMap(({ items }) => items.map(({ subject }) => subject)));
  const labelled = (label: string): string[] =>
    Object.entries(labels.tools ?? {})
      .filter(([subject, { whenNot }]) => whenNot === label && linted.has(subject))
      .map(([subject]) => subject);
  const lacking = new Set(subjectsOf('missing-when-not').flat());
  const recognised = [...labelled('yes'), ...labelled('no')].filter((subject) => !lacking.has(subject));
  if (labels.tools) print('when-not guidance', scoreOf(new Set(recognised), new Set(labelled('yes'))));
  else console.log('  when-not guidance not labelled');
}

function itemsOf(folder: string, id: string): Described[] {
  const { tools } = JSON.parse(readInputFile(serverFile(folder, id)).text) as {
    tools: { name: string; description?: string }[];
  };
  return tools.map(({ name, description = '' }) => ({ subject: `${id}/${name}`, text: `${name} ${description}` }));
}
