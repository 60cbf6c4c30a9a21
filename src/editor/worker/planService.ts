import type { Analysis } from '../../analysis/analysis';
import { requireWholeSetup } from '../../analysis/readable';
import { unique } from '../../base/collections';
import { InputError } from '../../base/errors';
import { escapeMarkdown, listOf, plural } from '../../base/wording';
import { readInputFile } from '../../files/disk';
import { relativeSlashed, stemOf } from '../../files/paths';
import { readIfPossible } from '../../files/tree';
import type { FileChange } from '../../files/write';
import { changesIfPossible } from '../../formats/edits';
import { catalogOfFile } from '../../mcp/cache';
import type { Catalog } from '../../mcp/definition';
import { PLAN_OPINIONS } from '../../features/plan/opinions/store';
import { planOf, type Plan } from '../../features/plan/plan';
import { reviewOf } from '../../features/plan/review';
import { stepsById } from '../../features/plan/selection';
import { trySteps } from '../../features/plan/steps';
import { offlineAnalysis } from '../../features/trial';
import { weigh } from '../../features/servers/weigh';
import type { Outcome, ShownPlan } from '../../views/plan/data';
import { diffOf } from '../../views/plan/diff';
import { reviewWarnings } from '../../views/plan/wording';
import { isOwnPartial } from '../../views/readout';
import { toolRows } from '../../views/toolCosts';
import { toolListNotes, weighingRows } from '../../views/weighing';
import type { Latest } from './protocol';

export class PlanService {
  /** A plan's edits belong to the files as they were when it was made, which `touched` holds. */
  private made?: {
    readonly plan: Plan;
    readonly analysis: Analysis;
    readonly touched: readonly FileChange[];
    readonly answers?: string;
  };

  async plan({ session, analysis: live, usage }: Latest): Promise<ShownPlan> {
    const analysis = await offlineAnalysis(session, live);
    const plan = await planOf(session, analysis, usage);
    const steps = [...plan.steps, ...plan.optional].map(({ edits, ...step }) => ({
      step,
      changes: named(analysis, changesIfPossible(analysis.place.tree, edits)),
    }));
    this.made = { plan, analysis, answers: answersOf(live), touched: steps.flatMap(({ changes }) => changes) };
    return {
      summary: analysis.summary,
      before: { total: plan.before, own: plan.ownBefore, isOwnPartial: isOwnPartial(analysis.items) },
      steps: steps.map(({ step, changes }) => ({ ...step, files: changes.map(diffOf) })),
      notes: plan.notes,
    };
  }

  /** Whether a model's answers were stored or removed since the plan was made, here or by the command line. */
  hasNewAnswers({ analysis }: Latest): boolean {
    return this.made?.analysis.request.folder === analysis.request.folder && this.made.answers !== answersOf(analysis);
  }

  /** Refuses once the plan no longer holds, and says why. */
  async outcome({ session, analysis: live }: Latest, ids: readonly string[]): Promise<Outcome> {
    if (!this.made) throw new InputError('The analysis was restarted after this plan was made.');
    const { plan, analysis, touched } = this.made;
    const now = await offlineAnalysis(session, live);
    requireWholeSetup(now);
    const changed = touched.filter(({ path, before }) => readIfPossible(now.place.tree, path)?.text !== before);
    const names = unique(named(analysis, changed).map(({ name }) => name));
    if (names.length > 0) throw new InputError(`${listOf(names)} changed after this plan was made.`);
    if (basisOf(now) !== basisOf(analysis))
      throw new InputError('What the agent sends changed after this plan was made.');
    const steps = await stepsById(session, now, plan, ids);
    const trial = await trySteps(session, now, steps);
    const warnings = reviewWarnings(await reviewOf(session, now, steps));
    const after = { total: trial.analysis.summary.total, own: trial.analysis.ownTokens() };
    return { after, warnings, changes: named(now, trial.changes) };
  }

  /** As Markdown. `source` is a measured catalog, or the path of a saved one. */
  async weigh({ session, analysis }: Latest, source: Catalog | string): Promise<string> {
    const weighing =
      typeof source === 'string'
        ? await weigh(session, analysis, stemOf(source), catalogOfFile(readInputFile(source)))
        : await weigh(session, analysis, 'server', source);
    const overlaps = weighing.overlaps.map(({ message }) => `- ${escapeMarkdown(message)}`);
    return [
      `# ${escapeMarkdown(weighing.name)}: ${plural(weighing.tools, 'tool')}\n`,
      ...markdownTable(weighingRows(weighing), '|---|--:|--:|---|'),
      `\n## It brings ${plural(overlaps.length, 'overlap')}\n`,
      ...overlaps,
      '\n## Its tools, heaviest first\n',
      `${toolListNotes(weighing).map(escapeMarkdown).join(' ')}\n`,
      ...markdownTable(toolRows(weighing.toolCosts, weighing.counted), '|---|--:|--:|--:|'),
    ].join('\n');
  }
}

/** Reading the file through the analysis also has it watched. */
function answersOf({ place, project }: Analysis): string | undefined {
  return readIfPossible(place.tree, PLAN_OPINIONS.pathIn(project))?.text;
}

function basisOf({ request, summary: { client, model, counter, total } }: Analysis): string {
  return JSON.stringify([request.folder, client, model, counter, total]);
}

/** Existing files come before new ones. */
function named({ place }: Analysis, changes: readonly FileChange[]): Outcome['changes'] {
  return changes
    .map((change) => ({ ...change, name: relativeSlashed(place.root, change.path) }))
    .sort((a, b) => Number(a.before === undefined) - Number(b.before === undefined));
}

function markdownTable(rows: readonly (readonly string[])[], rule: string): string[] {
  return rows.map((cells) => `| ${cells.map(escapeMarkdown).join(' | ')} |`).toSpliced(1, 0, rule);
}
