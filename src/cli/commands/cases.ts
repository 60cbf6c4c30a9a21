import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Analysis } from '../../analysis/analysis';
import { InputError } from '../../base/errors';
import { plural } from '../../base/wording';
import { defaultCasesPath } from '../../features/evals/casesFile';
import { readCases } from '../../features/evals/selection/cases';
import { coverageOf } from '../../features/evals/selection/expectation';
import { section } from '../../features/evals/selection/lines';
import { scaffoldCases } from '../../features/evals/selection/scaffold';
import { writeChanges } from '../../files/write';
import { printJson, printLines, printNote, shownPath } from '../output';
import { Workspace, type CommonOptions } from '../workspace';

interface Options extends CommonOptions {
  readonly out?: string;
  readonly check?: string;
}

export async function run(dir: string | undefined, options: Options): Promise<void> {
  const workspace = new Workspace(dir, options);
  const analysis = await (options.check === undefined ? workspace.analyseToWrite() : workspace.analyse());
  if (!analysis.summary.complete)
    printNote('some items are not measured, so their tools are missing here; --measure starts the MCP servers');
  if (options.check !== undefined) return check(analysis, resolve(options.check), options);
  const path = resolve(options.out ?? defaultCasesPath(analysis));
  if (existsSync(path)) throw new InputError(`${path}: it exists already; choose another file with --out`);
  if (/\.jsonc?$/i.test(path)) throw new InputError(`${path}: the scaffold is YAML; give it a name that ends in .yaml`);
  writeChanges([{ path, before: undefined, after: scaffoldCases(analysis) }]);
  if (options.json) printJson({ version: 1, path }, analysis.place.cwd);
  else printLines([`Wrote ${shownPath(path, analysis.place.cwd)}`]);
}

function check(analysis: Analysis, path: string, { json }: Options): void {
  const cases = readCases(path);
  const { lost, uncovered } = coverageOf(analysis, cases);
  const { cwd } = analysis.place;
  if (json) {
    const listed = lost.map(({ query, expected, source }) => ({ query, expected, source }));
    return printJson({ version: 1, cases: cases.length, lost: listed, uncovered }, cwd);
  }
  printLines([
    `${plural(cases.length, 'case')}, ${lost.length} with no expected tool in the catalog.`,
    ...section(
      'Lost coverage',
      lost.map(({ source, expected }) => `${shownPath(path, cwd)}:${source.line}: ${JSON.stringify(expected)}`),
    ),
    ...section('Expected by no case', uncovered),
  ]);
}
