import type { Client, Place } from '../clients/client';
import type { Setup } from '../clients/setup';
import type { LintInput } from '../lint/input';
import type { Opinions } from '../lint/opinions';
import type { ServerDefinition } from '../mcp/definition';
import type { ProjectFile } from '../project/projectFile';
import type { Finding, ReportedFinding } from '../report/finding';
import { plainItem, type Choice, type ScannedItem } from '../report/item';
import type { Report } from '../report/report';
import type { ApiCounter } from '../tokens/api';
import type { Counter } from '../tokens/counter';
import type { AnalysisRequest } from './request';
import type { Sharing } from './sharing';
import type { DefinedTool } from './sources';

/** A report without what takes longer than the total. */
export type Summary = Omit<Report, 'items' | 'findings' | 'ownTokens'>;

/** How what the features have stored joins the analysis. */
export interface StoredEvidence {
  /** Relative to the project file. They are read up front, so that storing a result changes no earlier analysis. */
  readonly files: readonly string[];
  opinions(analysis: Analysis, choices: readonly Choice[]): Opinions | undefined;
  findings(analysis: Analysis, linted: readonly Finding[]): Finding[];
}

/** One client's setup, counted. It examines each path once, so its parts always agree and no answer changes. */
export interface Analysis {
  readonly request: AnalysisRequest;
  readonly place: Place;
  /** What a client that starts in this folder sees, whatever the scope. */
  readonly placeIn: (folder: string) => Place;
  readonly project: ProjectFile;
  readonly client: Client;
  readonly setup: Setup;
  readonly counter: Counter;
  /** Those of the setup that are in the request's scope. */
  readonly items: readonly ScannedItem[];
  readonly definedTools: readonly DefinedTool[];
  readonly summary: Summary;
  /** Whatever stores or sends text asks this first. */
  readonly sharing: Sharing;
  /** Present when the API counts, to fetch what it does not know yet. */
  readonly api?: ApiCounter;
  /** The one figure for the project's own tokens. Computed on first use, so that the total never waits for it. */
  readonly ownTokens: () => number;
  lintInput(): LintInput;
  /** Computed on first use, so that the figure never waits for the linter. */
  findings(): readonly ReportedFinding[];
  /** The errors and warnings that bear on the figure. No lint rule runs for these. */
  faults(): readonly ReportedFinding[];
}

export function reportOf(analysis: Analysis, withText = false): Report {
  return {
    ...analysis.summary,
    ownTokens: analysis.ownTokens(),
    items: analysis.items.map((item) => {
      const outsideAt = analysis.sharing.outsideAt(item);
      return { ...plainItem(item, withText), ...(outsideAt && { outsideAt }) };
    }),
    findings: analysis.findings(),
  };
}

/** The servers that the client would start: all, or those whose row passes the test. */
export function serversOf({ setup, items }: Analysis, test?: (item: ScannedItem) => boolean): ServerDefinition[] {
  const chosen = setup.servers.filter(({ itemId }) => !test || items.some((item) => item.id === itemId && test(item)));
  return chosen.map(({ definition }) => definition);
}
