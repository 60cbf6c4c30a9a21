import { InputError } from '../../base/errors';
import { readToolFile } from '../../clients/shared/toolFile';
import { readInputFile } from '../../files/disk';
import type { Host } from '../../files/host';
import type { FileTree } from '../../files/tree';
import { describeProblem } from '../../formats/document';
import { lint } from '../../lint';
import type { Delivery } from '../../lint/input';
import type { ProjectFile } from '../../project/projectFile';
import type { ReportedFinding } from '../../report/finding';
import type { Choice } from '../../report/item';
import { asConfigured } from '../../analysis/findings';
import { dismissals } from '../../analysis/lintInput';
import { storedOpinions } from '../opinions/opinions';
import { storeFaults } from '../opinions/store';

/** Lints catalog files as one setup, apart from any client. */
export function lintCatalogs(
  tree: FileTree,
  paths: readonly string[],
  project: ProjectFile,
  delivery?: Delivery,
  host?: Host,
): ReportedFinding[] {
  const choices = catalogChoices(tree, paths);
  const toolsInContext = choices.filter(({ kind }) => kind === 'tool');
  const findings = lint({
    choices,
    toolsInContext,
    prose: [],
    abilities: [],
    toolsTurnedOff: [],
    unmeasuredServers: [],
    opinions: storedOpinions(tree, project, choices, host),
    delivery,
    isDismissed: dismissals(project, choices),
  });
  return asConfigured([...storeFaults(tree, project), ...findings], project, choices);
}

export function catalogChoices(tree: FileTree, paths: readonly string[]): Choice[] {
  return paths.flatMap((path) => choicesIn(tree, path));
}

function choicesIn(tree: FileTree, path: string): Choice[] {
  const file = readInputFile(path, tree);
  const read = readToolFile(file);
  if ('problem' in read) throw new InputError(describeProblem(file, read.problem));
  return read.tools.map(({ definition, entry, origin: { server: group, source, site, schemaSite } }) => {
    const { name, description = '', inputSchema, outputSchema } = definition;
    const kind = entry.kind === 'skill' || entry.kind === 'subagent' ? entry.kind : 'tool';
    const described = { subject: `${group}/${name}`, name, sentName: name, group, description, source, site };
    return { kind, ...described, isForeign: true, ...(kind === 'tool' && { inputSchema, outputSchema, schemaSite }) };
  });
}
