import * as v from 'valibot';
import type { Analysis } from '../../analysis/analysis';
import { groupBy } from '../../base/collections';
import { InputError } from '../../base/errors';
import { lazy } from '../../base/memo';
import { plural, shortened } from '../../base/wording';
import type { Finding } from '../../report/finding';
import { stateKeyOf } from '../changes/stateKey';
import { StoredFile } from '../models/storedFile';

const resultSchema = v.object({
  query: v.string(),
  /** Empty when no tool is the right answer. */
  expected: v.array(v.string()),
  chosen: v.nullable(v.string()),
  /** `null` when the request failed. */
  correct: v.nullable(v.boolean()),
  error: v.optional(v.string()),
  /** No expected tool is in the catalog. */
  lost: v.optional(v.boolean()),
  /** The subjects of the expected and the chosen one, when both belong to the workspace. */
  confusion: v.optional(v.tuple([v.string(), v.string()])),
});

const runSchema = v.object({
  version: v.literal(1),
  date: v.string(),
  state: v.string(),
  client: v.string(),
  model: v.string(),
  local: v.boolean(),
  caveats: v.array(v.string()),
  cases: v.array(resultSchema),
});

export type CaseResult = Readonly<v.InferOutput<typeof resultSchema>>;
export type EvalRun = Readonly<v.InferOutput<typeof runSchema>>;

/** Of every client, newest first. A run holds its queries, so runs of cases that git does not share are personal. */
export const RUNS = new StoredFile({
  name: '.context-rent/evals.json',
  cache: 'runs',
  schema: v.object({ version: v.literal(1), runs: v.array(runSchema) }),
  empty: { version: 1, runs: [] },
  textOf: (content): string => `${JSON.stringify(content, null, 2)}\n`,
});

/** The pairs that a model confused in the newest run of this state, except those in `known`. */
export function confusionFindings(analysis: Analysis, known: readonly Finding[]): Finding[] {
  const { place, project } = analysis;
  const stored = RUNS.tryRead(place.tree, project);
  if (stored instanceof InputError) return RUNS.faults(place.tree, project, 'eval runs');
  const current = lazy(() => stateKeyOf(analysis));
  const run = [...RUNS.personal(place.host, project, place.tree).runs, ...(stored?.runs ?? [])].find(
    ({ client, state }) => client === analysis.client.id && state === current(),
  );
  return run ? confusionsOf(analysis, run, known) : [];
}

function confusionsOf(analysis: Analysis, run: EvalRun, known: readonly Finding[]): Finding[] {
  const pairKey = (subjects: readonly string[]): string => JSON.stringify(subjects.toSorted());
  const reported = new Set(known.filter(({ rule }) => rule === 'overlap').map(({ subjects }) => pairKey(subjects)));
  const choices = new Map(analysis.lintInput().choices.map((choice) => [choice.subject, choice]));
  const mistakes = run.cases.flatMap(({ query, confusion }) => (confusion ? { query, confusion } : []));
  const model = run.local ? `A model on this machine (${run.model})` : run.model;
  return [...groupBy(mistakes, ({ confusion }) => pairKey(confusion))].flatMap(([key, cases]): Finding | [] => {
    const [{ query, confusion }] = cases;
    const [expected, chosen] = confusion.map((subject) => choices.get(subject));
    if (!expected || !chosen || reported.has(key)) return [];
    return {
      rule: 'overlap',
      severity: 'warning',
      message: `${model} confused ${expected.subject} with ${chosen.subject} in ${plural(cases.length, 'eval case')}, such as "${shortened(query, 80)}".`,
      subjects: confusion,
      source: expected.source,
      related: chosen.source && [{ message: `Its rival, ${chosen.subject}`, source: chosen.source }],
    };
  });
}
