import { basename, dirname } from 'node:path';
import type { Analysis } from '../../analysis/analysis';
import { dismissals } from '../../analysis/lintInput';
import { repeatedPairs, type Pair } from '../../analysis/repeats';
import type { Repeat } from '../../analysis/repeats/match';
import { isPersonal, sentFiles, type Sent } from '../../analysis/repeats/sent';
import { groupBy, unique } from '../../base/collections';
import { memoByObject } from '../../base/memo';
import { listOf } from '../../base/wording';
import type { Lever } from '../../clients/client';
import type { Setup } from '../../clients/setup';
import { relativeSlashed } from '../../files/paths';
import { Visibility } from '../../files/visibility';
import { changesIfPossible, type Edit } from '../../formats/edits';
import { sectionsOf } from '../../formats/markdown';
import { overlaps } from '../../formats/text';
import { leverId } from './moves/names';
import { isGenerated, isSeparable } from './moves/regions';
import { scopeLever } from './moves/scope';
import { isForPeople, isUpfront, preloadedSources, type Source } from './moves/sources';
import { effectOn } from './recount';
import { removalsOf } from './removals';

const FOLLOWS_IMPORTS = /^(CLAUDE|GEMINI)\.md$/;
const HAS_OTHER_READERS = /^(AGENTS|README|CONTRIBUTING)\b/i;
const KEPT_IN_STEP = /\b(sync(ed|hroni[sz]ed?)?|mirror(s|ed)?)\b/i;
const OPENING_CHARACTERS = 500;

/** One step for each file that repeats text. The first of two copies is in no step, so any set of them leaves one. */
export const repeatLevers = memoByObject((clients: readonly Analysis[]): Lever[] => {
  const [analysis] = clients as [Analysis];
  const { project, setup, items } = analysis;
  if (project.settings.rules?.['repeated-text'] === 'off') return [];
  const sources = new Map(preloadedSources(analysis).map((source) => [source.file.path, source]));
  const scopeOf = memoByObject(({ realPath }: Sent) => {
    const source = sources.get(realPath);
    return source && scopeLever(analysis, source);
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
      Number(Boolean(scopeOf(a))) - Number(Boolean(scopeOf(b))) ||
      Number(isGenerated(b.file)) - Number(isGenerated(a.file)),
  );
  const isDismissed = dismissals(project, []);
  // Rules that are about to apply to different files each need their own copy.
  const staysTogether = ({ original, copy, repeats }: Pair): boolean =>
    copy === original || !scopeOf(original) || repeats[0].isInNearCopy;
  const pairs = repeatedPairs(analysis, ranked).filter(
    (pair) => !isDismissed('repeated-text', pair.subjects) && staysTogether(pair),
  );
  return [...groupBy(pairs, ({ copy }) => copy.realPath)].flatMap(([path, group]) => {
    const source = sources.get(path);
    if (!source || isUpfront(analysis, source) || isForPeople(source)) return [];
    return leverOf(clients, source, group) ?? [];
  });
});

function isAgentsFile({ realPath }: Sent): boolean {
  return basename(realPath) === 'AGENTS.md';
}

function endsIn(setup: Setup): Map<string, number> {
  return new Map(sentFiles(setup).map(({ realPath, end }) => [realPath, end]));
}

/** The step that costs nobody anything if there is one, and otherwise the whole saving for the user to judge. */
function leverOf(clients: readonly Analysis[], source: Source, pairs: readonly Pair[]): Lever | undefined {
  const [analysis] = clients as [Analysis];
  const { file, name } = source;
  const pinned = sectionsOf(file).filter((section) => isUpfront(analysis, source, section));
  const all = pairs
    .flatMap(({ repeats }) => repeats)
    .filter((repeat) => isSeparable(file, repeat))
    .filter((repeat) => !pinned.some((section) => overlaps(section, repeat)))
    .sort((a, b) => a.start - b.start);
  if (all.length === 0) return undefined;
  const lever = (repeats: readonly Repeat[], edits: Edit[], givesUp: string, safe: boolean): Lever => {
    const names = originalsOf(repeats).map(({ realPath, item }) => (realPath === file.path ? 'itself' : item.name));
    const title = `Remove from ${name} what it repeats of ${listOf(names)}`;
    return { id: leverId('repeat', name), title, givesUp, edits, safe, optional: !safe };
  };
  const nothing = 'Nothing. The text is still sent once, and every line that differs stays.';
  const plain = removalsOf(file, all);
  const lossOf = lossesWith(clients, source, plain);
  if (!all.some(lossOf)) return lever(all, plain, nothing, true);

  const [original, ...others] = originalsOf(all).filter(({ realPath }) => realPath !== file.path);
  const path = original && others.length === 0 ? relativeSlashed(dirname(file.path), original.realPath) : '';
  if (all[0]?.isInNearCopy && FOLLOWS_IMPORTS.test(basename(file.path)) && /^\S+$/.test(path)) {
    const edits = removalsOf(file, all, `@${path}`);
    const changes = changesIfPossible(analysis.place.tree, edits);
    const [own = 0, ...theirs] = clients.map((client) => effectOn(client, changes).tokens);
    // The import also brings what only the other file says, which must stay small beside the saving.
    const pays = own < 0 && theirs.every((more) => more < -own / 2);
    if (pays && !all.some(lossesWith(clients, source, edits)))
      return lever(all, edits, `${nothing} ${name} imports ${path} for the agents that do not read that file.`, true);
  }
  const harmless = all.filter((repeat) => !lossOf(repeat));
  if (harmless.length > 0) return lever(harmless, removalsOf(file, harmless), nothing, true);
  return lever(all, plain, unique(all.map(lossOf)).join(' '), false);
}

function originalsOf(repeats: readonly Repeat[]): Sent[] {
  return unique(repeats.flatMap(({ originals }) => originals.map(({ sent }) => sent)));
}

/** Says of a repeat who would be without its text after the edits, if anyone. */
function lossesWith(
  clients: readonly Analysis[],
  { file, name }: Source,
  edits: readonly Edit[],
): (repeat: Repeat) => string | undefined {
  const [{ place, setup }] = clients as [Analysis];
  const changes = changesIfPossible(place.tree, edits);
  const readers = clients
    .filter(({ items }) =>
      items.some(({ load, source }) => load !== 'never' && source && place.tree.realPath(source.path) === file.path),
    )
    .map((client) => ({ label: client.client.label, ends: endsIn(effectOn(client, changes).after) }));
  const visibility = new Visibility(place.tree, setup.context.host, place.root);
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
      elsewhere.some(
        ({ sent, piece }) => (piece.children[0]?.previousEnd ?? piece.end) > (ends.get(sent.realPath) ?? 0),
      ),
    );
    if (losers.length > 0) return `${listOf(losers.map(({ label }) => label))} would no longer get this text.`;
    return elsewhere.map(({ sent }) => doubtAbout(sent)).find(Boolean);
  };
}
