import { groupBy, unique } from '../../base/collections';
import { escapeMarkdown, formatCount, listOf, plural, shortened } from '../../base/wording';
import { isLost, type Audit, type AuditedPassage, type Remark } from '../../features/audit';
import { bySection, changedRules, changeOf, deferredRules, forWhom, gist, verdictOf } from './wording';

/** Longer tables are folded, so that the verdict and the saving stay on the first screen. */
const OPEN_ROWS = 15;
/** Keeps a large change within the size of a pull request's comment. */
const MOST_ROWS = 80;
const NOT_SHARED = 'a file that git does not share';

/** For a pull request, so it holds nothing of a file that fails `isShared`. */
export function auditMarkdown(
  whole: Audit,
  base: string,
  nameOf: (path: string) => string,
  isShared: (path: string) => boolean,
): string {
  const audit = { ...whole, passages: whole.passages.filter(({ from }) => isShared(from.path)) };
  const isOpen = ({ to }: AuditedPassage): boolean => !to || isShared(to.path);
  const placeOf = ({ to }: AuditedPassage): string => (!to ? '' : isShared(to.path) ? nameOf(to.path) : NOT_SHARED);
  const sectionOf = ({ heading, from }: AuditedPassage): string =>
    `${nameOf(from.path)}${heading ? ` › ${gist(heading)}` : ''}`;
  const quote = (text: string, length = 160): string => shortened(gist(text), length);
  const remarks = (title: string, all: readonly Remark[]): string[] => {
    const lines = all.map(({ kind, source, message }) =>
      source && !isShared(source.path)
        ? kind === 'left-git'
          ? `Shared text is now in ${NOT_SHARED}.`
          : `There is a remark (${kind}) on ${NOT_SHARED}.`
        : `${source ? `${nameOf(source.path)}:${source.line}: ` : ''}${message}`,
    );
    return lines.length > 0
      ? [
          `### ${title}`,
          lines
            .slice(0, MOST_ROWS)
            .map((line) => `- ${escapeMarkdown(line)}`)
            .join('\n'),
        ]
      : [];
  };
  const lost = [
    ...groupBy(audit.passages.filter(isLost), (one) => [one.sections[0], one.reason, one.fate].join()).values(),
  ]
    .sort((a, b) => Number(Boolean(a[0].reason)) - Number(Boolean(b[0].reason)))
    .map((group) => [
      sectionOf(group[0]),
      group.map(({ isRule, text }) => `${isRule ? 'Rule: ' : ''}${quote(text, group.length > 3 ? 70 : 160)}`),
      (group[0].to ? `Nothing leads to it in ${placeOf(group[0])}${forWhom(group[0])}. ` : '') +
        (group[0].reason ?? 'No reason is given.'),
    ]);
  const reworded = unique([...changedRules(audit), ...audit.passages.filter(({ fate }) => fate === 'reworded')]).map(
    (one) => [
      quote(one.text, 300),
      isOpen(one) ? quote(one.newText ?? '', 300) : NOT_SHARED,
      listOf(
        (one.dropped ?? []).map((fact) => shortened(fact, 40)),
        5,
      ),
    ],
  );
  const elsewhere = audit.passages.filter(
    (one) => !isLost(one) && (one.fate !== 'reworded' || one.trigger !== undefined),
  );
  const moved = bySection(elsewhere).flatMap((section) =>
    [...groupBy(section, placeOf)].map(([place, group]) => {
      const [{ trigger, triggerIn }] = group;
      const had = group.every(({ fate }) => fate === 'duplicate') ? ', which already had it' : '';
      const isHidden = triggerIn !== undefined && !isShared(triggerIn);
      return [sectionOf(group[0]), place + had, isHidden ? NOT_SHARED : quote(trigger ?? 'Every turn', 120)];
    }),
  );
  const rules = deferredRules(audit).map((one) => [quote(one.text), placeOf(one)]);
  const tokens = audit.clients.map((one) => [
    one.label,
    formatCount(one.before),
    formatCount(one.after),
    changeOf(one),
  ]);
  return [
    `## Audit of the agents' instructions since ${escapeMarkdown(base)}`,
    verdictOf(whole) +
      (audit.passages.length < whole.passages.length ? ' Text that git does not share is left out.' : ''),
    table(['Own tokens on every turn', 'Before', 'After', 'Change'], tokens, '|---|--:|--:|--:|'),
    ...remarks('Problems', audit.problems),
    ...part('Lost', ['Section', 'Text', 'Reason'], lost),
    ...part('Reworded', ['Before', 'After', 'Dropped'], reworded),
    ...part('Moved', ['Section', 'Now in', 'Trigger'], moved),
    ...part('Rules that are no longer sent on every turn', ['Rule', 'Now in'], rules),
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
