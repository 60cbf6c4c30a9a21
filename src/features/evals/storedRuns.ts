import { dirname, join } from 'node:path';
import * as v from 'valibot';
import { groupBy } from '../../base/collections';
import { InputError } from '../../base/errors';
import { fingerprint } from '../../base/hash';
import { plural, shortened } from '../../base/wording';
import { cacheFolder, caseless } from '../../files/host';
import { isInside } from '../../files/paths';
import type { FileTree } from '../../files/tree';
import { startOfFile } from '../../formats/text';
import { readStored } from '../../formats/validate';
import type { Finding } from '../../report/finding';
import type { Analysis } from '../../analysis/analysis';
import { stateKeyOf } from '../changes/stateKey';

const RUNS_FILE = '.context-rent/evals.json';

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

const fileSchema = v.object({ version: v.literal(1), runs: v.array(runSchema) });

export type CaseResult = Readonly<v.InferOutput<typeof resultSchema>>;
export type EvalRun = Readonly<v.InferOutput<typeof runSchema>>;

export function runsPath({ project }: Analysis): string {
  return join(dirname(project.path), RUNS_FILE);
}

/** A file of cases that lies elsewhere is one that the user named for this project. */
export function arePersonalCases({ place, sharing }: Analysis, path: string): boolean {
  return isInside(place.root, path) && !sharing.isShared(path);
}

/** For runs of cases that git does not share, since a run holds its queries. */
export function personalRunsPath(analysis: Analysis): string {
  const { host } = analysis.place;
  return join(cacheFolder(host), 'runs', `${fingerprint(caseless(host, runsPath(analysis)))}.json`);
}

/** Of every client, newest first. */
export function storedRuns(tree: FileTree, path: string): EvalRun[] {
  return readStored(tree, path, fileSchema)?.runs ?? [];
}

/** A corrupt cache reads as empty. */
export function personalRuns(analysis: Analysis, tree: FileTree): EvalRun[] {
  try {
    return storedRuns(tree, personalRunsPath(analysis));
  } catch (error) {
    if (error instanceof InputError) return [];
    throw error;
  }
}

/** The pairs that a model confused in the newest run of this state, except those in `known`. */
export function confusionFindings(analysis: Analysis, known: readonly Finding[]): Finding[] {
  const path = runsPath(analysis);
  try {
    const runs = [...personalRuns(analysis, analysis.place.tree), ...storedRuns(analysis.place.tree, path)].filter(
      ({ client }) => client === analysis.client.id,
    );
    const current = runs.length > 0 ? stateKeyOf(analysis) : undefined;
    const run = runs.find(({ state }) => state === current);
    return run ? confusionsOf(analysis, run, known) : [];
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const message = `The stored eval runs cannot be read: ${error.message.replace(path, RUNS_FILE)}.`;
    return [{ rule: 'broken-file', severity: 'error', message, subjects: [RUNS_FILE], source: startOfFile(path) }];
  }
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
