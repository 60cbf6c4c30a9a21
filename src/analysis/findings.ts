import { uniqueBy } from '../base/collections';
import { lint } from '../lint';
import type { ProjectFile } from '../project/projectFile';
import { SEVERITIES, type Finding } from '../report/finding';
import type { Analysis } from './analysis';
import { confusionFindings } from './evalRuns';
import type { Surroundings } from './knownNames';
import { dismissals } from './lintInput';
import { otherClientsFindings } from './otherClients';
import { projectFileFaults, shadowedProjectFile } from './projectFaults';
import { unknownNames } from './unknownNames';

/** These are faults of the file, whichever client meets them. */
const ONCE_FOR_ALL_CLIENTS = ['broken-file', 'link-as-text', 'wrong-encoding'];

export function findingsOf(analysis: Analysis, surroundings: Surroundings): Finding[] {
  const { scan, project, request } = analysis;
  const ofClients = uniqueBy([...scan.findings, ...(request.alone ? [] : otherClientsFindings(analysis))], (finding) =>
    ONCE_FOR_ALL_CLIENTS.includes(finding.rule)
      ? JSON.stringify([finding.rule, finding.source?.path, finding.subjects])
      : finding,
  );
  const linted = lint(analysis.lintInput());
  const confusions = confusionFindings(analysis, linted);
  const found = [...ofClients, ...staleCatalogs(analysis), ...linted, ...confusions];
  const ofProjectFile = [
    ...projectFileFaults(project),
    ...shadowedProjectFile(analysis),
    ...unknownNames(analysis, found, surroundings),
  ];
  return asConfigured([...ofProjectFile, ...found], project);
}

function staleCatalogs({ definedTools, scan }: Analysis): Finding[] {
  return uniqueBy(
    definedTools.filter(({ staleServer }) => staleServer),
    ({ staleServer }) => staleServer,
  ).map(({ staleServer = '', file, source }) => ({
    rule: 'stale-catalog',
    severity: 'info',
    message: `${staleServer} was measured before ${scan.nameOf(file.path)} was last saved. Measure it again to count the change.`,
    subjects: [staleServer],
    source,
  }));
}

/** Applies the project's dismissals and severities, and puts the gravest first. */
export function asConfigured(findings: readonly Finding[], project: ProjectFile): Finding[] {
  const isDismissed = dismissals(project);
  const rank = (finding: Finding): number => SEVERITIES.indexOf(finding.severity);
  return findings
    .flatMap((finding) => {
      const severity = project.settings.rules?.[finding.rule] ?? finding.severity;
      return severity === 'off' || isDismissed(finding.rule, finding.subjects)
        ? []
        : severity === finding.severity
          ? finding
          : { ...finding, severity };
    })
    .sort((a, b) => rank(a) - rank(b));
}
