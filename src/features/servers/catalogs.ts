import { InputError } from '../../base/errors';
import { readToolFile } from '../../clients/shared/toolFile';
import { readInputFile } from '../../files/disk';
import type { FileTree } from '../../files/tree';
import { describeProblem } from '../../formats/document';
import { lint } from '../../lint';
import type { ProjectFile } from '../../project/projectFile';
import type { ReportedFinding } from '../../report/finding';
import type { Choice } from '../../report/item';
import { asConfigured } from '../../analysis/findings';
import { dismissals } from '../../analysis/lintInput';

/** Lints catalog files as one setup, apart from any client. */
export function lintCatalogs(tree: FileTree, paths: readonly string[], project: ProjectFile): ReportedFinding[] {
  const choices = paths.flatMap((path) => choicesIn(tree, path));
  const toolsInContext = choices.filter(({ kind }) => kind === 'tool');
  const findings = lint({
    choices,
    toolsInContext,
    prose: [],
    abilities: [],
    toolsTurnedOff: [],
    unmeasuredServers: [],
    isDismissed: dismissals(project),
  });
  return asConfigured(findings, project);
}

function choicesIn(tree: FileTree, path: string): Choice[] {
  const file = readInputFile(path, tree);
  const read = readToolFile(file);
  if ('problem' in read) throw new InputError(describeProblem(file, read.problem));
  return read.tools.map(
    ({
      definition: { name, description = '', inputSchema, outputSchema },
      entry,
      origin: { server, source, site },
    }) => {
      const kind = entry.kind === 'skill' || entry.kind === 'subagent' ? entry.kind : 'tool';
      const schemas = kind === 'tool' && { inputSchema, outputSchema };
      return {
        subject: `${server}/${name}`,
        kind,
        name,
        sentName: name,
        group: server,
        description,
        source,
        site,
        isForeign: true,
        ...schemas,
      };
    },
  );
}
