import type { Analysis } from '../../../analysis/analysis';
import type { Session } from '../../../analysis/session';
import { unique } from '../../../base/collections';
import type { Lever } from '../../../clients/client';
import { sectionsOf } from '../../../formats/markdown';
import { contains, overlaps, restOfLine, startOfLine, type Span } from '../../../formats/text';
import { repeatLevers } from '../repeats';
import { candidatesIn, wishedIn, type Candidate } from './candidates';
import { withDependents } from './dependents';
import { homesOf } from './destinations';
import { cutOff, groundOf, movesTo } from './ground';
import { unimportLever, type ImportSite } from './levers';
import { importsOf } from '../../../formats/links';
import { notesOn } from './notes';
import { isGenerated } from '../../../formats/regions';
import { holdsPointer } from './phrases';
import { scopeLever, wishedScopeLever } from './scope';
import { textOf } from './sections';
import { isForPeople, isUpfront, preloadedSources, subjectOf, type Source } from './sources';
import { isAbout, type Wish } from './wish';

/**
 * The ways to load the project's own instructions on demand, and why some text stays. Any set of them can be applied
 * together. Text goes only where each of `readers` that gets it today can open it. In a file with wishes, only what they name moves.
 */
export function textLevers(
  session: Session,
  clients: readonly Analysis[],
  readers = clients,
  wishes: readonly Wish[] = [],
): { levers: Lever[]; notes: string[] } {
  const [analysis] = clients as [Analysis];
  const ground = groundOf(session, clients, readers);
  const preloaded = preloadedSources(analysis);
  const sources = preloaded.filter((source) => !isUpfront(analysis, source));
  const wishesFor = ({ name }: Source): Wish[] => wishes.filter((wish) => isAbout(wish, name));
  const scopeOf = (source: Source): Lever | undefined => {
    const wish = wishesFor(source).find(({ subject }) => subject === source.name);
    // A scope would take the lines that must stay along with the rest.
    if (wish?.stays || wish?.keep?.length) return undefined;
    // The author's own globs come before a model's.
    const own = scopeLever(analysis, source);
    if (!wish || (own && !own.optional)) return own;
    return wishedScopeLever(analysis, source, wish) ?? own;
  };
  const scopes = new Map(sources.map((source) => [source, scopeOf(source)]));
  const repeated = repeatLevers(clients).flatMap(({ edits }) => edits.filter((edit) => edit.type === 'replace'));
  const candidates = sources.flatMap((source) => {
    const scope = scopes.get(source);
    if (scope && !scope.optional) return [];
    const taken = repeated.filter(({ path }) => path === source.file.path);
    const own = wishesFor(source);
    if (isForPeople(source)) return taken.length > 0 ? [] : (wishedIn(analysis, source, wholeWish(source, own)) ?? []);
    return own.length > 0 ? allWishedIn(analysis, source, own, taken) : candidatesIn(analysis, source, taken);
  });
  const moves = new Map<Candidate, Lever>();
  for (const candidate of candidates) {
    const { file } = candidate.source;
    const site = onlyImportOf(analysis, candidate, preloaded, candidates);
    // The pointer quotes the text in the file that imported it.
    const isKept =
      site && ground.visibility.isKept(file, site.importer.file.path) && file.mode === site.importer.file.mode;
    if (!isKept || cutOff(ground, site.importer, file.path).length > 0) continue;
    // Whether every task needs a README is for its owner to say.
    const optional = isForPeople(candidate.source) && candidate.wish?.trigger === undefined;
    moves.set(candidate, { ...unimportLever(analysis, candidate, site), optional });
  }
  const cuttable = candidates.filter(({ source }) => !isForPeople(source));
  for (const home of Object.values(homesOf(clients)).flat()) {
    const waiting = cuttable.filter((candidate) => !moves.has(candidate));
    for (const [candidate, lever] of movesTo(ground, home, waiting, candidates)) moves.set(candidate, lever);
  }
  const checked = withDependents(analysis, ground.visibility);
  for (const [candidate, lever] of moves) moves.set(candidate, checked(candidate.source, lever));
  const stuck = unique(cuttable.filter((candidate) => !moves.has(candidate)).map(({ source }) => source));
  return {
    levers: [...candidates.map((candidate) => moves.get(candidate)), ...scopes.values()].flatMap(
      (lever) => lever ?? [],
    ),
    notes: notesOn(ground, sources, stuck),
  };
}

function wholeWish({ name }: Source, wishes: readonly Wish[]): Wish {
  return { subject: name, keep: [], trigger: wishes.find(({ subject }) => subject === name)?.trigger };
}

/** What the wishes for one file move. Of two that overlap the outer one wins, unless something in it is to stay. */
function allWishedIn(analysis: Analysis, source: Source, wishes: readonly Wish[], taken: readonly Span[]): Candidate[] {
  const { file } = source;
  const staying = new Set(wishes.filter(({ stays }) => stays).map(({ subject }) => subject));
  const fixed = sectionsOf(file)
    .filter((section) => staying.has(subjectOf(source, section)) || isUpfront(analysis, source, section))
    .map(({ start, bodyStart }) => ({ start, end: bodyStart }));
  const blocked = [...taken, ...fixed];
  const wished = wishes
    .flatMap((wish) => (wish.stays ? [] : (wishedIn(analysis, source, wish) ?? [])))
    .sort((a, b) => a.sections[0].start - b.sections[0].start);
  const chosen: Candidate[] = [];
  for (const candidate of wished) {
    const span = { start: candidate.sections[0].start, end: candidate.removed.end };
    if (holdsPointer(textOf(file, span)) || blocked.some((other) => overlaps(other, span))) continue;
    blocked.push(span);
    chosen.push(candidate);
  }
  return chosen;
}

/** The one import by which a file is loaded, where a pointer can take its place. */
function onlyImportOf(
  { place }: Analysis,
  { source, sections: [section], kept, isWholeFile }: Candidate,
  sources: readonly Source[],
  candidates: readonly Candidate[],
): ImportSite | undefined {
  const { file, items } = source;
  const isSelfContained = isWholeFile && section.start === 0 && kept.length === 0 && importsOf(file).length === 0;
  if (!isSelfContained || items.some(({ kind }) => kind !== 'import')) return undefined;
  const [site, ...others] = sources.flatMap((importer) =>
    importsOf(importer.file)
      .filter(({ target }) => place.tree.realPath(target) === file.path)
      .map(({ start, end }) => ({ importer, start, end })),
  );
  if (!site || others.length > 0 || isGenerated(site.importer.file, site)) return undefined;
  const { text } = site.importer.file;
  const line = textOf(site.importer.file, restOfLine(text, startOfLine(text, site.start)));
  const mayMove = candidates.some((other) => other.source === site.importer && contains(other.removed, site));
  return line.trimEnd() === textOf(site.importer.file, site) && !mayMove ? site : undefined;
}
