import type { Analysis } from '../analysis/analysis';
import { groupBy, unique, uniqueBy } from '../base/collections';
import { listOf, plural } from '../base/wording';
import type { Finding, Fix, ReportedFinding } from '../report/finding';
import type { Choice } from '../report/item';

const MOST_PAIR_FIXES = 6;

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

/** All of a server's tools share one line of config, so their findings are summed up there. */
export function summarised(analysis: Analysis): ShownFinding[] {
  const tools = foreignTools(analysis);
  const serverOf = (subject = ''): string | undefined => tools.get(subject)?.group;
  const isOnEntry = ({ subjects, rule }: Finding): boolean =>
    (rule === 'overlap' || subjects.length === 1) && tools.has(subjects[0] ?? '');
  const findings = analysis.findings();
  const onEntries = findings.filter(isOnEntry);
  const pairs = groupBy(
    onEntries.filter(({ rule }) => rule === 'overlap'),
    ({ subjects }) => JSON.stringify(subjects.map(serverOf)),
  );
  // A when-not warning always comes with an overlap, which says the same on this line.
  const others = groupBy(
    onEntries.filter(({ rule, severity }) => rule !== 'overlap' && rule !== 'missing-when-not' && severity !== 'hint'),
    ({ rule, subjects }) => `${rule} ${serverOf(subjects[0])}`,
  );
  const coverOf = (group: readonly Finding[]): ShownFinding['covers'] => group.map(({ subjects }) => subjects);
  return [
    ...findings.filter((finding) => !isOnEntry(finding)).map((finding) => ({ ...finding, covers: [finding.subjects] })),
    ...[...pairs.values()].map((group) => ({
      ...overlapSummary(analysis, group, unique(group[0].subjects.flatMap((subject) => serverOf(subject) ?? []))),
      covers: coverOf(group),
    })),
    ...[...others.values()].map(([first, ...rest]) => ({
      ...first,
      message: rest.length > 0 ? `${first.message} Likewise ${plural(rest.length, 'other tool')}.` : first.message,
      catalog: serverOf(first.subjects[0]),
      covers: coverOf([first, ...rest]),
    })),
  ];
}

function overlapSummary(
  analysis: Analysis,
  group: readonly [ReportedFinding, ...ReportedFinding[]],
  servers: readonly string[],
): Omit<ShownFinding, 'covers'> {
  const [first] = group;
  const [catalog] = servers;
  const turnOffServers = (servers.length > 1 ? servers : []).flatMap((server): Fix[] => {
    const edits = analysis.items.find(({ kind, name }) => kind === 'server' && name === server)?.offSwitch;
    return edits ? [{ title: `Turn off the server ${server}`, edits }] : [];
  });
  if (group.length === 1) return { ...first, catalog, fixes: [...(first.fixes ?? []), ...turnOffServers] };
  const tools = foreignTools(analysis);
  const turnOffRivals = (servers.length > 1 ? servers : []).flatMap((server): Fix[] => {
    const rivals = unique(group.flatMap(({ subjects }) => subjects))
      .flatMap((subject) => tools.get(subject) ?? [])
      .filter((tool) => tool.group === server);
    return rivals.every(({ offSwitch }) => offSwitch)
      ? [
          {
            title: `Turn off the ${plural(rivals.length, 'overlapping tool')} of ${server}`,
            edits: rivals.flatMap(({ offSwitch }) => offSwitch ?? []),
          },
        ]
      : [];
  });
  const examples = listOf(
    group.map(({ subjects }) => subjects.map((subject) => tools.get(subject)?.name ?? subject).join(' or ')),
  );
  const ofPairs =
    servers.length > 1
      ? []
      : uniqueBy(
          group.flatMap(({ fixes = [] }) => fixes.filter(({ refine }) => refine === undefined)),
          ({ title }) => title,
        );
  return {
    ...first,
    catalog,
    message: `${listOf(servers)} ${servers.length > 1 ? 'have' : 'has'} ${group.length} pairs of tools that a model could confuse: ${examples}.`,
    fixes: [...turnOffRivals, ...turnOffServers, ...ofPairs.slice(0, MOST_PAIR_FIXES)],
  };
}
