import type { Analysis } from '../../../analysis/analysis';
import type { Lever } from '../../../clients/client';
import { generatorOf } from '../../../formats/generators';
import { overlaps, type Span } from '../../../formats/text';
import type { Agents } from '../../trial';
import { repeatLevers } from '../repeats';
import { copiedBy, wishedIn, type Candidate } from './candidates';
import { homesOf } from './destinations';
import { groundOf, movesTo, unimportOf } from './ground';
import { notesOn } from './notes';
import { offersIn } from './offers';
import { scopeLever } from './scope';
import { isForPeople, isUpfront, preloadedSources, upfrontSections, type Source } from './sources';
import type { Wish } from './wish';

/**
 * What the wishes move, which must not overlap, the maps and scopes, and the heaviest of the rest for the user to choose from.
 * Any set of them can be applied together. Text goes only where each of `readers` that gets it today can open it.
 */
export function textLevers(
  clients: Agents,
  readers: readonly Analysis[] = clients,
  wishes: readonly Wish[] = [],
): { levers: Lever[]; notes: string[] } {
  const [analysis] = clients;
  const ground = groundOf(clients, readers);
  const sources = preloadedSources(analysis).filter(
    (source) => !isUpfront(analysis, source) && !generatorOf(analysis.place.tree, source.file.path),
  );
  const certain = repeatLevers(clients).flatMap(({ edits, optional }) => (optional ? [] : edits));
  const repeated = certain.filter((edit) => edit.type === 'replace');
  const scopes = new Map<Source, Lever>();
  const taken = new Map<Source, Span[]>();
  const wished = sources.flatMap((source) => {
    const own = wishes.filter(({ subject }) => `${subject}#`.startsWith(`${source.name}#`));
    const whole = own.find(({ subject }) => subject === source.name);
    const scope = scopeLever(analysis, source, whole);
    if (scope) scopes.set(source, scope);
    if (scope && !scope.optional) return [];
    const blocked = [...repeated.filter(({ path }) => path === source.file.path), ...upfrontSections(analysis, source)];
    const chosen = own
      .flatMap((wish) => (wish.stays ? [] : (wishedIn(analysis, source, wish) ?? [])))
      .filter((candidate) => !blocked.some((span) => overlaps(span, copiedBy(candidate))));
    taken.set(source, [...blocked, ...chosen.map(copiedBy)]);
    return chosen;
  });
  const candidates = [...wished, ...offersIn(analysis, taken)];
  const moves = new Map<Candidate, Lever>();
  for (const candidate of candidates) {
    const lever = unimportOf(ground, candidate, candidates);
    if (lever) moves.set(candidate, lever);
  }
  for (const home of homesOf(clients).flat()) {
    const waiting = candidates.filter((candidate) => !moves.has(candidate) && !isForPeople(candidate.source));
    for (const [candidate, lever] of movesTo(ground, home, waiting, candidates)) moves.set(candidate, lever);
  }
  const served = new Set([...scopes.keys(), ...[...moves.keys()].map(({ source }) => source)]);
  const unserved = sources.filter((source) => !served.has(source));
  const levers = [...candidates.flatMap((candidate) => moves.get(candidate) ?? []), ...scopes.values()];
  return { levers, notes: notesOn(ground, unserved, candidates) };
}
