import type { Analysis } from '../../analysis/analysis';
import { groupBy } from '../../base/collections';
import { memoByObject } from '../../base/memo';
import type { FileChange } from '../../files/write';
import { resolveEdits } from '../../formats/edits';
import type { Location } from '../../formats/text';
import { grownUnder } from '../../features/ceilings/check';
import { mergesOf } from '../../features/merges';
import { priceFixes, type PricedFix } from '../../features/plan/prices';
import { projectFileEdits } from '../../project/projectFile';
import { CATALOG_PREFIX } from '../../report/finding';
import { blameFindings } from '../../views/blame';
import { briefOf } from '../../views/brief';
import { catalogFindings, catalogText } from '../../views/catalogDocument';
import { isOverCeiling } from '../../views/figures';
import { mergeMarkdown } from '../../views/merges';
import { coverOf, summarised, type ShownFinding } from '../../views/serverFindings';
import type { Latest } from './protocol';

export type SentFinding = Omit<ShownFinding, 'fixes' | 'covers'> & { readonly source: Location };

/** The Problems view stays usable, and the extension host quick, on a catalog of thousands. */
const MOST_SENT = 1_000;

const summarisedOnce = memoByObject((analysis: Analysis): ShownFinding[] => summarised(analysis));

/** What has grown over the ceiling. It takes git to find. */
const blameOf = new WeakMap<Analysis, Promise<ShownFinding[]>>();

/**
 * Each file's `SentFinding[]` as JSON, so that the editor can pass over an unchanged file without unpacking it.
 * Hints show only in an open document, so the others are not sent across.
 */
export async function byFile(latest: Latest, openPaths: readonly string[]): Promise<Map<string, string>> {
  const { tree } = latest.analysis.place;
  const open = new Set(openPaths.map((path) => tree.realPath(path)));
  const all = (await shown(latest, openPaths)).flatMap(({ fixes: _, covers: _covers, source, ...rest }) =>
    source ? { ...rest, source } : [],
  );
  const isOpen = ({ source }: SentFinding): boolean => open.has(tree.realPath(source.path));
  const elsewhere = all.filter((finding) => finding.severity !== 'hint' && !isOpen(finding));
  const files = groupBy([...all.filter(isOpen), ...elsewhere].slice(0, MOST_SENT), ({ source }) => source.path);
  return new Map([...files].map(([path, findings]) => [path, JSON.stringify(findings)]));
}

/** A fix is priced only now that someone asks for it. */
export async function fixes(latest: Latest, id: string, path: string): Promise<PricedFix[]> {
  return priceFixes(latest.session, latest.analysis, (await find(latest, id, path))?.fixes ?? []);
}

export async function dismissal(latest: Latest, id: string, path: string, reason: string): Promise<FileChange[]> {
  const { place, project } = latest.analysis;
  const { rule, covers = [] } = (await find(latest, id, path)) ?? {};
  return resolveEdits(
    place.tree,
    covers.flatMap((subjects) => projectFileEdits(project, 'add-to-list', ['ignore'], { rule, subjects, reason })),
  );
}

export function mergePreview({ analysis }: Latest, subjects: readonly string[]): string {
  const counter = analysis.counter.offline;
  return mergeMarkdown(mergesOf(analysis.lintInput(), counter, subjects), counter);
}

export function catalog({ analysis }: Latest, server: string): string | undefined {
  return catalogText(analysis, server);
}

export function brief({ analysis }: Latest): string {
  return briefOf(analysis);
}

async function blame({ session, analysis }: Latest): Promise<ShownFinding[]> {
  const { summary, request } = analysis;
  const grew = isOverCeiling(summary) && !request.withoutGit ? await grownUnder(session, analysis, summary.client) : [];
  return blameFindings(analysis, grew).map((finding) => ({ ...finding, ...coverOf([finding]) }));
}

async function shown(latest: Latest, openPaths: readonly string[]): Promise<ShownFinding[]> {
  const { analysis } = latest;
  const blamed = blameOf.get(analysis) ?? blame(latest);
  blameOf.set(analysis, blamed);
  const inCatalogs = openPaths.flatMap((path) =>
    path.startsWith(CATALOG_PREFIX) ? catalogFindings(analysis, path.slice(CATALOG_PREFIX.length)) : [],
  );
  return [...(await blamed), ...summarisedOnce(analysis), ...inCatalogs];
}

/** A server's entry and its catalog show the same finding in different ways. */
async function find(latest: Latest, id: string, path: string): Promise<ShownFinding | undefined> {
  return (await shown(latest, [path])).find((finding) => finding.id === id && finding.source?.path === path);
}
