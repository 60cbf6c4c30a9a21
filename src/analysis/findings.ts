import { uniqueBy } from '../base/collections';
import { allClients } from '../clients/registry';
import { locateKey } from '../formats/document';
import { lint } from '../lint';
import type { ProjectFile } from '../project/projectFile';
import { PROJECT_FILE } from '../project/schema';
import { SEVERITIES, type Finding } from '../report/finding';
import type { Analysis } from './analysis';
import { otherClientsFindings } from './otherClients';

/** These are faults of the file, whichever client meets them. */
const ONCE_FOR_ALL_CLIENTS = ['broken-file', 'link-as-text', 'wrong-encoding'];

export function findingsOf(analysis: Analysis): Finding[] {
  const { scan, items, project, request } = analysis;
  const ofClients = uniqueBy([...scan.findings, ...(request.alone ? [] : otherClientsFindings(analysis))], (finding) =>
    ONCE_FOR_ALL_CLIENTS.includes(finding.rule)
      ? JSON.stringify([finding.rule, finding.source?.path, finding.subjects])
      : finding,
  );
  const choices = items.flatMap(({ choice }) => choice ?? []);
  return asConfigured([...projectFileFindings(project), ...ofClients, ...lint({ choices })], project);
}

function projectFileFindings(project: ProjectFile): Finding[] {
  const { problem, document, settings } = project;
  const broken = (message: string, source: Finding['source']): Finding[] => [
    {
      rule: 'broken-file',
      severity: 'error',
      message: `${PROJECT_FILE}: ${message}.`,
      subjects: [PROJECT_FILE],
      source,
    },
  ];
  if (problem) return broken(problem.message, problem.source);
  const ids = allClients(project).map(({ id }) => id);
  if (!document || !settings.client || ids.includes(settings.client)) return [];
  return broken(`unknown client "${settings.client}"; choose from ${ids.join(', ')}`, locateKey(document, ['client']));
}

/** Applies the project's dismissals and severities, and puts the gravest first. */
export function asConfigured(findings: readonly Finding[], { settings }: ProjectFile): Finding[] {
  const isDismissed = (finding: Finding): boolean =>
    (settings.ignore ?? []).some(
      ({ rule, subjects }) =>
        rule === finding.rule && (subjects ?? []).every((subject) => finding.subjects.includes(subject)),
    );
  const rank = (finding: Finding): number => SEVERITIES.indexOf(finding.severity);
  return findings
    .flatMap((finding) => {
      const severity = settings.rules?.[finding.rule] ?? finding.severity;
      return severity === 'off' || isDismissed(finding)
        ? []
        : severity === finding.severity
          ? finding
          : { ...finding, severity };
    })
    .sort((a, b) => rank(a) - rank(b));
}
