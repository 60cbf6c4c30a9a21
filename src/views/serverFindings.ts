import type { Analysis } from '../analysis/analysis';
import { groupBy, unique, uniqueBy } from '../base/collections';
import { listOf, plural } from '../base/wording';
import type { Location } from '../formats/text';
import { judgedBy, type Finding, type Fix, type ReportedFinding } from '../report/finding';
import type { Choice } from '../report/item';
import { entryOf, isLikely, lookAlikesIn, membersOf, type LookAlikes } from './lookAlikes';

/** Each is priced by a fresh analysis. */
const MOST_PAIR_FIXES = 8;
const MOST_RELATED = 10;

type Group = LookAlikes<ReportedFinding>;

/** A finding as the editor shows it. */
export interface ShownFinding extends ReportedFinding {
  /** The server whose catalog document has the details. */
  readonly catalog?: string;
  /** The subjects of each finding that it stands for. */
  readonly covers: readonly (readonly string[])[];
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
 * A group on each of the given members, with that member's fixes.
 * Only the first is an entry in Problems: the others are hints, which that view leaves out.
 */
export function onMembers(
  group: Group,
  members: readonly string[],
  placeOf: (subject: string) => Location | undefined,
): ShownFinding[] {
  const entry = entryOf(group);
  const covers = coverOf(group);
  const pairsOf = groupBy(
    group.flatMap((pair) => pair.subjects.map((subject) => ({ subject, pair }))),
    ({ subject }) => subject,
  );
  return members.map((member, index) => {
    const pairs = (pairsOf.get(member) ?? []).map(({ pair }) => pair);
    const rivals = entry.subjects.filter((other) => other !== member).slice(0, MOST_RELATED);
    return {
      ...entry,
      ...(index > 0 && { id: `${entry.id}@${member}`, severity: 'hint' }),
      subjects: [member, ...rivals],
      source: placeOf(member),
      related: rivals.flatMap((rival) => {
        const source = placeOf(rival);
        return source ? { message: `Its rival, ${rival}`, source } : [];
      }),
      fixes: fixesOf(pairs).slice(0, MOST_PAIR_FIXES),
      covers,
    };
  });
}

/** The findings as Problems lists them. All of a server's tools share one line of config, and are summed up there. */
export function summarised(analysis: Analysis): ShownFinding[] {
  const tools = foreignTools(analysis);
  const places = placesOf(analysis);
  const serverOf = (subject = ''): string | undefined => tools.get(subject)?.group;
  const serversOf = (pairs: readonly Finding[]): string[] =>
    unique(membersOf(pairs).flatMap((it) => serverOf(it) ?? []));
  const inFiles = (group: Group): string[] => membersOf(group).filter((it) => !tools.has(it) && places.get(it));
  // A finding with a saving is already one for its whole server.
  const isOnEntry = ({ subjects, saves }: Finding): boolean =>
    saves === undefined && subjects.length === 1 && tools.has(subjects[0] ?? '');
  const groups = lookAlikesIn(analysis.findings());
  const findings = analysis.findings().filter(({ rule }) => rule !== 'overlap');
  const ofServers = groupBy(
    groups.filter((group) => inFiles(group).length === 0),
    (group) => JSON.stringify([isLikely(group[0]), group[0].severity, serversOf(group).sort()]),
  );
  const others = groupBy(
    findings.filter((finding) => isOnEntry(finding) && finding.severity !== 'hint'),
    ({ rule, subjects }) => `${rule} ${serverOf(subjects[0])}`,
  );
  return [
    ...groups.flatMap((group) => onMembers(group, inFiles(group), (subject) => places.get(subject))),
    ...[...ofServers.values()].map((alike) => overlapSummary(analysis, tools, alike, serversOf(alike.flat()))),
    ...findings.filter((finding) => !isOnEntry(finding)).map((finding) => ({ ...finding, covers: [finding.subjects] })),
    ...[...others.values()].map(([first, ...rest]) => ({
      ...first,
      message: rest.length > 0 ? `${first.message} Likewise ${plural(rest.length, 'other tool')}.` : first.message,
      catalog: serverOf(first.subjects[0]),
      covers: coverOf([first, ...rest]),
    })),
  ];
}

export function placesOf(analysis: Analysis): Map<string, Location | undefined> {
  return new Map(analysis.lintInput().choices.map(({ subject, source }) => [subject, source]));
}

function coverOf(findings: readonly Finding[]): ShownFinding['covers'] {
  return findings.map(({ subjects }) => subjects);
}

function fixesOf(findings: readonly Finding[]): Fix[] {
  return uniqueBy(
    findings.flatMap(({ fixes = [] }) => fixes),
    ({ title }) => title,
  );
}

function overlapSummary(
  analysis: Analysis,
  tools: ReadonlyMap<string, Choice>,
  groups: readonly [Group, ...Group[]],
  servers: readonly string[],
): ShownFinding {
  const pairs = groups.flat();
  const entry = { ...entryOf(groups[0]), catalog: servers[0], covers: coverOf(pairs) };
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
    const title = `Turn off the ${plural(rivals.length, 'overlapping tool')} of ${server}`;
    return rivals.every(({ offSwitch }) => offSwitch)
      ? [{ title, edits: rivals.flatMap(({ offSwitch }) => offSwitch ?? []) }]
      : [];
  });
  const fixes = competing.length > 0 ? [...turnOffRivals, ...turnOffServers] : fixesOf(pairs).slice(0, MOST_PAIR_FIXES);
  if (groups.length === 1) return { ...entry, fixes };
  const nameOf = (subject: string): string => tools.get(subject)?.name ?? subject;
  const examples = listOf(groups.map((group) => membersOf(group).slice(0, 4).map(nameOf).join(' or ')));
  const counted = `${groups.length} groups of tools`;
  const claim = isLikely(entry)
    ? `Could a model confuse ${counted} of ${listOf(servers)}? They are ${examples}.`
    : `${listOf(servers)} ${servers.length > 1 ? 'have' : 'has'} ${counted} that a model could confuse: ${examples}.`;
  return { ...entry, message: claim + judgedBy(pairs.map(({ judge }) => judge)), fixes };
}
