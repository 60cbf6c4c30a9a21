import type { Analysis } from '../../analysis/analysis';
import type { AnalysisRequest } from '../../analysis/request';
import { baselineChange } from '../../features/changes/baseline';
import { changesSince, SHARED_ROWS, type Changes, type Shown } from '../../features/changes/changes';
import { InputError } from '../../base/errors';
import type { FileChange } from '../../files/write';
import type { Location } from '../../formats/text';
import { everyClient, offlineAnalysis, sharedAnalysis } from '../../features/trial';
import { changeSources, changesMarkdown } from '../../views/changes';
import { exported, pageDataOf } from '../../views/page/data';
import type { BudgetService } from './budgetService';

export interface RenderedPage {
  readonly html: string;
  /** By the index that the page sends. */
  readonly sources: readonly (Location | undefined)[];
}

/** Before and after, and the page. A revision runs git, so the editor passes one only in a trusted workspace. */
export class ChangeService {
  constructor(private readonly budget: BudgetService) {}

  /** The tokens that each changed item has gained or lost since HEAD. Empty without a commit. Runs git. */
  async growth(request: AnalysisRequest): Promise<Record<string, number>> {
    const analysis = await this.budget.session.analyse(request);
    const changes = await this.changes(analysis, 'HEAD').catch(asFailure);
    if ('failure' in changes) return {};
    return Object.fromEntries(changes.difference.items.flatMap(({ id, change }) => (change ? [[id, change]] : [])));
  }

  async markdown(base: string): Promise<string> {
    return changesMarkdown(await this.changes(this.budget.analysis, base, SHARED_ROWS));
  }

  async pin(): Promise<FileChange> {
    const { analysis } = this.budget;
    return baselineChange(analysis, await this.shared(analysis));
  }

  /** A comparison that fails says so in its section, and the rest of the page stands. Without a nonce it is an export. */
  async page(chosenBase: string | undefined, nonce?: string): Promise<RenderedPage> {
    const { session, analysis } = this.budget;
    const { renderPage } = await import('../../views/page/page');
    const base =
      chosenBase ?? (analysis.place.gitRoot !== undefined && !analysis.request.withoutGit ? 'HEAD' : undefined);
    const changes =
      base === undefined
        ? undefined
        : await this.changes(analysis, base, nonce ? undefined : SHARED_ROWS).catch(asFailure);
    const { reviewIfBegun } = await import('../../features/evals/review');
    const review = await reviewIfBegun(
      session,
      await offlineAnalysis(session, analysis),
      base === 'HEAD' ? undefined : base,
    );
    const data = {
      ...pageDataOf(analysis, await everyClient(session, analysis), changes),
      usage: this.budget.usage,
      review,
      changeSources: changes && 'difference' in changes ? changeSources(changes, analysis) : [],
      leadsWithChanges: chosenBase !== undefined,
    };
    const shown = nonce ? data : exported(data, analysis, await this.shared(analysis));
    return {
      html: renderPage(shown, { nonce }),
      sources: [...shown.items.map(({ source }) => source), ...data.changeSources],
    };
  }

  private async shared(analysis: Analysis): Promise<Analysis> {
    const { session } = this.budget;
    return sharedAnalysis(session, await offlineAnalysis(session, analysis));
  }

  /** Both sides are counted offline, so that no old or unsaved text is sent to the API. */
  private async changes(analysis: Analysis, base: string, shown?: Shown): Promise<Changes> {
    const { session } = this.budget;
    return changesSince(session, await offlineAnalysis(session, analysis), base, shown);
  }
}

function asFailure(error: unknown): { failure: string } {
  if (error instanceof InputError) return { failure: error.message };
  throw error;
}
