import { groupBy } from '../../base/collections';
import { escapeMarkdown, formatCount, plural } from '../../base/wording';
import { isLost, type Audit, type AuditedPassage, type Remark } from '../../features/audit';
import { bySection, changeOf, DEFERRED, digestOf, dropsOf, forWhom, gist, quote, verdictOf } from './wording';

/** Longer tables are folded, so that the verdict and the saving stay on the first screen. */
const OPEN_ROWS = 15;
/** Keeps a large change within the size of a pull request's comment. */
const MOST_ROWS = 80;
const NOT_SHARED = 'a file that git does not share';

/** For a pull request, so it holds nothing of a file that fails `isShared`. */
export function auditMarkdown(
  audit: Audit,
  base: string,
  nameOf: (path: string) => string,
  isShared: (path: string) => boolean,
): string {
  const passages = audit.passages.filter(({ from }) => isShared(from.path));
  const placeOf = ({ to }: AuditedPassage): string => (!to ? '' : isShared(to.path) ? nameOf(to.path) : NOT_SHARED);
  const sectionOf = ({ heading, from }: AuditedPassage): string =>
    `${nameOf(from.path)}${heading ? ` › ${gist(heading)}` : ''}`;
  const remark = ({ kind, source, message }: Remark): string => {
    if (!source || isShared(source.path)) return `${source ? `${nameOf(source.path)}:${source.line}: ` : ''}${message}`;
    return kind === 'left-git'
      ? `Shared text is now in ${NOT_SHARED}.`
      : `There is a remark (${kind}) on ${NOT_SHARED}.`;
  };
  const remarks = (title: string, all: readonly Remark[]): string[] => {
    const lines = all.slice(0, MOST_ROWS).map((one) => `- ${escapeMarkdown(remark(one))}`);
    return lines.length > 0 ? [`### ${title}`, lines.join('\n')] : [];
  };
  const { lost, explained, reworded, deferred } = digestOf(passages);
  const groups = groupBy([...lost, ...explained], ({ sections, reason, fate }) => [sections[0], reason, fate].join());
  const losses = [...groups.values()].map((group) => [
    sectionOf(group[0]),
    group.map(({ isRule, text }) => `${isRule ? 'Rule: ' : ''}${quote(text, group.length > 3 ? 70 : 160)}`),
    (group[0].to ? `Nothing leads to it in ${placeOf(group[0])}${forWhom(group[0])}. ` : '') +
      (group[0].reason ?? 'No reason is given.'),
  ]);
  const rewordings = reworded.map((one) => [
    quote(one.text, 300),
    placeOf(one) === NOT_SHARED ? NOT_SHARED : quote(one.newText ?? '', 300),
    dropsOf(one),
  ]);
  const elsewhere = passages.filter((one) => !isLost(one) && (one.fate !== 'reworded' || one.trigger !== undefined));
  const moved = bySection(elsewhere).flatMap((section) =>
    [...groupBy(section, placeOf)].map(([place, group]) => {
      const [{ trigger, triggerIn }] = group;
      const had = group.every(({ fate }) => fate === 'duplicate') ? ', which already had it' : '';
      const isHidden = triggerIn !== undefined && !isShared(triggerIn);
      return [sectionOf(group[0]), place + had, isHidden ? NOT_SHARED : quote(trigger ?? 'Every turn', 120)];
    }),
  );
  const rules = deferred.map((one) => [quote(one.text, 160), placeOf(one)]);
  const tokens = audit.clients.map((one) => [one.label, ...[one.before, one.after].map(formatCount), changeOf(one)]);
  return [
    `## Audit of the agents' instructions since ${escapeMarkdown(base)}`,
    verdictOf(audit) + (passages.length < audit.passages.length ? ' Text that git does not share is left out.' : ''),
    table(['Own tokens on every turn', 'Before', 'After', 'Change'], tokens, '|---|--:|--:|--:|'),
    ...remarks('Problems', audit.problems),
    ...part('Lost', ['Section', 'Text', 'Reason'], losses),
    ...part('Reworded', ['Before', 'After', 'Dropped'], rewordings),
    ...part('Moved', ['Section', 'Now in', 'Trigger'], moved),
    ...part(DEFERRED, ['Rule', 'Now in'], rules),
    ...remarks('Notes', audit.notes),
  ]
    .map((block) => `${block}\n`)
    .join('\n');
}

type Row = readonly (string | readonly string[])[];

function table(columns: readonly string[], rows: readonly Row[], rule = `|${'---|'.repeat(columns.length)}`): string {
  const lineOf = (cells: Row): string =>
    `| ${cells.map((cell) => [cell].flat().map(escapeMarkdown).join('<br>')).join(' | ')} |`;
  return [lineOf(columns), rule, ...rows.map(lineOf)].join('\n');
}

function part(title: string, columns: readonly string[], rows: readonly Row[]): string[] {
  if (rows.length === 0) return [];
  const [folded, left] = [rows.slice(OPEN_ROWS, MOST_ROWS), rows.length - MOST_ROWS];
  return [
    `### ${title}`,
    table(columns, rows.slice(0, OPEN_ROWS)),
    ...(folded.length > 0
      ? [`<details><summary>${plural(folded.length, 'more row')}</summary>`, table(columns, folded), '</details>']
      : []),
    ...(left > 0 ? [`\`context-rent audit --all\` lists ${formatCount(left)} more.`] : []),
  ];
}
