import { resolve } from 'node:path';
import { requireOwnFiles } from '../../analysis/readable';
import { likelySources } from '../../analysis/sourceSearch';
import { catalogChoices, lintCatalogs } from '../../features/servers/catalogs';
import { groupBy, unique } from '../../base/collections';
import { plural } from '../../base/wording';
import { withOverlay, type Overlay } from '../../files/overlay';
import { writeAtomically, writeChanges } from '../../files/write';
import { descriptionInquiry } from '../../features/opinions/descriptionInquiry';
import { addedTokens, priceFixes, withPrice } from '../../features/plan/prices';
import { planProjectFixes, planSafeFixes, type Linted } from '../../features/plan/safeFixes';
import { sharedAnalysis } from '../../features/trial';
import { readProjectFile } from '../../project/projectFile';
import { type Finding, type Fix } from '../../report/finding';
import { entriesOf, subjectsOf, type Entry } from '../../views/entries';
import { isLikely } from '../../views/lookAlikes';
import { sarifOf } from '../../views/sarif';
import { findingLine, fixedLine, placeLines, printJson, printLines, printNote } from '../output';
import { wantsOpinion, type OpinionOptions } from '../opinionOptions';
import { Workspace } from '../workspace';

interface Options extends OpinionOptions {
  readonly catalog?: readonly string[];
  readonly all?: boolean;
  readonly fix?: boolean;
  readonly sarif?: string | true;
}

/** Each price is a whole analysis, so a long list is priced only at its head. */
const MOST_PRICED = 60;

export async function run(dir: string | undefined, options: Options): Promise<void> {
  const asks = wantsOpinion(options);
  const workspace = new Workspace(dir, options);
  const { session } = workspace;
  const catalogs = options.catalog?.map((path) => resolve(path));
  const configured = await (catalogs ? session.analyse(workspace.request) : workspace.analyse());
  const openFiles = catalogs ? [] : likelySources(configured.place, configured.project);
  const request = { ...workspace.request, openFiles };
  const base = openFiles.length > 0 ? await session.analyseFully(request) : configured;
  const { cwd, root } = base.place;
  const lintWith = async (overlay: Overlay): Promise<Linted> => {
    const tree = withOverlay(session.disk.view(), overlay);
    return {
      tree,
      findings: catalogs
        ? lintCatalogs(
            tree,
            catalogs,
            readProjectFile(tree, cwd, root),
            {
              model: base.setup.context.model,
              counter: base.counter.offline,
            },
            session.host,
          )
        : (await session.analyse({ ...request, overlay })).findings(),
    };
  };
  if (options.fix || asks) requireOwnFiles(base);
  if (options.fix) {
    const { applied, changes } = await (catalogs
      ? planSafeFixes(lintWith, (path) => catalogs.includes(path))
      : planProjectFixes(session, base, lintWith));
    writeChanges(changes);
    for (const fix of applied) printNote(fixedLine(fix, cwd));
  }
  const notes: string[] = [];
  if (asks) {
    const { secondOpinion } = await import('../secondOpinion');
    const fixed = options.fix ? await session.analyse(request) : base;
    const choices = catalogs ? catalogChoices(session.disk.view(), catalogs) : fixed.lintInput().choices;
    notes.push(
      ...(await secondOpinion(
        session.host,
        fixed,
        descriptionInquiry(fixed, choices, undefined, options.again),
        options,
      )),
    );
  }
  const analysis = options.fix || asks ? await session.analyse(request) : base;
  const findings = catalogs ? (await lintWith({})).findings : analysis.findings();
  const priced = async (fixes: readonly Fix[]): Promise<Fix[]> =>
    catalogs
      ? fixes.map((fix) => withPrice(fix, addedTokens(fix.edits, analysis.counter.offline) - (fix.saves ?? 0)))
      : (await priceFixes(session, analysis, fixes)).map(({ changes: _, ...fix }) => fix);

  const isShown = ({ severity }: Finding): boolean => options.all || severity !== 'hint';
  // SARIF is made to be uploaded.
  const uploaded = options.sarif && !catalogs ? (await sharedAnalysis(session, analysis)).findings() : findings;
  const sarif = (): object => sarifOf(uploaded.filter(isShown), root);
  if (typeof options.sarif === 'string')
    writeAtomically(resolve(options.sarif), `${JSON.stringify(sarif(), null, 2)}\n`);
  if (options.sarif === true) printJson(sarif());
  else if (options.json)
    printJson(
      {
        version: 1,
        findings: await withPrices(findings, priced, catalogs ? Infinity : MOST_PRICED),
      },
      cwd,
    );
  else {
    const subjects = catalogs ? { choices: catalogChoices(session.disk.view(), catalogs) } : subjectsOf(analysis);
    const entries = entriesOf(findings, subjects);
    const shown = entries.filter(isShown);
    const hidden = [
      ...(shown.length < entries.length ? ['shows the hints'] : []),
      ...(shown.some((entry) => !opens(entry, options.all) && entry.parts.length > 1) ? ['opens each entry'] : []),
    ];
    printLines([
      ...shown.flatMap((entry) => entryLines(entry, cwd, options.all)),
      ...bugReports(findings.filter(isShown)),
      tally(entries) + (hidden.length > 0 ? ` (--all ${hidden.join(' and ')})` : ''),
    ]);
  }
  for (const note of notes) printNote(note);
  if (findings.some(({ severity }) => severity === 'error')) process.exitCode = 1;
}

async function withPrices(
  findings: readonly Finding[],
  priced: (fixes: readonly Fix[]) => Promise<Fix[]>,
  most: number,
): Promise<Finding[]> {
  const result: Finding[] = [];
  let left = most;
  for (const finding of findings) {
    result.push(finding.fixes && left > 0 ? { ...finding, fixes: await priced(finding.fixes) } : finding);
    left -= finding.fixes?.length ?? 0;
  }
  return result;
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
