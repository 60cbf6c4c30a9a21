import { resolve } from 'node:path';
import type { Analysis } from '../../analysis/analysis';
import { requireOwnFiles } from '../../analysis/readable';
import { likelySources } from '../../analysis/sourceSearch';
import { groupBy, unique } from '../../base/collections';
import { plural } from '../../base/wording';
import { writeAtomically, writeChanges } from '../../files/write';
import { pricedFindings, safeFixes } from '../../features/fixes';
import { descriptionInquiry } from '../../features/opinions/descriptionInquiry';
import { sharedAnalysis } from '../../features/trial';
import type { Finding } from '../../report/finding';
import { shownEntries, type Entry } from '../../views/entries';
import { isLikely } from '../../views/lookAlikes';
import { sarifOf } from '../../views/sarif';
import { findingLine, fixedLine, placeLines, printJson, printLines, printNote } from '../output';
import { wantsOpinion, type OpinionOptions } from '../opinionOptions';
import { Workspace } from '../workspace';

interface Options extends OpinionOptions {
  readonly all?: boolean;
  readonly fix?: boolean;
  readonly sarif?: string | true;
}

export async function run(dir: string | undefined, options: Options): Promise<void> {
  const asks = wantsOpinion(options);
  const workspace = new Workspace(dir, options);
  const { session } = workspace;
  let analysis = await workspace.analyse();
  const { cwd, root } = analysis.place;
  const openFiles = options.catalog ? [] : likelySources(analysis.place, analysis.project);
  const request = { ...workspace.request, openFiles };
  if (openFiles.length > 0) analysis = await session.analyseFully(request);
  if (options.fix || asks) requireOwnFiles(analysis);
  if (options.fix) {
    const { applied, changes } = await safeFixes(session, analysis);
    writeChanges(changes);
    for (const fix of applied) printNote(fixedLine(fix, cwd));
    analysis = await session.analyse(request);
  }
  let notes: string[] = [];
  if (asks) {
    const { secondOpinion } = await import('../secondOpinion');
    const inquiry = descriptionInquiry(analysis, analysis.lintInput().choices, undefined, options.again);
    notes = await secondOpinion(session.host, analysis, inquiry, options);
    analysis = await session.analyse(request);
  }
  if (options.sarif) {
    // SARIF is made to be uploaded.
    const shared = await sharedAnalysis(session, analysis);
    const sarif = sarifOf(shownOf(shared.findings(), options), root);
    if (options.sarif === true) printJson(sarif);
    else writeAtomically(resolve(options.sarif), `${JSON.stringify(sarif, null, 2)}\n`);
  }
  if (options.sarif !== true) {
    if (options.json) printJson({ version: 1, findings: await pricedFindings(session, analysis) }, cwd);
    else printLines(linesOf(analysis, options));
  }
  for (const note of notes) printNote(note);
  if (analysis.findings().some(({ severity }) => severity === 'error')) process.exitCode = 1;
}

function shownOf<T extends Finding>(findings: readonly T[], { all }: Options): T[] {
  return findings.filter(({ severity }) => all || severity !== 'hint');
}

function linesOf(analysis: Analysis, options: Options): string[] {
  const entries = shownEntries(analysis);
  const shown = shownOf(entries, options);
  const hidden = [
    ...(shown.length < entries.length ? ['shows the hints'] : []),
    ...(shown.some((entry) => !opens(entry, options.all) && entry.parts.length > 1) ? ['opens each entry'] : []),
  ];
  return [
    ...shown.flatMap((entry) => entryLines(entry, analysis.place.cwd, options.all)),
    ...bugReports(shownOf(analysis.findings(), options)),
    tally(entries) + (hidden.length > 0 ? ` (--all ${hidden.join(' and ')})` : ''),
  ];
}

/** Each fault behind a warning needs its own edit. A group of rivals names its members already. */
function opens({ parts, severity, rule }: Entry, all = false): boolean {
  return parts.length > 1 && (all || (severity !== 'info' && rule !== 'overlap' && rule !== 'missing-when-not'));
}

function entryLines(entry: Entry, cwd: string, all?: boolean): string[] {
  const parts = opens(entry, all) ? entry.parts.map((part) => findingLine(part, cwd)) : [];
  const offer =
    isLikely(entry) && !entry.judge ? ['To ask a model, run "context-rent lint --with AGENT" or "--ask".'] : [];
  return [findingLine(entry, cwd), ...placeLines(entry, cwd), ...[...parts, ...offer].map((line) => `    ${line}`)];
}

function bugReports(findings: readonly Finding[]): string[] {
  const reports = unique(findings.flatMap(({ bugReport }) => bugReport ?? []));
  const lines = reports.flatMap((report) => [...report.split('\n').map((line) => `  ${line}`), '']);
  return reports.length > 0 ? ['', 'To paste into a bug report:', '', ...lines] : [];
}

function tally(findings: readonly Finding[]): string {
  return (
    [...groupBy(findings, ({ severity }) => severity)]
      .map(([severity, group]) => plural(group.length, severity === 'info' ? 'note' : severity))
      .join(', ') || 'No findings.'
  );
}
