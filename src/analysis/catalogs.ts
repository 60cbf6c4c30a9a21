import { InputError } from '../base/errors';
import { lazy } from '../base/memo';
import { readToolFile, type ToolFile } from '../clients/shared/toolFile';
import { readInputFile } from '../files/disk';
import type { FileTree, TextFile } from '../files/tree';
import { describeProblem } from '../formats/document';
import { lint } from '../lint';
import type { LintInput } from '../lint/input';
import type { Choice } from '../report/item';
import type { Analysis, StoredEvidence } from './analysis';
import { asConfigured } from './findings';
import { BUILT_IN_TOOLS, dismissals } from './lintInput';

/** Puts saved lists of tools in the place of an empty setup. No agent sends them, so they are linted as written. */
export function withCatalogs(empty: Analysis, tree: FileTree, stored: StoredEvidence): Analysis {
  const { project, request, setup, counter, place } = empty;
  const choices = catalogChoices(tree, request.catalogs ?? []);
  const lintInput = lazy((): LintInput => ({
    choices,
    toolsInContext: choices.filter(({ kind }) => kind === 'tool'),
    prose: [],
    abilities: [],
    toolsTurnedOff: [],
    unmeasuredServers: [],
    builtInTools: BUILT_IN_TOOLS,
    opinions: stored.opinions(analysis, choices),
    delivery: { model: setup.context.model, counter: counter.offline },
    isDismissed: dismissals(project, choices),
  }));
  const findings = lazy(() => asConfigured([...stored.findings(analysis, []), ...lint(lintInput())], project, choices));
  const analysis: Analysis = { ...empty, place: { ...place, tree }, definedTools: [], lintInput, findings };
  return analysis;
}

export function readCatalog(tree: FileTree, path: string): ToolFile & { readonly file: TextFile } {
  const file = readInputFile(path, tree);
  const read = readToolFile(file);
  if ('problem' in read) throw new InputError(describeProblem(file, read.problem));
  return { ...read, file };
}

export function catalogChoices(tree: FileTree, paths: readonly string[]): Choice[] {
  const tools = paths.flatMap((path) => readCatalog(tree, path).tools);
  return tools.map(({ definition, entry, origin: { server: group, source, site, schemaSite } }) => {
    const { name, description = '', inputSchema, outputSchema } = definition;
    const kind = entry.kind === 'skill' || entry.kind === 'subagent' ? entry.kind : 'tool';
    const described = { subject: `${group}/${name}`, name, sentName: name, group, description, source, site };
    return { kind, ...described, isForeign: true, ...(kind === 'tool' && { inputSchema, outputSchema, schemaSite }) };
  });
}
