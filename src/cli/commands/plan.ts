import { existsSync } from 'node:fs';
import { usageOf } from '../../features/usage/index';
import { formatCount, formatShare } from '../../base/wording';
import { differenceOf, groupLabel, weightsOf } from '../../report/difference';
import { writeChanges } from '../../files/write';
import { planOf, stepsById, trySteps, type Step } from '../../features/plan/plan';
import { offlineAnalysis } from '../../features/trial';
import { formatTokens } from '../../views/figures';
import { printJson, printLines, shownPath, table } from '../output';
import { Workspace, type CommonOptions } from '../workspace';

interface Options extends CommonOptions {
  readonly apply?: readonly string[];
  readonly logs: boolean;
}

export async function run(given: string | undefined, options: Options): Promise<void> {
  // `--apply` takes every word after it, so a folder that comes last arrives as an id.
  const trailing = given === undefined ? options.apply?.slice(1).find(isPath) : undefined;
  const workspace = new Workspace(given ?? trailing, options);
  const { session } = workspace;
  const analysis = await offlineAnalysis(session, await workspace.analyse());
  const plan = await planOf(
    session,
    analysis,
    options.logs ? await usageOf(session, analysis) : undefined,
    showProgress,
  );
  const steps = await stepsById(session, analysis, plan, options.apply?.filter((word) => word !== trailing) ?? ['all']);
  const { changes, analysis: after } = await trySteps(session, analysis, steps);
  if (options.apply) writeChanges(changes);

  const { summary, place, setup } = analysis;
  const written = options.apply && changes.map(({ path }) => shownPath(path, place.cwd));
  const optional = options.apply ? [] : plan.optional;
  if (options.json) {
    const listed = (some: readonly Step[]): object[] =>
      some.map(({ id, title, saves, givesUp, warnings }) => ({ id, title, saves, givesUp, warnings }));
    return printJson({
      version: 1,
      client: summary.client,
      counter: summary.counter,
      before: plan.before,
      after: after.summary.total,
      steps: listed(steps),
      optional: listed(optional),
      notes: plan.notes,
      written,
    });
  }
  const closing = [
    ...(optional.length > 0
      ? ['', 'These are for you to judge, so "all" leaves them out:', ...optional.flatMap(stepLines)]
      : []),
    ...plan.notes,
    ...(summary.complete
      ? []
      : ['Some items are not measured, so they have no steps. --measure starts the MCP servers.']),
  ];
  if (steps.length === 0) return printLines([`Nothing to cut was found for ${summary.clientLabel}.`, ...closing]);
  const { groups } = differenceOf(
    weightsOf(analysis.items, setup.context.counter),
    weightsOf(after.items, setup.context.counter),
  );
  const totals = [
    ...groups.map((row) => ({ ...row, group: groupLabel(row.group) })),
    { group: 'Total', before: plan.before, after: after.summary.total },
  ];
  printLines([
    ...steps.flatMap((step) => stepLines(step)),
    '',
    ...table(
      [
        [`${summary.clientLabel}, ${summary.counter}`, 'Before', 'After'],
        ...totals.map((row) => [row.group, formatTokens(row.before, summary), formatTokens(row.after, summary)]),
      ],
      'lrr',
    ),
    '',
    `That is ${formatShare(1 - after.summary.total / plan.before)} less.`,
    ...(written
      ? written.map((path) => `Wrote ${path}`)
      : ['Apply steps with: context-rent plan --apply ID... (or --apply all)']),
    ...closing,
  ]);
}

function showProgress(priced: number, steps: number): void {
  if (process.stderr.isTTY)
    process.stderr.write(`\r\x1b[K${priced < steps ? `Pricing step ${priced} of ${steps}` : ''}`);
}

function isPath(word: string): boolean {
  return /^([./\\]|[a-z]:[\\/])/i.test(word) || (word !== 'all' && existsSync(word));
}

function stepLines({ id, title, saves, givesUp, warnings }: Step): string[] {
  const indent = ' '.repeat(10);
  return [
    `${formatCount(saves).padStart(8)}  ${title}  [${id}]`,
    `${indent}${givesUp}`,
    ...warnings.map((warning) => `${indent}Warning: ${warning}`),
  ];
}
