import { uniqueBy } from '../../base/collections';
import type { Location } from '../../formats/text';
import type { Finding } from '../../report/finding';
import type { ScannedItem } from '../../report/item';
import type { Analysis } from '../../analysis/analysis';
import { isPersonal } from '../../analysis/committed';
import { projectFileFaults } from '../../analysis/projectFaults';

/** A fault in the project's files that makes a figure too low. */
export interface Gap {
  readonly kind: 'project-file' | 'uncounted';
  readonly subject: string;
  readonly message: string;
}

/**
 * What no gate may pass over. It reads the client's raw findings, since dismissing one does not count the file.
 * What only running shows, such as a hook's output, is no fault, and a server's missing catalog is the snapshot's.
 */
export function uncounted({ project, setup }: Pick<Analysis, 'project' | 'setup'>): Gap[] {
  const isShared = (source?: Location): boolean =>
    !source || (setup.scopeOf(source.path) === 'project' && !isPersonal(source.path));
  const isLostServer = (name?: string): boolean =>
    setup.items.some((item) => item.kind === 'server' && item.name === name) &&
    !project.settings.unmeasured?.some(({ server }) => server === name);
  const isLoss = ({ rule, severity, subjects }: Finding): boolean =>
    (rule === 'broken-file' && severity === 'error') ||
    (rule === 'not-checked' && subjects[0] === setup.clientLabel) ||
    (rule === 'rejected' && isLostServer(subjects[0]));
  // These have a row but no finding: imports or a folder past our limits, and a file out of the gate's reach.
  const isCutShort = ({ kind, tokens, source }: ScannedItem): boolean =>
    tokens === null &&
    source !== undefined &&
    (kind === 'import' ||
      source.path === project.path ||
      (kind === 'instruction' && setup.context.tree.kind(source.path) === 'folder'));

  const losses = [
    ...setup.findings.filter(isLoss),
    ...setup.items
      .filter(isCutShort)
      .map(({ name, reason = '', source }) => ({ subjects: [name], message: `${name}: ${reason}`, source })),
  ].filter(({ source }) => isShared(source));
  const gapOf = (kind: Gap['kind'], { subjects, message, source }: Omit<Finding, 'rule' | 'severity'>): Gap => {
    const name = source && setup.nameOf(source.path);
    const rest = message.startsWith(`${name}: `) ? message.slice(`${name}: `.length) : message;
    return { kind, subject: subjects[0] ?? '', message: source ? `${name}:${source.line}: ${rest}` : message };
  };
  return [
    ...projectFileFaults(project).map((fault) => gapOf('project-file', fault)),
    ...uniqueBy(losses, ({ subjects, source }) => JSON.stringify([subjects, source?.path])).map((loss) =>
      gapOf('uncounted', loss),
    ),
  ];
}
