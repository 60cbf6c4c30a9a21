import type { Analysis } from '../../analysis/analysis';
import { escapeMarkdown, plural } from '../../base/wording';
import { readInputFile } from '../../files/disk';
import { stemOf } from '../../files/paths';
import type { FileChange } from '../../files/write';
import { catalogOfFile } from '../../mcp/cache';
import type { Catalog } from '../../mcp/definition';
import { headingLevers } from '../../features/plan/moves';
import { planOf, stepsById, trySteps, type Plan, type Step } from '../../features/plan/plan';
import { priceFixes, type PricedFix } from '../../features/plan/prices';
import { offlineAnalysis } from '../../features/trial';
import { weigh } from '../../features/servers/weigh';
import { changeWithout } from '../../features/plan/whatIf';
import { toolRows } from '../../views/toolCosts';
import { toolListNotes, weighingRows } from '../../views/weighing';
import type { BudgetService } from './budgetService';
import type { ServerService } from './serverService';

/** Its steps include the optional ones, since the user ticks each. */
export type ShownPlan = Omit<Plan, 'steps' | 'optional'> & { readonly steps: readonly Omit<Step, 'edits'>[] };

export class PlanService {
  /** A plan's edits belong to the files as they were when it was made. */
  private latest?: { readonly plan: Plan; readonly analysis: Analysis };

  constructor(
    private readonly budget: BudgetService,
    private readonly servers: ServerService,
  ) {}

  async plan(): Promise<ShownPlan> {
    const { session, analysis } = this.budget;
    const plan = await planOf(session, analysis, this.budget.usage);
    this.latest = { plan, analysis };
    const { steps, optional, ...rest } = plan;
    return { ...rest, steps: [...steps, ...optional].map(({ edits: _, ...step }) => step) };
  }

  async preview(ids: readonly string[]): Promise<{ total: number; changes: readonly FileChange[] }> {
    if (!this.latest) await this.plan();
    const { plan, analysis } = this.latest as NonNullable<typeof this.latest>;
    const { session } = this.budget;
    const trial = await trySteps(session, analysis, await stepsById(session, analysis, plan, ids));
    return { total: trial.analysis.summary.total, changes: trial.changes };
  }

  async headingMoves(path: string, line: number): Promise<PricedFix[]> {
    const { session, analysis } = this.budget;
    const base = await offlineAnalysis(session, analysis);
    return priceFixes(session, base, await headingLevers(session, base, base.place.tree.realPath(path), line));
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

function markdownTable(rows: readonly (readonly string[])[], rule: string): string[] {
  return rows.map((cells) => `| ${cells.map(escapeMarkdown).join(' | ')} |`).toSpliced(1, 0, rule);
}
