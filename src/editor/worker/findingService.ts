import { setTimeout as sleep } from 'node:timers/promises';
import type { Analysis } from '../../analysis/analysis';
import { groupBy } from '../../base/collections';
import { memoByObject } from '../../base/memo';
import type { FileChange } from '../../files/write';
import { resolveEdits } from '../../formats/edits';
import type { Location } from '../../formats/text';
import { grownUnder } from '../../features/ceilings/check';
import { mergesOf } from '../../features/merges';
import { priceFixes, type PricedFix } from '../../features/plan/prices';
import { lint, RULES } from '../../lint';
import { projectFileEdits } from '../../project/projectFile';
import { CATALOG_PREFIX } from '../../report/finding';
import { blameFindings } from '../../views/blame';
import { catalogFindings, catalogText } from '../../views/catalogDocument';
import { isOverCeiling } from '../../views/figures';
import { mergeMarkdown } from '../../views/merges';
import { coverOf, summarised, type ShownFinding } from '../../views/serverFindings';
import type { BudgetService } from './budgetService';

export type SentFinding = Omit<ShownFinding, 'fixes' | 'covers'> & { readonly source: Location };

/** The Problems view stays usable, and the extension host quick, on a catalog of thousands. */
const MOST_SENT = 1_000;
/** Long enough for the editor to ask whether an edit matters, and then for the new figure. */
const PAUSE_MS = 12;

const summarisedOnce = memoByObject((analysis: Analysis): ShownFinding[] => summarised(analysis));

export class FindingService {
  private readonly blamed = new WeakMap<Analysis, ShownFinding[]>();

  constructor(private readonly budget: BudgetService) {}

  /**
   * Each file's `SentFinding[]` as JSON, so that the editor can pass over an unchanged file without unpacking it.
   * Hints show only in an open document, so the others are not sent across.
   * A new figure goes first: the rules give way to it, and the result is then `undefined`.
   */
  async byFile(openPaths: readonly string[]): Promise<Map<string, string> | undefined> {
    const { analysis } = this.budget;
    const steps = [
      ...RULES.map((rule) => (): unknown => lint(analysis.lintInput(), [rule])),
      (): unknown => analysis.findings(),
      (): unknown => summarisedOnce(analysis),
      (): unknown => this.blame(analysis),
    ];
    for (const step of steps) {
      const started = performance.now();
      await step();
      if (performance.now() - started > PAUSE_MS) await sleep(PAUSE_MS);
      if (analysis !== this.budget.analysis) return undefined;
    }
    const { tree } = analysis.place;
    const open = new Set(openPaths.map((path) => tree.realPath(path)));
    const isOpen = ({ source }: ShownFinding): boolean => source !== undefined && open.has(tree.realPath(source.path));
    const all = this.shown(openPaths);
    const elsewhere = all.filter((finding) => finding.source && finding.severity !== 'hint' && !isOpen(finding));
    const sent = [...all.filter(isOpen), ...elsewhere].slice(0, MOST_SENT).flatMap((finding): SentFinding[] => {
      const { fixes: _, covers: _covers, source, ...rest } = finding;
      return source ? [{ ...rest, source }] : [];
    });
    const files = groupBy(sent, ({ source }) => source.path);
    return new Map([...files].map(([path, findings]) => [path, JSON.stringify(findings)]));
  }

  /** A fix is priced only now that someone asks for it. */
  fixes(id: string, path: string): Promise<PricedFix[]> {
    return priceFixes(this.budget.session, this.budget.analysis, this.find(id, path)?.fixes ?? []);
  }

  dismissal(id: string, path: string, reason: string): FileChange[] {
    const { place, project } = this.budget.analysis;
    const { rule, covers = [] } = this.find(id, path) ?? {};
    return resolveEdits(
      place.tree,
      covers.flatMap((subjects) => projectFileEdits(project, 'add-to-list', ['ignore'], { rule, subjects, reason })),
    );
  }

  async mergePreview(subjects: readonly string[]): Promise<string> {
    const { analysis } = this.budget;
    const counter = analysis.counter.offline;
    return mergeMarkdown(mergesOf(analysis.lintInput(), counter, subjects), counter);
  }

  catalogText(server: string): string | undefined {
    return catalogText(this.budget.analysis, server);
  }

  private async blame(analysis: Analysis): Promise<void> {
    if (this.blamed.has(analysis)) return;
    const { summary, request } = analysis;
    const runsGit = isOverCeiling(summary) && !request.withoutGit;
    const grew = runsGit ? await grownUnder(this.budget.session, analysis, summary.client) : [];
    const findings = blameFindings(analysis, grew).map((finding) => ({ ...finding, ...coverOf([finding]) }));
    this.blamed.set(analysis, findings);
  }

  private shown(openPaths: readonly string[]): ShownFinding[] {
    const { analysis } = this.budget;
    const catalogs = openPaths
      .filter((path) => path.startsWith(CATALOG_PREFIX))
      .map((path) => path.slice(CATALOG_PREFIX.length));
    return [
      ...(this.blamed.get(analysis) ?? []),
      ...summarisedOnce(analysis),
      ...catalogs.flatMap((server) => catalogFindings(analysis, server)),
    ];
  }

  /** A server's entry and its catalog show the same finding in different ways. */
  private find(id: string, path: string): ShownFinding | undefined {
    return this.shown([path]).find((finding) => finding.id === id && finding.source?.path === path);
  }
}
