import { dirname } from 'node:path';
import type { Analysis } from '../../analysis/analysis';
import { unique, uniqueBy } from '../../base/collections';
import { asStrings } from '../../base/values';
import { toSlashes } from '../../files/paths';
import { glob, type Walk } from '../../files/walk';
import { sourceReaderFor, type SourceTool } from '../../source';
import { isSourceFile } from '../../source/languages';
import { locate, startOfFile, type Location } from '../../formats/text';
import type { ToolCost } from './toolCosts';

/** Something that may hold tools which the list lacks. */
export interface Gap {
  readonly kind: 'server' | 'file' | 'unnamed' | 'glob';
  readonly message: string;
  readonly source?: Location;
  /** The project lists this server under `unmeasured`, so a gate passes over it. */
  readonly excused?: boolean;
}

export interface GlobYield {
  readonly pattern: string;
  readonly files: number;
  readonly tools: number;
}

/** Several files can yield one tool, by importing it. */
export function keyOf({ nameSpan, definition }: SourceTool): string {
  return `${nameSpan.file.path}:${nameSpan.start}:${definition.name}`;
}

export function fileGap(path: string, why: string): Gap {
  return { kind: 'file', message: `Not counted in full: ${why}.`, source: startOfFile(path) };
}

/** A server whose tools were read from its code is not missing. */
export function setupGaps({ items, setup, project }: Analysis, tools: readonly ToolCost[]): Gap[] {
  const servers = items
    .filter(({ kind, tokens, name }) => kind === 'server' && tokens === null && !tools.some((it) => it.server === name))
    .map(({ name, reason = '', source }): Gap => {
      const excused = project.settings.unmeasured?.some(({ server }) => server === name);
      return { kind: 'server', message: `${name} is ${reason.replace(/^Not/, 'not')}`, source, excused };
    });
  const configs = setup.findings.filter(
    ({ rule, severity, source }) =>
      rule === 'broken-file' && severity === 'error' && !/\.mdc?$/.test(source?.path ?? ''),
  );
  const broken = [...(project.problem ? [project.problem] : []), ...configs];
  return [...servers, ...broken.map(({ message, source }): Gap => ({ kind: 'file', message, source }))];
}

/** What each glob gave, and what the files could not tell. The reader remembers files, so nothing is parsed again. */
export async function coverageOf(
  { place: { tree }, project, definedTools }: Analysis,
  tools: readonly ToolCost[],
  search: Walk | undefined,
): Promise<{ globs: GlobYield[]; gaps: Gap[] }> {
  const { sources, agents } = project.settings;
  const patterns = unique([sources, ...Object.values(agents ?? {}).map((agent) => agent.tools)].flatMap(asStrings));
  const walks = patterns.map((pattern) => ({ pattern, ...glob(tree, dirname(project.path), toSlashes(pattern)) }));
  const paths = unique([
    ...walks.flatMap(({ files }) => files),
    ...(search?.files ?? []),
    ...definedTools.map(({ file }) => file.path),
  ]).filter(isSourceFile);
  const reader = await sourceReaderFor(paths);
  const gaps: Gap[] = [];
  const keys = new Map<string, string[]>();
  for (const path of paths) {
    const file = tree.read(path);
    const found = file && 'text' in file ? reader.tools(file, tree) : undefined;
    if (file && !found)
      gaps.push(fileGap(path, 'problem' in file ? file.problem : 'it is too large or too deeply nested to parse'));
    keys.set(path, found?.tools.map(keyOf) ?? []);
    for (const place of found?.gaps.filter((gap) => reader.remains(gap, paths, tree)) ?? [])
      gaps.push({ kind: 'unnamed', message: `This line ${place.why}.`, source: locate(place.file, place) });
  }
  for (const { pattern, files, problem } of [...walks, ...(search ? [{ pattern: 'the folder', ...search }] : [])]) {
    if (problem) gaps.push({ kind: 'glob', message: `The search of ${pattern} ended early: ${problem}.` });
    else if (files.length === 0 && asStrings(sources).includes(pattern))
      gaps.push({ kind: 'glob', message: `${pattern} matches no file.` });
  }
  const globs = walks.map(({ pattern, files }) => {
    const data = new Set(files.filter((path) => !keys.has(path)));
    const inData = tools.filter(({ source }) => source && data.has(source.path)).length;
    const inCode = unique(files.flatMap((path) => keys.get(path) ?? [])).length;
    return { pattern, files: files.length, tools: inData + inCode };
  });
  return { globs, gaps: uniqueBy(gaps, ({ message, source }) => `${message} ${source?.path}:${source?.line}`) };
}
