import type { Analysis } from '../../analysis/analysis';
import type { Lever } from '../../clients/client';
import { sectionsOf } from '../../formats/markdown';
import { lineStartsOf, restOfLine, startOfLine } from '../../formats/text';
import { candidatesIn, type Candidate } from './candidates';
import { Destinations, landsOnDemand, LINKED_FOLDERS } from './destinations';
import { renumbersLinkedHeading } from './extract';
import { mapLever, moveLever, readsTheSameAsSkill, type ImportSite } from './levers';
import { contains, importsOf } from './links';
import { scopeLever } from './scope';
import { bodyOf, textOf } from './sections';
import { isUpfront, preloadedSources, sourceAt, type Source } from './sources';

/** The ways to load the project's own instructions on demand. Any set of them can be applied together. */
export function textLevers(analysis: Analysis): Lever[] {
  const preloaded = preloadedSources(analysis);
  const sources = preloaded.filter((source) => !isUpfront(analysis, source));
  const scopes = new Map(sources.map((source) => [source, scopeLever(analysis, source)]));
  const candidates = sources.flatMap((source) => (scopes.get(source) ? [] : candidatesIn(analysis, source)));
  const build = (destinations: Destinations, skillsFolder?: string): Lever[] =>
    candidates.map((candidate) => {
      const reserved = candidates.filter(({ source }) => source === candidate.source).map(({ removed }) => removed);
      const setting = { analysis, destinations, reserved };
      return candidate.index
        ? mapLever(setting, candidate, onlyImportOf(analysis, candidate, preloaded, candidates))
        : moveLever(setting, candidate, readsTheSameAsSkill(candidate) ? skillsFolder : undefined);
    });
  const moves =
    placed(analysis, (destinations) => build(destinations, analysis.client.skillsFolder)) ?? placed(analysis, build);
  return [...(moves ?? []), ...[...scopes.values()].flatMap((lever) => lever ?? [])];
}

/** The ways to move the section whose heading is on `line`, counted from 1. They are alternatives: apply one. */
export function headingLevers(analysis: Analysis, path: string, line: number): Lever[] {
  const source = sourceAt(analysis, path);
  if (!source) return [];
  const offset = lineStartsOf(source.file.text)[line - 1] ?? -1;
  const section = sectionsOf(source.file).find(({ start, bodyStart }) => start <= offset && offset < bodyStart);
  const removed = section && bodyOf(source.file, section);
  if (!removed || renumbersLinkedHeading(source.file, removed)) return [];
  const candidate = { source, section, removed };
  const moveTo = (skillsFolder?: string): Lever[] =>
    placed(analysis, (destinations) => [
      moveLever({ analysis, destinations, reserved: [] }, candidate, skillsFolder),
    ]) ?? [];
  const { skillsFolder } = analysis.client;
  return [
    ...(skillsFolder !== undefined && readsTheSameAsSkill(candidate) ? moveTo(skillsFolder) : []),
    ...moveTo().map((lever) => ({ ...lever, id: lever.id.replace(/^move:/, 'link:') })),
  ];
}

/** The levers for the first folder in which their files stay out of every request. */
function placed(analysis: Analysis, build: (destinations: Destinations) => Lever[]): Lever[] | undefined {
  for (const folder of LINKED_FOLDERS) {
    const levers = build(new Destinations(analysis, folder));
    if (landsOnDemand(analysis, levers)) return levers;
  }
  return undefined;
}

/** The one import by which an index is loaded, where a map can take its place. */
function onlyImportOf(
  { place }: Analysis,
  { source, section, isWholeFile }: Candidate,
  sources: readonly Source[],
  candidates: readonly Candidate[],
): ImportSite | undefined {
  const { file, items } = source;
  const isSelfContained = isWholeFile && section.start === 0 && importsOf(file).length === 0;
  if (!isSelfContained || items.some(({ kind }) => kind !== 'import')) return undefined;
  const [site, ...others] = sources.flatMap((importer) =>
    importsOf(importer.file)
      .filter(({ target }) => place.tree.realPath(target) === file.path)
      .map(({ start, end }) => ({ importer, start, end })),
  );
  if (!site || others.length > 0) return undefined;
  const { text } = site.importer.file;
  const line = textOf(site.importer.file, restOfLine(text, startOfLine(text, site.start)));
  const mayMove = candidates.some((other) => other.source === site.importer && contains(other.removed, site));
  return line.trimEnd() === textOf(site.importer.file, site) && !mayMove ? site : undefined;
}
