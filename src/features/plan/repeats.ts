import { basename, dirname } from 'node:path';
import type { Analysis } from '../../analysis/analysis';
import { dismissals } from '../../analysis/lintInput';
import { repeatedPairs, type Pair } from '../../analysis/repeats';
import { contextOf, saysTheSame } from '../../analysis/repeats/context';
import { provenRepeatsIn, repeatsIn, type Repeat } from '../../analysis/repeats/match';
import { isPersonal, sentFiles, type Sent } from '../../analysis/repeats/sent';
import { groupBy, unique } from '../../base/collections';
import { memoByObject } from '../../base/memo';
import { listOf, plural } from '../../base/wording';
import type { Lever } from '../../clients/client';
import { CLIENTS } from '../../clients/registry';
import type { Setup } from '../../clients/setup';
import { relativeSlashed } from '../../files/paths';
import { Visibility } from '../../files/visibility';
import { changesIfPossible, type Edit } from '../../formats/edits';
import { ownEnd } from '../../formats/outline';
import { isGenerated, isSeparable } from '../../formats/regions';
import { contains, overlaps } from '../../formats/text';
import type { Agents } from '../trial';
import { leverId } from './moves/names';
import { scopeLever } from './moves/scope';
import { isForPeople, isSentBy, isUpfront, preloadedSources, upfrontSections, type Source } from './moves/sources';
import { effectOn } from './recount';
import { removalsOf } from './removals';

const HAS_OTHER_READERS = /^(AGENTS|README|CONTRIBUTING)\b/i;
const KEPT_IN_STEP = /\b(sync(ed|hroni[sz]ed?)?|mirror(s|ed)?)\b/i;
const POINTS_AT_SECTION = /\b(next|previous|following|preceding) sections?\b|\bsections? (above|below)\b/i;
const OPENING_CHARACTERS = 500;
const MOST_DOUBTS = 3;

/** One step for each file that repeats text. The first of two copies is in no step, so any set of them leaves one. */
export const repeatLevers = memoByObject((clients: Agents): Lever[] => {
  const [analysis] = clients;
  const { project, setup, items } = analysis;
  if (project.settings.rules?.['repeated-text'] === 'off') return [];
  const sources = new Map(preloadedSources(analysis).map((source) => [source.file.path, source]));
  const willBeScoped = memoByObject(({ realPath }: Sent) => {
    const source = sources.get(realPath);
    const scope = source && scopeLever(analysis, source);
    return scope !== undefined && !scope.optional;
  });
  const files = sentFiles(setup, items).filter((sent) => sources.has(sent.realPath));
  if (repeatedPairs(analysis, files).length === 0) return [];
  const readers = clients.map((client) => endsIn(client.setup));
  const reachOf = (sent: Sent): number =>
    isPersonal(sent) ? 0 : readers.filter((ends) => ends.has(sent.realPath)).length;
  // The copy that stays is the one that most clients get, that will not be scoped, and that a program would write back.
  const ranked = files.toSorted(
    (a, b) =>
      Number(isAgentsFile(b)) - Number(isAgentsFile(a)) ||
      reachOf(b) - reachOf(a) ||
      Number(willBeScoped(a)) - Number(willBeScoped(b)) ||
      Number(isGenerated(b.file)) - Number(isGenerated(a.file)),
  );
  const isDismissed = dismissals(project, []);
  // Rules that are about to apply to different files each need their own copy.
  const staysTogether = ({ original, copy, repeats }: Pair): boolean =>
    copy === original || !willBeScoped(original) || repeats[0].isInNearCopy;
  const isWanted = (pair: Pair): boolean => !isDismissed('repeated-text', pair.subjects) && staysTogether(pair);
  const [proven, all] = [provenRepeatsIn, repeatsIn].map((find) =>
    groupBy(repeatedPairs(analysis, ranked, find).filter(isWanted), ({ copy }) => copy.realPath),
  );
  return [...sources].flatMap(([path, source]) => {
    if (isUpfront(analysis, source) || isForPeople(source)) return [];
    const removable = (pairs: readonly Pair[] = []): Repeat[] => removableIn(analysis, source, pairs);
    const repeats = removable(proven?.get(path)?.filter((pair) => !isCommentedOn(pair)));
    return provenLever(clients, source, repeats) ?? judgedLever(clients, source, removable(all?.get(path)), repeats);
  });
});

function isCommentedOn({ copy, original }: Pair): boolean {
  return [copy, original].some(({ file }) => POINTS_AT_SECTION.test(file.text)) && !saysTheSame(copy, original);
}

function isAgentsFile({ realPath }: Sent): boolean {
  return basename(realPath) === 'AGENTS.md';
}

function endsIn(setup: Setup): Map<string, number> {
  return new Map(sentFiles(setup).map(({ realPath, end }) => [realPath, end]));
}

function removableIn(analysis: Analysis, source: Source, pairs: readonly Pair[]): Repeat[] {
  const pinned = upfrontSections(analysis, source);
  return pairs
    .flatMap(({ repeats }) => repeats)
    .filter((repeat) => isSeparable(source.file, repeat) && !pinned.some((section) => overlaps(section, repeat)))
    .sort((a, b) => a.start - b.start);
}

function leverOf({ file, name }: Source, repeats: readonly Repeat[], edits: Edit[], givesUp: string): Lever {
  const names = originalsOf(repeats).map(({ realPath, item }) => (realPath === file.path ? 'itself' : item.name));
  const title = `Remove from ${name} what it repeats of ${listOf(names)}`;
  return { id: leverId('repeat', name), kind: 'repeat', title, givesUp, edits };
}

/** All that is repeated, for the user to judge. It says who loses the text, and shows both places of what is not proven. */
function judgedLever(clients: Agents, source: Source, all: readonly Repeat[], proven: readonly Repeat[]): Lever[] {
  if (all.length === 0) return [];
  const edits = removalsOf(source.file, all);
  const doubts = all
    .filter((repeat) => !proven.some((other) => contains(other, repeat)))
    .map(({ sent, pieces: [piece], originals: [original] }) => {
      const copy = { sent, piece };
      return `The same words stand ${contextOf(copy, original)}, and ${contextOf(original, copy)}.`;
    });
  const shown = unique(doubts).slice(0, MOST_DOUBTS);
  const more = doubts.length > shown.length ? [`${plural(doubts.length, 'passage')} may mean something else.`] : [];
  const losses = unique(all.map(lossesWith(clients, source, edits)).filter(Boolean));
  return [{ ...leverOf(source, all, edits, [...shown, ...more, ...losses].join(' ')), optional: true }];
}

/** The step after which every agent still gets all of the text, if there is one. */
function provenLever(clients: Agents, source: Source, all: readonly Repeat[]): Lever | undefined {
  if (all.length === 0) return undefined;
  const [analysis] = clients;
  const { file, name } = source;
  const safe = all.every(({ sent }) => originalsOf(all).every((original) => saysTheSame(sent, original)));
  const lever = (repeats: readonly Repeat[], edits: Edit[], givesUp: string): Lever => ({
    ...leverOf(source, repeats, edits, givesUp),
    safe,
  });
  const nothing = safe
    ? 'Nothing. The text is still sent once.'
    : 'The text is still sent once, and every line that differs stays. Check that none of those is about a removed section.';
  const plain = removalsOf(file, all);
  const lossOf = lossesWith(clients, source, plain);
  if (!all.some(lossOf)) return lever(all, plain, nothing);

  const [original, ...others] = originalsOf(all).filter(({ realPath }) => realPath !== file.path);
  const path = original && others.length === 0 ? relativeSlashed(dirname(file.path), original.realPath) : '';
  const canImport = CLIENTS.some((client) => client.hasImports && client.instructionFile === basename(file.path));
  if (all[0]?.isInNearCopy && canImport && /^\S+$/.test(path)) {
    const edits = removalsOf(file, all, `@${path}`);
    const changes = changesIfPossible(analysis.place.tree, edits);
    const [own = 0, ...theirs] = clients.map((client) => effectOn(client, changes).tokens);
    // The import also brings what only the other file says, which must stay small beside the saving.
    const pays = own < 0 && theirs.every((more) => more < -own / 2);
    if (pays && !all.some(lossesWith(clients, source, edits)))
      return lever(all, edits, `${nothing} ${name} imports ${path} for the agents that do not read that file.`);
  }
  const harmless = all.filter((repeat) => !lossOf(repeat));
  // Text above a section that stays may govern it.
  const isApart = ({ pieces }: Repeat): boolean => pieces[0].kind === 'heading';
  if (harmless.length === 0 || !harmless.every(isApart)) return undefined;
  return lever(harmless, removalsOf(file, harmless), nothing);
}

function originalsOf(repeats: readonly Repeat[]): Sent[] {
  return unique(repeats.flatMap(({ originals }) => originals.map(({ sent }) => sent)));
}

/** Says of a repeat who would be without its text after the edits, if anyone. */
function lossesWith(clients: Agents, source: Source, edits: Edit[]): (repeat: Repeat) => string | undefined {
  const [[{ place }], { file, name }] = [clients, source];
  const changes = changesIfPossible(place.tree, edits);
  const readers = clients
    .filter((client) => isSentBy(client, source))
    .map((client) => ({ label: client.client.label, ends: endsIn(effectOn(client, changes).after) }));
  const visibility = new Visibility(place.tree, place.host, place.root);
  const opening = file.text.slice(0, OPENING_CHARACTERS);
  const doubtAbout = memoByObject((original: Sent): string | undefined => {
    const other = original.item.name;
    const isHidden = isPersonal(original) || !visibility.isKept(file, original.realPath);
    if (isHidden && !name.includes('.local.')) return `Whoever has ${name} may not have ${other}.`;
    if (KEPT_IN_STEP.test(opening) && opening.includes(basename(other)))
      return `${name} says that it is kept in step with ${other}, so the copy may be meant.`;
    return HAS_OTHER_READERS.test(basename(name)) && !isAgentsFile(original)
      ? `Whoever reads only ${name} loses this text.`
      : undefined;
  });
  return ({ originals }) => {
    const elsewhere = originals.filter(({ sent }) => sent.realPath !== file.path);
    const losers = readers.filter(({ ends }) =>
      elsewhere.some(({ sent, piece }) => ownEnd(piece) > (ends.get(sent.realPath) ?? 0)),
    );
    if (losers.length > 0) return `${listOf(losers.map(({ label }) => label))} would no longer get this text.`;
    return elsewhere.map(({ sent }) => doubtAbout(sent)).find(Boolean);
  };
}
