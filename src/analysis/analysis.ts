import type { Client, Place } from '../clients/client';
import type { Scan } from '../clients/shared/scan';
import type { LintInput } from '../lint/input';
import type { ProjectFile } from '../project/projectFile';
import type { Finding } from '../report/finding';
import { plainItem, type ScannedItem } from '../report/item';
import type { Report } from '../report/report';
import type { ApiCounter } from '../tokens/api';
import type { AnalysisRequest } from './request';
import type { DefinedTool } from './sources';

/** A report without its lists. */
export type Summary = Omit<Report, 'items' | 'findings'>;

export interface Analysis {
  readonly request: AnalysisRequest;
  readonly place: Place;
  readonly project: ProjectFile;
  readonly client: Client;
  readonly scan: Scan;
  readonly items: readonly ScannedItem[];
  readonly definedTools: readonly DefinedTool[];
  readonly summary: Summary;
  /** Present when the API counts, to fetch what it does not know yet. */
  readonly api?: ApiCounter;
  lintInput(): LintInput;
  /** Computed on first use, so that the figure never waits for the linter. */
  findings(): readonly Finding[];
}

export function reportOf(analysis: Analysis, withText = false): Report {
  return {
    ...analysis.summary,
    items: analysis.items.map((item) => plainItem(item, withText)),
    findings: analysis.findings(),
  };
}
