import { basename } from 'node:path';
import { groupBy, unique, uniqueBy } from '../../base/collections';
import { sha256 } from '../../base/hash';
import { lazy, memoByObject } from '../../base/memo';
import { relativeSlashed } from '../../files/paths';
import type { TextFile } from '../../files/tree';
import { anchorAt } from '../../formats/anchors';
import { above, isHeading, type Piece } from '../../formats/outline';
import { locate } from '../../formats/text';
import { crossings, generatedEdits, newContexts, newFindings, scopeChanges, unlisted, type Sides } from './checks';
import { FATES, outcomesOf, type Outcome } from './fates';
import { forceOf } from './orders';
import { DOCUMENT, forceOfPassage, passagesOf, sentencesOf, textOf, type Passage } from './passages';
import { sentPassages } from './reach';
import { citedHeadings, deadLinks, writersOf, type Remark } from './references';
import type { Repository } from './repository';

export type { Remark, Sides };

export interface Place {
  readonly path: string;
  readonly line: number;
}

export interface AuditedPassage {
  readonly id: string;
  readonly fate: Outcome['fate'];
  readonly text: string;
  readonly isRule: boolean;
  readonly from: Place;
  readonly to?: Place;
  readonly reason?: string;
  /** The ids of its section, of those around that, and of its file. A reason for any of them covers it. */
  readonly sections: readonly string[];
  readonly heading?: string;
  /** For a rewording: what stands there now, and the negations, obligations, numbers, paths and commands that do not. */
  readonly newText?: string;
  readonly dropped?: readonly string[];
  /** What leads an agent to `to`. Absent where that is sent on every turn. */
  readonly trigger?: string;
  readonly triggerIn?: string;
  /** It is a rule that left the prompt, and its orders did not stay behind in other text. */
  readonly isDeferredRule?: boolean;
  /** The agents for which it has this fate, where others fare better. */
  readonly clients?: readonly string[];
}

export interface Audit {
  readonly ok: boolean;
  /** The project's own tokens on every turn. */
  readonly clients: readonly {
    readonly client: string;
    readonly label: string;
    readonly before: number;
    readonly after: number;
  }[];
  readonly passages: readonly AuditedPassage[];
  readonly problems: readonly Remark[];
  /** Worth knowing, and no reason to fail. */
  readonly notes: readonly Remark[];
}

export function isLost({ fate }: Pick<AuditedPassage, 'fate'>): boolean {
  return fate === 'deleted' || fate === 'unreachable';
}

/** From the file's name and the old text, so it outlasts every other edit. The letter keeps YAML from reading a number. */
export function idsIn(file: TextFile, root: string): Map<number, string> {
  const name = relativeSlashed(root, file.path);
  const copies = [...groupBy(passagesOf(file), ({ key }) => key).values()];
  return new Map(
    copies.flatMap((all) => all.map(({ start, key }, n) => [start, `p${sha256(`${name}\n${n}\n${key}`).slice(0, 7)}`])),
  );
}

/** Where each passage went that an agent got on every turn, and what the change broke. `reasons` are by id. */
export async function auditOf(
  repository: Repository,
  sides: readonly Sides[],
  reasons: Readonly<Record<string, string>> = {},
): Promise<Audit> {
  const { root } = repository;
  const inUse = sides
    .flatMap(({ before, after }) => [...before.items, ...after.items])
    .flatMap(({ source }) => (source ? repository.after.realPath(source.path) : []));
  const touched = unique([...inUse, ...repository.removed()]).filter(
    (path) => DOCUMENT.test(path) && repository.changed.has(path),
  );
  const older = touched.filter((path) => repository.before.kind(path));
  const follow = async ({ before, after }: Sides): Promise<(Outcome & { label: string })[]> =>
    (await outcomesOf(before, after, repository)).map((outcome) => ({ ...outcome, label: after.client.label }));
  const [mentioning, ...outcomes] = await Promise.all([
    repository.mentioning(unique(older.map((path) => basename(path)))),
    ...sides.map(follow),
  ]);
  const all = outcomes.flat();
  const idsOf = memoByObject((file: TextFile) => idsIn(file, root));
  const placeOf = ({ file, start }: Passage): Place => ({
    path: file.path,
    line: locate(file, { start, end: start }).line,
  });
  const readers = groupBy(
    sides.flatMap(({ before }) => unique(sentPassages(before).map(({ file }) => file.path))),
    String,
  );
  const bare = (words: string): string => words.replace(/[^\p{L}\p{N}]/gu, '');
  const stillSent = sides.map(({ after }) => lazy(() => new Set(sentPassages(after).flatMap(sentencesOf).map(bare))));
  const ordersStay = (old: Passage): boolean => {
    const orders = sentencesOf(old).filter(forceOf).map(bare);
    return orders.length > 0 && stillSent.every((sent) => orders.every((order) => sent().has(order)));
  };
  const passages = [...groupBy(all, ({ old }) => idsOf(old.file).get(old.start) ?? '')].map(
    ([id, group]): AuditedPassage => {
      const [{ old, fate, to, route, dropped } = group[0]] = group.toSorted(
        (a, b) => FATES.indexOf(a.fate) - FATES.indexOf(b.fate),
      );
      const name = relativeSlashed(root, old.file.path);
      const sectionOf = (piece: Piece): string => `${name}#${anchorAt(old.file, piece)}`;
      const sections = [...above(old.piece).filter(isHeading).map(sectionOf), name];
      const isRule = forceOfPassage(old) !== undefined;
      const clients = group.filter((one) => one.fate === fate).map(({ label }) => label);
      return {
        ...{
          id,
          fate,
          text: textOf(old),
          isRule,
          from: placeOf(old),
          to: to && placeOf(to),
        },
        reason: [id, ...sections].map((key) => (Object.hasOwn(reasons, key) ? reasons[key] : undefined)).find(Boolean),
        ...{ sections, heading: old.heading?.words, newText: dropped && to && textOf(to), dropped },
        ...{ trigger: route?.trigger, triggerIn: route?.triggerIn },
        isDeferredRule: (isRule && route?.trigger !== undefined && !ordersStay(old)) || undefined,
        clients: clients.length < (readers.get(old.file.path)?.length ?? 0) ? clients : undefined,
      };
    },
  );
  passages.sort(
    (a, b) => Number(a.from.path > b.from.path) - Number(a.from.path < b.from.path) || a.from.line - b.from.line,
  );

  const given = unique(all.flatMap(({ to }) => to?.file.path ?? []));
  const isEdited = (path: string): boolean => repository.changed.has(path) || !repository.before.kind(path);
  const edited = unique([...touched, ...given.filter((path) => DOCUMENT.test(path) && isEdited(path))]);
  const sent = older.filter((path) => readers.has(path));
  const scopes = scopeChanges(repository);
  const rejected = sides.flatMap((side) =>
    newFindings(side, 'rejected', ['rejected', 'broken-file', 'listing-budget', 'cut-off']),
  );
  const problems = uniqueBy(
    [
      ...deadLinks(repository, edited, mentioning),
      ...sent.flatMap((path) => citedHeadings(repository, path, mentioning)),
      ...generatedEdits(repository, (sides[0] as Sides).after, all),
      ...crossings(repository, sides, all),
      ...rejected,
      ...unlisted(repository, sides, all).filter(
        ({ source }) => !rejected.some((one) => one.source?.path === source?.path),
      ),
      ...scopes.problems,
    ],
    (problem) => JSON.stringify(problem),
  );
  return {
    ok: problems.length === 0 && !passages.some((passage) => isLost(passage) && !passage.reason),
    clients: sides.map(({ before, after }) => ({
      client: after.client.id,
      label: after.client.label,
      before: before.ownTokens(),
      after: after.ownTokens(),
    })),
    passages,
    problems,
    notes: [
      ...uniqueBy(sides.flatMap(newContexts), ({ message }) => message),
      ...sides.flatMap((side) => newFindings(side, 'always-loaded', ['always-loaded', 'sent-twice'])),
      ...scopes.notes,
      ...sent.flatMap((path) => writersOf(repository, path, mentioning)),
    ],
  };
}
