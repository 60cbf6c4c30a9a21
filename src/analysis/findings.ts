import { groupBy, uniqueBy } from '../base/collections';
import { plural } from '../base/wording';
import { isInside } from '../files/paths';
import { generatedNote, generatorOf } from '../formats/generators';
import { startOfFile } from '../formats/text';
import { lint } from '../lint';
import { tooManyTools } from '../lint/rules/too-many-tools';
import type { ProjectFile } from '../project/projectFile';
import { findingOf, withIds, type Finding, type ReportedFinding } from '../report/finding';
import { SEVERITIES } from '../report/rules';
import type { Choice } from '../report/item';
import type { Analysis, StoredEvidence } from './analysis';
import { dismissals } from './lintInput';
import { clientFindings } from './otherClients';
import { projectFileFaults, shadowedProjectFile } from './projectFaults';
import { repeatedText } from './repeats';
import { unknownNames } from './unknownNames';

export function findingsOf(
  analysis: Analysis,
  ofSources: readonly Finding[],
  stored: StoredEvidence,
): ReportedFinding[] {
  const input = analysis.lintInput();
  const linted = lint(input);
  const found = [
    ...clientFindings(analysis),
    ...ofSources,
    ...staleCatalogs(analysis),
    ...repeatedText(analysis),
    ...linted,
    ...crowdedServers(analysis),
    ...stored.findings(analysis, linted),
  ];
  return reported(analysis, [...unknownNames(analysis, found), ...found], input.choices);
}

export function faultsOf(analysis: Analysis): ReportedFinding[] {
  const choices = analysis.items.flatMap(({ choice }) => choice ?? []);
  const all = reported(analysis, [...unknownNames(analysis), ...clientFindings(analysis)], choices);
  return all.filter(({ severity }) => severity === 'error' || severity === 'warning');
}

function reported(analysis: Analysis, found: readonly Finding[], choices: readonly Choice[]): ReportedFinding[] {
  const all = [...projectFileFaults(analysis.project), ...shadowedProjectFile(analysis), ...found].map((finding) =>
    pointedToSource(analysis, withoutManagedEdits(analysis, finding)),
  );
  return asConfigured(all, analysis.project, choices);
}

function withoutManagedEdits({ setup }: Analysis, finding: Finding): Finding {
  const fixes = finding.fixes?.filter(({ edits }) => !edits.some(({ path }) => setup.isManaged(path)));
  return fixes?.length === finding.fixes?.length ? finding : { ...finding, fixes };
}

/** A finding in a generated file names what it is made from. */
function pointedToSource({ place, setup }: Analysis, finding: Finding): Finding {
  const { source, message, related = [] } = finding;
  const generator = source && isInside(place.root, source.path) && generatorOf(place.tree, source.path);
  if (!generator) return finding;
  const isFile = place.tree.kind(generator.source) === 'file';
  return {
    ...finding,
    message: `${message} ${generatedNote(generator, source.path, setup.nameOf)}`,
    related: [
      ...related,
      ...(isFile ? [{ message: 'It is made from this.', source: startOfFile(generator.source) }] : []),
    ],
    fixes: finding.fixes?.filter(({ edits }) => !edits.some(({ path }) => generatorOf(place.tree, path))),
  };
}

/** No agent here has these tools in context, but the server's users will. */
function crowdedServers(analysis: Analysis): Finding[] {
  const input = analysis.lintInput();
  const unsent = new Set(analysis.definedTools.filter(({ item }) => !item).map(({ source }) => source));
  const tools = input.choices.filter(({ source }) => source && unsent.has(source));
  return [...groupBy(tools, ({ group }) => group)].flatMap(([server, own]) =>
    tooManyTools.check({ ...input, toolsInContext: own }).map((finding) => ({
      ...finding,
      message: `${server} has ${plural(own.length, 'tool')}. As a heuristic, models choose worse among so many. Merge some, or let users turn groups of them off.`,
    })),
  );
}

function staleCatalogs({ definedTools, setup }: Analysis): Finding[] {
  const stale = definedTools.filter(({ staleServer }) => staleServer);
  return uniqueBy(stale, ({ staleServer }) => staleServer).map(({ staleServer = '', file, source }) =>
    findingOf({
      rule: 'stale-catalog',
      message: `${staleServer} was measured before ${setup.nameOf(file.path)} was last saved. Measure it again to count the change.`,
      subjects: [staleServer],
      source,
    }),
  );
}

/** Applies the project's dismissals and severities, and puts the gravest first. */
export function asConfigured(
  findings: readonly Finding[],
  project: ProjectFile,
  choices: readonly Choice[],
): ReportedFinding[] {
  const isDismissed = dismissals(project, choices);
  const rank = (finding: Finding): number => SEVERITIES.indexOf(finding.severity);
  return withIds(findings)
    .flatMap((finding) => {
      const severity = project.settings.rules?.[finding.rule] ?? finding.severity;
      return severity === 'off' || isDismissed(finding.rule, finding.subjects) ? [] : { ...finding, severity };
    })
    .sort((a, b) => rank(a) - rank(b));
}
