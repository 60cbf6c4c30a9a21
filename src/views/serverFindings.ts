import type { Analysis } from '../analysis/analysis';
import { groupBy, unique, uniqueBy } from '../base/collections';
import { memoByObject } from '../base/memo';
import { compareNames, listOf } from '../base/wording';
import type { Location } from '../formats/text';
import { turnOffAll } from '../lint/fixes';
import { placesOfRivals } from '../lint/rules/shared/faults';
import { judgedBy, type Finding, type Fix, type ReportedFinding } from '../report/finding';
import type { Choice } from '../report/item';
import { byHarm, shownEntries, type Entry } from './entries';
import { entryOf, isLikely, membersOf, type LookAlikes } from './lookAlikes';

/** Each is priced by a fresh analysis. */
const MOST_PAIR_FIXES = 8;
const MOST_RELATED = 10;
const MOST_ITEMS = 200;
const MOST_NAMED = 6;

type Group = LookAlikes<ReportedFinding>;

/** A finding as the editor shows it. */
export interface ShownFinding extends ReportedFinding {
  /** The server whose catalog document has the details. */
  readonly catalog?: string;
  /** The subjects of each entry that dismissing it writes. */
  readonly covers: readonly (readonly string[])[];
  /** What those are, in words for a label. */
  readonly covered: string;
  /** It has a fix that adds "when not to use" to the description that it is on. */
  readonly offersWhenNot?: boolean;
}

const whenNotOf = memoByObject(
  (analysis: Analysis) =>
    new Map(analysis.findings().flatMap((it) => (it.rule === 'missing-when-not' ? [[it.subjects[0], it]] : []))),
);

export function coverOf(findings: readonly Finding[]): Pick<ShownFinding, 'covers' | 'covered'> {
  const pairs = findings.length > 1 && findings[0]?.rule === 'overlap' ? `${findings.length} pairs among ` : '';
  return { covers: findings.map(({ subjects }) => subjects), covered: pairs + listOf(membersOf(findings), MOST_NAMED) };
}

export function isGroup(entry: Finding): boolean {
  return entry.rule === 'overlap' && !isLikely(entry);
}

/** The tools that are described only by a server, by subject. */
export function foreignTools(analysis: Analysis): Map<string, Choice> {
  const entries = new Set(analysis.setup.servers.map(({ definition }) => definition.source));
  const tools = analysis
    .lintInput()
    .choices.filter(({ kind, source }) => kind === 'tool' && source && entries.has(source));
  return new Map(tools.map((choice) => [choice.subject, choice]));
}

/**
 * A group on each of the given members, with that member's fixes and pairs. It also stands for the member's missing
 * "when not to use". Only the first is an entry in Problems: the others are hints, which that view leaves out.
 */
export function onMembers(
  analysis: Analysis,
  group: Group,
  members: readonly string[],
  placeOf: (subject: string) => Location | undefined,
): ShownFinding[] {
  const entry = entryOf(group);
  const sides = group.flatMap((pair) => pair.subjects.map((subject) => ({ subject, pair })));
  const sidesOf = groupBy(sides, ({ subject }) => subject);
  return members.map((member, index) => {
    const pairs = (sidesOf.get(member) ?? []).map(({ pair }) => pair);
    const rivals = entry.subjects.filter((other) => other !== member).slice(0, MOST_RELATED);
    const whenNot = isLikely(entry) ? undefined : whenNotOf(analysis).get(member);
    const direct = membersOf(pairs).filter((other) => other !== member);
    return {
      ...entry,
      ...(index > 0 && { id: `${entry.id}@${member}`, severity: 'hint' }),
      subjects: [member, ...rivals],
      source: placeOf(member),
      related: placesOfRivals(rivals.map((subject) => ({ subject, source: placeOf(subject) }))),
      fixes: fixesOf([...pairs, ...(whenNot?.judge ? [whenNot] : [])]).slice(0, MOST_PAIR_FIXES),
      covers: coverOf(pairs).covers,
      covered: `${member} against ${listOf(direct, MOST_NAMED) || 'its namesake'}`,
      offersWhenNot: Boolean(whenNot?.fixes?.length),
    };
  });
}

/** The entries as Problems lists them. All of a server's tools share one line of config, and are summed up there. */
export function summarised(analysis: Analysis): ShownFinding[] {
  const tools = foreignTools(analysis);
  const places = placesOf(analysis);
  const placeOf = (subject: string): Location | undefined => places.get(subject);
  const serverOf = (subject = ''): string | undefined => tools.get(subject)?.group;
  const serversOf = (pairs: readonly Finding[]): string[] =>
    unique(membersOf(pairs).flatMap((it) => serverOf(it) ?? []));
  const inFiles = (group: Group): string[] => membersOf(group).filter((it) => !tools.has(it) && places.get(it));
  // A finding with a saving is already one for its whole server.
  const catalogOf = ({ subjects, saves }: Finding): string | undefined =>
    saves === undefined && subjects.length === 1 ? serverOf(subjects[0]) : undefined;
  const alone = (finding: ReportedFinding): ShownFinding[] => {
    const catalog = catalogOf(finding);
    if (catalog !== undefined && finding.severity === 'hint') return [];
    const offersWhenNot = finding.rule === 'missing-when-not' && Boolean(finding.fixes?.length);
    return [{ ...finding, ...coverOf([finding]), catalog, offersWhenNot }];
  };
  const shown = ({ parts, collection, ...entry }: Entry<ReportedFinding>): ShownFinding[] => {
    if (entry.rule === 'overlap' && (isGroup(entry) || parts.length === 1))
      return onMembers(analysis, parts, inFiles(parts), placeOf);
    if (parts.length === 1) return alone(entry);
    const items = parts.flatMap((part) =>
      isLikely(part) ? onMembers(analysis, [part], inFiles([part]), placeOf) : catalogOf(part) ? [] : alone(part),
    );
    const all =
      collection === 'skills' || collection === 'subagents' ? `all ${collection}` : `all tools of ${collection}`;
    const whole: ShownFinding = {
      ...entry,
      id: `${entry.id}+`,
      source: placeAfterOthers(parts, entries),
      fixes: [],
      catalog: serverOf(entry.subjects[0]),
      related: parts.slice(0, MOST_ITEMS).flatMap(({ message, source }) => (source ? { message, source } : [])),
      ...(collection === undefined ? coverOf(parts) : { covers: [[collection]], covered: all }),
    };
    return [whole, ...items.map((item): ShownFinding => ({ ...item, severity: 'hint' }))];
  };
  const entries = shownEntries(analysis);
  const ofServers = groupBy(
    entries
      .filter((entry) => isGroup(entry) || (isLikely(entry) && entry.parts.length === 1))
      .flatMap(({ parts }) => (inFiles(parts).length === 0 ? [parts] : [])),
    (group) => JSON.stringify([isLikely(group[0]), group[0].severity, serversOf(group).sort()]),
  );
  return [
    ...entries.flatMap(shown),
    ...[...ofServers.values()].map((alike) => overlapSummary(analysis, tools, alike, serversOf(alike.flat()))),
  ].sort(byHarm);
}

export function placesOf(analysis: Analysis): Map<string, Location | undefined> {
  return new Map(analysis.lintInput().choices.map(({ subject, source }) => [subject, source]));
}

/** Problems opens every entry and sorts by a file's gravest one and then by path, so a long entry goes where it buries least. */
function placeAfterOthers(parts: readonly Finding[], entries: readonly Finding[]): Location | undefined {
  const grave = new Set(
    entries.filter(({ severity }) => severity === 'error' || severity === 'warning').map(({ source }) => source?.path),
  );
  return parts
    .flatMap(({ severity, source }) => (source && severity === parts[0]?.severity ? source : []))
    .sort(
      (a, b) =>
        Number(grave.has(b.path)) - Number(grave.has(a.path)) || compareNames(a.path, b.path) || a.line - b.line,
    )
    .at(-1);
}

function fixesOf(findings: readonly Finding[]): Fix[] {
  const all = findings.flatMap(({ fixes = [] }) => fixes);
  return uniqueBy(all, ({ title }) => title);
}

function overlapSummary(
  analysis: Analysis,
  tools: ReadonlyMap<string, Choice>,
  groups: readonly [Group, ...Group[]],
  servers: readonly string[],
): ShownFinding {
  const pairs = groups.flat();
  const entry = { ...entryOf(groups[0]), catalog: servers[0], ...coverOf(pairs) };
  const competing = servers.length > 1 ? servers : [];
  const turnOffServers = competing.flatMap((server): Fix[] => {
    const edits = analysis.items.find(({ kind, name }) => kind === 'server' && name === server)?.offSwitch;
    return edits ? [{ title: `Turn off the server ${server}`, edits }] : [];
  });
  if (pairs.length === 1) return { ...entry, fixes: [...fixesOf(pairs), ...turnOffServers] };
  const turnOffRivals = competing.flatMap((server): Fix[] => {
    const rivals = membersOf(pairs)
      .flatMap((subject) => tools.get(subject) ?? [])
      .filter((tool) => tool.group === server);
    const names = rivals.map(({ name }) => name);
    return turnOffAll(`Turn off ${listOf(names, MOST_NAMED)} of ${server}`, rivals) ?? [];
  });
  const fixes = competing.length > 0 ? [...turnOffRivals, ...turnOffServers] : fixesOf(pairs).slice(0, MOST_PAIR_FIXES);
  if (groups.length === 1) return { ...entry, fixes };
  const nameOf = (subject: string): string => tools.get(subject)?.name ?? subject;
  const examples = listOf(groups.map((group) => membersOf(group).slice(0, 4).map(nameOf).join(' or ')));
  const claim = `${listOf(servers)} ${servers.length > 1 ? 'have' : 'has'} ${groups.length} groups of tools that a model could confuse: ${examples}.`;
  return { ...entry, message: claim + judgedBy(pairs.map(({ judge }) => judge)), fixes };
}
