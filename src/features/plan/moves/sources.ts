import { basename, dirname } from 'node:path';
import type { Analysis } from '../../../analysis/analysis';
import { groupBy } from '../../../base/collections';
import { isInside, relativeSlashed } from '../../../files/paths';
import { readIfPossible, type TextFile } from '../../../files/tree';
import { sectionsOf, slugOf, type Section } from '../../../formats/markdown';
import type { ScannedItem } from '../../../report/item';
import { anchorAt } from '../../../formats/anchors';

/** A file that text can be moved out of. */
export interface Source {
  /** Read at its real path. */
  readonly file: TextFile;
  readonly name: string;
  /** Each way by which the client reaches it. */
  readonly items: readonly ScannedItem[];
}

export function sourceAt({ place, setup }: Analysis, path: string, items: Source['items'] = []): Source | undefined {
  const file = readIfPossible(place.tree, place.tree.realPath(path));
  return file?.validUtf8 && file.utf16Text === undefined && isInside(place.root, file.path)
    ? { file, name: relativeSlashed(setup.context.namedFrom, file.path), items }
    : undefined;
}

/** The project's own files that are sent on every turn, each once. */
export function preloadedSources(analysis: Analysis): Source[] {
  const sent = analysis.items.filter(
    ({ kind, scope, load }) =>
      scope === 'project' && load === 'always' && ['instruction', 'rule', 'import'].includes(kind),
  );
  return [...groupBy(sent, ({ file }) => file && analysis.place.tree.realPath(file.path))]
    .flatMap(([path, items]) => (path === undefined ? [] : (sourceAt(analysis, path, items) ?? [])))
    .filter(({ name }) => /(\.(md|mdc|markdown|txt)|rules)$/i.test(name) && !name.includes('node_modules/'));
}

/** Such as `AGENTS.md#releases`. */
export function subjectOf({ file, name }: Source, section: Section): string {
  return `${name}#${anchorAt(file, section)}`;
}

/** Whether `upfront` names the file or, given a section, its heading: by itself, or after the file and `#`. */
export function isUpfront({ project }: Analysis, source: Source, section?: Section): boolean {
  const names = [
    source.name,
    relativeSlashed(dirname(project.path), source.file.path),
    ...source.items.flatMap(({ id, name }) => [id, name]),
  ];
  return (project.settings.upfront ?? []).some(({ item }) => {
    const [, file = '', heading] = /^(?:move:|map:|scope:)?(?:\.\/)?([^#]*)(?:#+\s*(.*))?$/s.exec(item) ?? [];
    if (!section) return heading === undefined && names.includes(file);
    const slug = slugOf(heading ?? file);
    const isHeading = slug === slugOf(section.title) || subjectOf(source, section) === `${source.name}#${slug}`;
    return isHeading && (heading === undefined || file === '' || names.includes(file));
  });
}

export function upfrontSections(analysis: Analysis, source: Source): Section[] {
  return sectionsOf(source.file).filter((section) => isUpfront(analysis, source, section));
}

/** Whether the client gets it, at once or on demand. */
export function isSentBy({ items, place }: Analysis, { file }: Source): boolean {
  return items.some(({ load, source }) => load !== 'never' && source && place.tree.realPath(source.path) === file.path);
}

/** People read such a file too, so it keeps its text even when an agent imports it. */
export function isForPeople({ file }: Source): boolean {
  return /^(readme|contributing|changelog|security|code.of.conduct|licen[sc]e)\b/i.test(basename(file.path));
}
