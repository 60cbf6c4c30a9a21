import { baselineChange } from '../../features/changes/baseline';
import { changesSince, SHARED_ROWS, type Changes, type Shown } from '../../features/changes/changes';
import { reviewIfBegun } from '../../features/evals/review';
import { InputError } from '../../base/errors';
import type { FileChange } from '../../files/write';
import type { Location } from '../../formats/text';
import { everyClient, offlineAnalysis, sharedAnalysis } from '../../features/trial';
import { changeSources, changesMarkdown } from '../../views/changes';
import { exported, pageDataOf } from '../../views/page/data';
import { renderPage } from '../../views/page/page';
import type { Latest } from './protocol';

export interface RenderedPage {
  readonly html: string;
  /** By the index that the page sends. */
  readonly sources: readonly (Location | undefined)[];
}

// A revision runs git, so the editor passes one only in a trusted workspace.
// Both sides are counted offline, so that no old or unsaved text is sent to the API.

/** The tokens that each changed item has gained or lost since HEAD. Empty without a commit. */
export async function growth(latest: Latest): Promise<Record<string, number>> {
  const changes = await changesOf(latest, 'HEAD').catch(asFailure);
  if ('failure' in changes) return {};
  return Object.fromEntries(changes.difference.items.flatMap(({ id, change }) => (change ? [[id, change]] : [])));
}

export async function markdown(latest: Latest, base: string): Promise<string> {
  return changesMarkdown(await changesOf(latest, base, SHARED_ROWS));
}

export async function pin({ session, analysis }: Latest): Promise<FileChange> {
  return baselineChange(analysis, await sharedAnalysis(session, await offlineAnalysis(session, analysis)));
}

/** A comparison that fails says so in its section, and the rest of the page stands. Without a nonce it is an export. */
export async function page(latest: Latest, chosenBase: string | undefined, nonce?: string): Promise<RenderedPage> {
  const { session, analysis, usage } = latest;
  const offline = await offlineAnalysis(session, analysis);
  const base =
    chosenBase ?? (analysis.place.gitRoot !== undefined && !analysis.request.withoutGit ? 'HEAD' : undefined);
  const changes = base ? await changesOf(latest, base, nonce ? undefined : SHARED_ROWS).catch(asFailure) : undefined;
  const data = {
    ...pageDataOf(analysis, await everyClient(session, analysis), changes),
    usage,
    review: await reviewIfBegun(session, offline, base === 'HEAD' ? undefined : base),
    changeSources: changes && 'difference' in changes ? changeSources(changes, analysis) : [],
    leadsWithChanges: chosenBase !== undefined,
  };
  const shown = nonce ? data : exported(data, analysis, await sharedAnalysis(session, offline));
  const sources = [...shown.items.map(({ source }) => source), ...data.changeSources];
  return { html: renderPage(shown, { nonce }), sources };
}

async function changesOf({ session, analysis }: Latest, base: string, shown?: Shown): Promise<Changes> {
  return changesSince(session, await offlineAnalysis(session, analysis), base, shown);
}

function asFailure(error: unknown): { failure: string } {
  if (error instanceof InputError) return { failure: error.message };
  throw error;
}
