import { basename } from 'node:path';
import { groupBy, unique, uniqueBy } from '../../base/collections';
import { sha256 } from '../../base/hash';
import { lazy, memoByObject } from '../../base/memo';
import { compareNames } from '../../base/wording';
import { relativeSlashed } from '../../files/paths';
import type { TextFile } from '../../files/tree';
import { anchorAt } from '../../formats/anchors';
import { above, isHeading } from '../../formats/outline';
import { locate } from '../../formats/text';
import { crossings, generatedEdits, newContexts, newFindings, scopeChanges, unlisted, type Sides } from './checks';
import { FATES, outcomesOf, type Outcome } from './fates';
import { forceOf } from './orders';
import { DOCUMENT, forceOfPassage, passagesOf, sentencesOf, textOf, type Passage } from './passages';
import { sentPassages, sentPaths } from './reach';
import { citedHeadings, deadLinks, writersOf, type Remark } from './references';
import type { Repository } from './repository';

export type { Remark, Sides };

type Reasons = Readonly<Record<string, string>>;

const REJECTIONS = ['rejected', 'broken-file', 'listing-budget', 'cut-off'];
const NOTES = ['context', 'always-loaded', 'glob', 'writer'];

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
export async function auditOf(repository: Repository, sides: readonly Sides[], reasons: Reasons = {}): Promise<Audit> {
  const { before, after, changed } = repository;
  const items = sides.flatMap((side) => [...side.before.items, ...side.after.items]);
  const inUse = new Set(items.map(({ source }) => source && after.realPath(source.path)));
  const touched = [...changed].filter((path) => DOCUMENT.test(path) && (inUse.has(path) || !after.kind(path)));
  const older = touched.filter((path) => before.kind(path));
  const [mentioning, ...followed] = await Promise.all([
    repository.mentioning(unique(older.map((path) => basename(path)))),
    ...sides.map((side) => outcomesOf(side.before, side.after, repository)),
  ]);
  const outcomes = followed.flat();
  const passages = described(repository, sides, outcomes, reasons);
  const given = unique(outcomes.flatMap(({ to }) => to?.file.path ?? []));
  const edited = unique([...touched, ...given.filter((path) => DOCUMENT.test(path) && repository.isEdited(path))]);
  const sent = older.filter((path) => readersOf(sides, path) > 0);
  const rejected = sides.flatMap((side) => newFindings(side, 'rejected', REJECTIONS));
  const isRejected = ({ source }: Remark): boolean => rejected.some((one) => one.source?.path === source?.path);
  const all = [
    ...deadLinks(repository, edited, mentioning),
    ...sent.flatMap((path) => citedHeadings(repository, path, mentioning)),
    ...generatedEdits(repository, (sides[0] as Sides).after, outcomes),
    ...crossings(repository, sides, outcomes),
    ...rejected,
    ...unlisted(repository, sides, outcomes).filter((remark) => !isRejected(remark)),
    ...uniqueBy(sides.flatMap(newContexts), ({ message }) => message),
    ...sides.flatMap((side) => newFindings(side, 'always-loaded', ['always-loaded', 'sent-twice'])),
    ...[...changed].flatMap((path) => scopeChanges(repository, path)),
    ...sent.flatMap((path) => writersOf(repository, path, mentioning)),
  ];
  const remarks = uniqueBy(all, (remark) => JSON.stringify(remark));
  const problems = remarks.filter(({ kind }) => !NOTES.includes(kind));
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
    notes: remarks.filter(({ kind }) => NOTES.includes(kind)),
  };
}

function readersOf(sides: readonly Sides[], path: string): number {
  return sides.filter(({ before }) => sentPaths(before).has(path)).length;
}

/** Each passage once, with the worst of its fates, in the order of the files. */
function described(
  repository: Repository,
  sides: readonly Sides[],
  outcomes: readonly Outcome[],
  reasons: Reasons,
): AuditedPassage[] {
  const idsOf = memoByObject((file: TextFile) => idsIn(file, repository.root));
  const placeOf = (passage: Passage): Place => ({ path: passage.file.path, line: locate(passage.file, passage).line });
  const bare = (words: string): string => words.replace(/[^\p{L}\p{N}]/gu, '');
  const stillSent = sides.map(({ after }) => lazy(() => new Set(sentPassages(after).flatMap(sentencesOf).map(bare))));
  const ordersStay = (old: Passage): boolean => {
    const orders = sentencesOf(old).filter(forceOf).map(bare);
    return orders.length > 0 && stillSent.every((sent) => orders.every((order) => sent().has(order)));
  };
  const passages = [...groupBy(outcomes, ({ old }) => idsOf(old.file).get(old.start) ?? '')].map(([id, group]) => {
    const [{ old, fate, to, route, dropped }] = group.sort((a, b) => FATES.indexOf(a.fate) - FATES.indexOf(b.fate));
    const name = repository.nameOf(old.file.path);
    const headings = above(old.piece).filter(isHeading);
    const sections = [...headings.map((heading) => `${name}#${anchorAt(old.file, heading)}`), name];
    const isRule = forceOfPassage(old) !== undefined;
    const clients = group.filter((one) => one.fate === fate).map(({ label }) => label);
    return {
      id,
      fate,
      text: textOf(old),
      isRule,
      from: placeOf(old),
      to: to && placeOf(to),
      reason: [id, ...sections].map((key) => (Object.hasOwn(reasons, key) ? reasons[key] : undefined)).find(Boolean),
      sections,
      heading: old.heading?.words,
      newText: dropped && to && textOf(to),
      dropped,
      trigger: route?.trigger,
      triggerIn: route?.triggerIn,
      isDeferredRule: (isRule && route?.trigger !== undefined && !ordersStay(old)) || undefined,
      clients: clients.length < readersOf(sides, old.file.path) ? clients : undefined,
    };
  });
  return passages.sort((a, b) => compareNames(a.from.path, b.from.path) || a.from.line - b.from.line);
}
