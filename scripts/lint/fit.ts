// Usage: tsx scripts/lint/fit.ts [--write] FOLDER...
// Fits the overlap weights on the setups that are not held out, and prints what each feature adds.
import { writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { groupBy, sum, uniqueBy } from '../../src/base/collections';
import { saysHowToChoose } from '../../src/lint/language/guidance';
import { candidatesOf, type Features, type Kind } from '../../src/lint/rivals/features';
import { chanceOf, type Weights } from '../../src/lint/rivals/score';
import { setupsIn, type LabelledSetup } from './dataset';
import { fitLogistic } from './logistic';
import { describeScore, pairKey, scoreOf } from './scores';

type Names = readonly (keyof Features)[];

interface Family {
  readonly names: Names;
  /** The cross-validated precision at which each threshold is set. */
  readonly precision: { readonly sure: number; readonly likely: number };
}

const WEIGHTS_FILE = new URL('../../src/lint/rivals/weights.json', import.meta.url);
const FOLDS = 6;
const PENALTY = 0.5;
const FAMILIES: Readonly<Record<'tools' | 'skills', Family>> = {
  tools: {
    names: [
      'text',
      'nearest',
      'leads',
      'restated',
      'parameters',
      'variant',
      'siblings',
      'narrowed',
      'kinJob',
      'unknownAction',
      'otherAction',
      'ownObjects',
      'searches',
      'sameCommons',
    ],
    precision: { sure: 0.9, likely: 0.52 },
  },
  skills: { names: ['text', 'nearest', 'sameJob', 'siblings', 'sameKind'], precision: { sure: 0.8, likely: 0.42 } },
};

interface Row {
  readonly key: string;
  readonly kind: Kind;
  readonly fold: number;
  readonly isTrue: boolean;
  readonly features: Features;
}

type Scored = Row & { readonly chance: number };

/** A setup stays in one fold, and so do its servers. */
function rowsOf({ choices, overlap, unsure }: LabelledSetup, place: number): Row[] {
  return candidatesOf(choices).flatMap(({ a, b, kind, features }) => {
    const key = pairKey([a.choice.subject, b.choice.subject]);
    return unsure.has(key) || saysHowToChoose(a.choice, b.choice)
      ? []
      : { key, kind, fold: place % FOLDS, isTrue: overlap.has(key), features };
  });
}

function fit(rows: readonly Row[], names: Names): Map<Kind, Weights> {
  const fitted = [...groupBy(rows, ({ kind }) => kind)].map(([kind, own]): [Kind, Weights] => {
    const examples = own.map(({ features, isTrue }) => ({
      values: [1, ...names.map((name) => features[name])],
      isTrue,
    }));
    const weights = fitLogistic(examples, PENALTY);
    return [kind, Object.fromEntries(['bias', ...names].map((name, at) => [name, Number(weights[at]?.toFixed(2))]))];
  });
  return new Map(fitted);
}

/** Each pair as scored by weights that never saw its setup, likeliest first. */
function crossValidated(rows: readonly Row[], names: Names): Scored[] {
  return [...groupBy(rows, ({ fold }) => fold)]
    .flatMap(([held, own]) => {
      const weights = fit(
        rows.filter(({ fold }) => fold !== held),
        names,
      );
      return own.map((row) => ({ ...row, chance: chanceOf(row.features, weights.get(row.kind) ?? {}) }));
    })
    .sort((a, b) => b.chance - a.chance);
}

function precisionsOf(scored: readonly Scored[]): number[] {
  let hits = 0;
  return scored.map(({ isTrue }, place) => (hits += Number(isTrue)) / (place + 1));
}

/** The log loss, in nats. */
function lossOf(scored: readonly Scored[]): number {
  return -sum(scored.map(({ isTrue, chance }) => Math.log(isTrue ? chance : 1 - chance)));
}

const { values, positionals } = parseArgs({ allowPositionals: true, options: { write: { type: 'boolean' } } });
const all = positionals.flatMap((folder) => setupsIn(folder, false));
const model: Record<string, object> = {};
for (const [family, setups] of groupBy(all, ({ choices }) => (choices[0]?.kind === 'tool' ? 'tools' : 'skills'))) {
  const { names, precision } = FAMILIES[family];
  const rows = uniqueBy(setups.flatMap(rowsOf), ({ key }) => key);
  const expected = new Set(setups.flatMap(({ overlap }) => [...overlap]));
  const scored = crossValidated(rows, names);
  console.log(
    `${family}: ${rows.filter(({ isTrue }) => isTrue).length} of ${expected.size} overlaps are among ${rows.length} candidates`,
  );
  const thresholds = Object.entries(precision).map(([level, wanted]): [string, number] => {
    const flagged = scored.slice(0, precisionsOf(scored).findLastIndex((reached) => reached >= wanted) + 1);
    const threshold = Number((flagged.at(-1)?.chance ?? 1).toFixed(2));
    console.log(
      `  ${level} from ${threshold}: ${describeScore(scoreOf(new Set(flagged.map(({ key }) => key)), expected))}`,
    );
    return [level, threshold];
  });
  for (const [kind, weights] of fit(rows, names)) model[kind] = { ...Object.fromEntries(thresholds), weights };
  for (const name of names) {
    const without = crossValidated(
      rows,
      names.filter((other) => other !== name),
    );
    console.log(`  ${name} lowers the loss by ${(lossOf(without) - lossOf(scored)).toFixed(1)}`);
  }
}
if (values.write) writeFileSync(WEIGHTS_FILE, `${JSON.stringify(model, null, 2)}\n`);
