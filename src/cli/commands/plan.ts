import { existsSync } from 'node:fs';
import type { Analysis } from '../../analysis/analysis';
import { requireWholeSetup } from '../../analysis/readable';
import type { Session } from '../../analysis/session';
import { InputError } from '../../base/errors';
import { formatCount, listOf, oneLine, plural, shellWord, shortened } from '../../base/wording';
import { planOf, type Plan } from '../../features/plan/plan';
import { reviewOf, type Review } from '../../features/plan/review';
import { isMoveId, sectionSteps, stepsById } from '../../features/plan/selection';
import { trySteps, type Step } from '../../features/plan/steps';
import { offlineAnalysis } from '../../features/trial';
import { usageOf } from '../../features/usage/index';
import { Visibility } from '../../files/visibility';
import { writeChanges, type FileChange } from '../../files/write';
import { differenceOf, groupLabel, weightsOf } from '../../report/difference';
import { changeOf } from '../../views/audit/wording';
import { formatTokens } from '../../views/figures';
import { patchOf } from '../../views/patch';
import { wantsOpinion, type OpinionOptions } from '../opinionOptions';
import { printJson, printLines, printNote, printText, shownPath, table } from '../output';
import { Workspace } from '../workspace';

interface Options extends OpinionOptions {
  readonly apply?: readonly string[];
  readonly move?: string;
  readonly name?: string;
  readonly when?: string;
  readonly diff?: boolean;
  readonly logs: boolean;
}

const MOST_SHOWN = 12;
const LONGEST_SHOWN = 200;

type Selection = Pick<Plan, 'steps' | 'optional' | 'notes'>;

export async function run(given: string | undefined, options: Options): Promise<void> {
  // `--apply` takes every word after it, so a folder that comes last arrives as an id.
  const trailing = given === undefined ? options.apply?.slice(1).find(isPath) : undefined;
  const ids = options.apply?.filter((word) => word !== trailing) ?? ['all'];
  const { move, name, when } = options;
  if ((name ?? when) !== undefined && move === undefined && ids.filter(isMoveId).length !== 1)
    throw new InputError('--name and --when are for one section: give --move SECTION, or --apply move:FILE#heading');
  const workspace = new Workspace(given ?? trailing, options);
  const { session } = workspace;
  let analysis = await offlineAnalysis(session, await workspace.analyse());
  const writes = options.apply !== undefined && !options.diff;
  if (writes) requireWholeSetup(analysis);
  if (wantsOpinion(options)) {
    const { secondOpinion } = await import('../secondOpinion');
    const { sectionInquiry } = await import('../../features/plan/opinions/sectionInquiry');
    const inquiry = sectionInquiry(session, analysis, undefined, options.again);
    const notes = await secondOpinion(session.host, analysis, inquiry, options);
    for (const note of notes) printNote(note);
    analysis = await session.analyse(analysis.request);
  }
  const selection = await (move === undefined
    ? fromPlan(session, analysis, ids, options)
    : fromSection(session, analysis, move, ids, options));
  const { steps, notes } = selection;
  const { changes, analysis: after } = await trySteps(session, analysis, steps);
  const isChosen = move !== undefined || options.apply !== undefined;
  const review = await reviewOf(session, analysis, isChosen || options.diff ? steps : []);
  if (writes && move === undefined && ids.includes('all') && review.problems.length > 0)
    throw new InputError(
      `nothing was written, since the audit of these steps fails. ${review.problems.slice(0, MOST_SHOWN).join(' ')} ` +
        'To apply steps all the same, name them by their ids',
    );
  if (writes) writeChanges(changes);

  const { summary, place } = analysis;
  const diff = options.diff || (move !== undefined && !writes) ? patchOf(changes, place.root) : undefined;
  const optional = options.apply ? [] : selection.optional;
  if (options.json) {
    const listed = (some: readonly Step[]): object[] =>
      some.map(({ id, title, saves, safe, givesUp, warnings }) => ({ id, title, saves, safe, givesUp, warnings }));
    return printJson({
      version: 1,
      client: summary.client,
      counter: summary.counter,
      before: summary.total,
      after: after.summary.total,
      ownBefore: analysis.ownTokens(),
      ownAfter: after.ownTokens(),
      steps: listed(steps),
      optional: listed(optional),
      notes,
      leaving: review.leaving.map(({ text, isRule }) => ({ text, isRule })),
      problems: review.problems,
      written: writes ? changes.map(({ path }) => shownPath(path, place.cwd)) : undefined,
      diff,
    });
  }
  if (options.diff) {
    for (const problem of review.problems) printNote(problem);
    return printText(diff ?? '');
  }
  const apart = move === undefined ? 'These are for you to judge, so "all" leaves them out:' : 'Or instead:';
  const closing = [
    ...(optional.length > 0 ? ['', apart, ...optional.flatMap(stepLines)] : []),
    ...(move === undefined && optional.some(({ kind }) => kind === 'move')
      ? ['To see what stays and what goes, add --move ID. To have your own agent choose, run "context-rent slim".']
      : []),
    ...notes,
    ...(summary.complete
      ? []
      : ['Some items are not measured, so they have no steps. --measure starts the MCP servers.']),
  ];
  if (steps.length === 0) {
    const hasMore = selection.optional.length + notes.length > 0;
    const nothing = !ids.includes('all')
      ? `No safe step was found for ${summary.clientLabel}.`
      : hasMore
        ? `No step is certain for ${summary.clientLabel}${writes ? ', so nothing was written. Run "context-rent plan" for those that you can choose' : ''}.`
        : `Nothing to cut was found for ${summary.clientLabel}. To move a section of your choice, add --move HEADING.`;
    return printLines([nothing, ...closing]);
  }
  if (diff) printText(`${diff}\n`);
  printLines([
    ...steps.flatMap(stepLines),
    ...reviewLines(review),
    '',
    ...savingLines(analysis, after),
    ...(writes ? appliedLines(session, analysis, after, changes) : [howToApply(steps, options)]),
    ...closing,
  ]);
}

async function fromPlan(
  session: Session,
  analysis: Analysis,
  ids: readonly string[],
  { logs, name, when }: Options,
): Promise<Selection> {
  const plan = await planOf(session, analysis, logs ? await usageOf(session, analysis) : undefined, showProgress);
  return { ...plan, steps: await stepsById(session, analysis, plan, ids, { name, trigger: when }) };
}

async function fromSection(
  session: Session,
  analysis: Analysis,
  section: string,
  ids: readonly string[],
  { name, when }: Options,
): Promise<Selection> {
  const ways = await sectionSteps(session, analysis, section, { name, trigger: when });
  const chosen = ids.join() === 'all' ? ways[0] : ways.find(({ id }) => id === ids.join());
  if (!chosen)
    throw new InputError(`with --move, --apply takes one of ${listOf(['all', ...ways.map(({ id }) => id)])}`);
  return { steps: [chosen], optional: ways.filter((way) => way !== chosen), notes: [] };
}

/** Rules come first, since they matter most when they are missed. */
function reviewLines({ leaving, problems }: Review): string[] {
  const shown = leaving.toSorted((a, b) => Number(b.isRule) - Number(a.isRule)).slice(0, MOST_SHOWN);
  return [
    ...(leaving.length > 0 ? ['', `No longer sent on every turn: ${plural(leaving.length, 'passage')}.`] : []),
    ...shown.map(({ text, isRule }) => `  ${isRule ? 'Rule: ' : ''}${shortened(oneLine(text).trim(), LONGEST_SHOWN)}`),
    ...(leaving.length > shown.length ? [`  and ${formatCount(leaving.length - shown.length)} more`] : []),
    ...problems.map((problem) => `Problem: ${problem}`),
  ];
}

function savingLines(before: Analysis, after: Analysis): string[] {
  const { summary, setup } = before;
  const { groups } = differenceOf(
    weightsOf(before.items, setup.context.counter),
    weightsOf(after.items, setup.context.counter),
  );
  const own = { group: "The project's own", before: before.ownTokens(), after: after.ownTokens() };
  const total = { group: 'Total', before: summary.total, after: after.summary.total };
  const totals = [...groups.map((row) => ({ ...row, group: groupLabel(row.group) })), total, own];
  const ofOwn = own.after < own.before ? `, and ${changeOf(own)} of the project's own tokens` : '';
  return [
    ...table(
      [
        [`${summary.clientLabel}, ${summary.counter}`, 'Before', 'After'],
        ...totals.map((row) => [row.group, formatTokens(row.before, summary), formatTokens(row.after, summary)]),
      ],
      'lrr',
    ),
    '',
    `That is ${changeOf(total)} in total${ofOwn}.`,
  ];
}

function howToApply(steps: readonly Step[], { move }: Options): string {
  if (move !== undefined) return 'Nothing was written. To write it, add --apply all to this command.';
  const safe = steps.some((step) => step.safe) ? ', or --apply safe for those by which no agent loses anything' : '';
  return `To apply steps, add --apply ID... to this command (or --apply all${safe}). --diff shows the changes first.`;
}

function appliedLines(
  { host }: Session,
  { place, summary }: Analysis,
  after: Analysis,
  changes: readonly FileChange[],
): string[] {
  const saved = summary.total - after.summary.total;
  const created = changes.filter(({ before }) => before === undefined).length;
  const visibility = new Visibility(place.tree, host, place.root);
  const restore = changes.every(({ path, before }) => before === undefined || visibility.isTracked(path))
    ? 'run "git restore" on each changed file, which also drops its other uncommitted changes'
    : 'take the edits back by hand, since git does not track every changed file';
  const undo = [
    ...(created < changes.length ? [restore] : []),
    ...(created > 0 ? [`delete the ${created > 1 ? 'new files' : 'new file'}`] : []),
  ];
  return [
    ...changes.map(({ path, before }) => `Wrote ${shownPath(path, place.cwd)}${before === undefined ? ' (new)' : ''}`),
    `${saved < 0 ? 'Added' : 'Saved'} ${plural(Math.abs(saved), 'token')} on every turn.`,
    `To undo it, ${undo.join(', then ')}.`,
    `To keep the cost down, set a ceiling: context-rent ceiling --client ${shellWord(summary.client)} --reason "After slimming"`,
  ];
}

function showProgress(priced: number, steps: number): void {
  if (process.stderr.isTTY)
    process.stderr.write(`\r\x1b[K${priced < steps ? `Pricing step ${priced} of ${steps}` : ''}`);
}

function isPath(word: string): boolean {
  return /^([./\\]|[a-z]:[\\/])/i.test(word) || (word !== 'all' && word !== 'safe' && existsSync(word));
}

function stepLines({ id, title, saves, safe, givesUp, warnings }: Step): string[] {
  const indent = ' '.repeat(10);
  return [
    `${formatCount(saves).padStart(8)}  ${title}  [${id}]`,
    `${indent}${safe ? 'Safe. ' : ''}${givesUp}`,
    ...warnings.map((warning) => `${indent}Warning: ${warning}`),
  ];
}
