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
import { changeWithout } from '../../features/plan/whatIf';
import type { Outcome, ShownPlan, Totals } from '../../views/plan/data';
import { diffOf } from '../../views/plan/diff';
import { reviewWarnings } from '../../views/plan/wording';
import { isOwnPartial } from '../../views/readout';
import { toolRows } from '../../views/toolCosts';
import { toolListNotes, weighingRows } from '../../views/weighing';
import type { BudgetService } from './budgetService';
import type { ServerService } from './serverService';

export class PlanService {
  /** A plan's edits belong to the files as they were when it was made, which `touched` holds. */
  private latest?: {
    readonly plan: Plan;
    readonly analysis: Analysis;
    readonly touched: readonly FileChange[];
    readonly answers?: string;
  };

  constructor(
    private readonly budget: BudgetService,
    private readonly servers: ServerService,
  ) {}

  async plan(): Promise<ShownPlan> {
    const { session, usage } = this.budget;
    const analysis = await offlineAnalysis(session, this.budget.analysis);
    const plan = await planOf(session, analysis, usage);
    const steps = [...plan.steps, ...plan.optional].map(({ edits, ...step }) => ({
      step,
      changes: named(analysis, changesIfPossible(analysis.place.tree, edits)),
    }));
    this.latest = {
      plan,
      analysis,
      answers: answersOf(this.budget.analysis),
      touched: steps.flatMap(({ changes }) => changes),
    };
    return {
      summary: analysis.summary,
      before: { total: plan.before, own: plan.ownBefore, isOwnPartial: isOwnPartial(analysis.items) },
      steps: steps.map(({ step, changes }) => ({ ...step, files: changes.map(diffOf) })),
      notes: plan.notes,
    };
  }

  /** Whether a model's answers were stored or removed since the plan was made, here or by the command line. */
  hasNewAnswers(): boolean {
    const { analysis } = this.budget;
    return (
      this.latest?.analysis.request.folder === analysis.request.folder && this.latest.answers !== answersOf(analysis)
    );
  }

  /** Refuses once the plan no longer holds, and says why. */
  async outcome(ids: readonly string[]): Promise<Outcome> {
    if (!this.latest) throw new InputError('The analysis was restarted after this plan was made.');
    const { plan, analysis, touched } = this.latest;
    const { session } = this.budget;
    const now = await offlineAnalysis(session, this.budget.analysis);
    requireWholeSetup(now);
    const changed = touched.filter(({ path, before }) => readIfPossible(now.place.tree, path)?.text !== before);
    const names = unique(named(analysis, changed).map(({ name }) => name));
    if (names.length > 0) throw new InputError(`${listOf(names)} changed after this plan was made.`);
    if (basisOf(now) !== basisOf(analysis))
      throw new InputError('What the agent sends changed after this plan was made.');
    const steps = await stepsById(session, now, plan, ids);
    const trial = await trySteps(session, now, steps);
    const warnings = reviewWarnings(await reviewOf(session, now, steps));
    return { after: totalsOf(trial.analysis), warnings, changes: named(now, trial.changes) };
  }

  changeWithout(itemIds: readonly string[]): Promise<number> {
    return changeWithout(this.budget.session, this.budget.analysis, itemIds);
  }

  weighFile(path: string): Promise<string> {
    return this.weighing(stemOf(path), catalogOfFile(readInputFile(path)));
  }

  async weighServer(run: string, words: readonly string[], timeoutMs: number): Promise<string> {
    return this.weighing('server', await this.servers.measureCandidate(run, words, timeoutMs));
  }

  /** As Markdown. */
  private async weighing(name: string, catalog: Catalog): Promise<string> {
    const weighing = await weigh(this.budget.session, this.budget.analysis, name, catalog);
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

function totalsOf(analysis: Analysis): Totals {
  return { total: analysis.summary.total, own: analysis.ownTokens() };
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
