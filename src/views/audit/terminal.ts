import { groupBy, sum, unique } from '../../base/collections';
import { listOf, plural, shortened } from '../../base/wording';
import { isLost, type Audit, type AuditedPassage, type Place, type Remark } from '../../features/audit';
import { difference } from '../../formats/text';
import { bySection, changedRules, deferredRules, forWhom, gist, savingOf, unexplained, verdictOf } from './wording';

/** Nobody reads more, and the mistakes drown among the harmless changes. */
const MOST_LINES = 60;
const WIDTH = 160;
const EXCERPT = 48;

type NameOf = (path: string) => string;

/** Every passage on a line of its own if that fits or `isWhole`, and otherwise folded by section. */
export function auditLines(audit: Audit, base: string, nameOf: NameOf, isWhole = false): string[] {
  const [lost, changed] = [unexplained(audit), changedRules(audit)];
  const reworded = audit.passages.filter(({ fate }) => fate === 'reworded');
  const explained = audit.passages.filter((passage) => isLost(passage) && passage.reason);
  const at = ({ path, line }: Place): string => `${nameOf(path)}:${line}`;
  const remark = ({ source, message }: Remark): string => `  ${source ? `${at(source)}: ` : ''}${message}`;
  const text = (written: string, width = WIDTH - 30): string => shortened(gist(written), isWhole ? Infinity : width);
  const part = (title: string, lines: readonly string[]): string[] => (lines.length > 0 ? [title, ...lines] : []);
  const frame = (lines: readonly string[], hint = ''): string[] => [
    `Own tokens on every turn, since ${base}: ${audit.clients.map(savingOf).join('; ')}.`,
    ...lines,
    verdictOf(audit) +
      (lost.length > 0 ? ' Restore each, or map its id or its section to a sentence in a --reasons file.' : '') +
      hint,
  ];
  const dropsOf = ({ dropped = [] }: AuditedPassage): string =>
    dropped.length > 0
      ? ` drops ${listOf(
          dropped.map((fact) => `"${shortened(fact, 32)}"`),
          isWhole ? Infinity : 3,
        )}`
      : '';
  const fateOf = (passage: AuditedPassage): string =>
    (passage.to ? `unreachable in ${nameOf(passage.to.path)}` : 'deleted') + forWhom(passage);

  const moves = moveLines(audit, nameOf);
  const whole = frame([
    ...part('Problems:', audit.problems.map(remark)),
    ...part(
      'Lost:',
      bySection([...lost, ...explained]).flatMap((section) => [
        `  ${section[0].sections[0]}`,
        ...section.map(
          (one) =>
            `    ${one.id} line ${one.from.line}, ${one.isRule ? 'rule ' : ''}${fateOf(one)}: ${text(one.text)}${one.reason ? ` (${one.reason})` : ''}`,
        ),
      ]),
    ),
    ...part(
      'Reworded:',
      unique([...changed, ...reworded]).flatMap((one) => [
        `  ${at(one.from)}${one.to && one.to.path !== one.from.path ? ` → ${at(one.to)}` : ''}${dropsOf(one)}`,
        ...fromDifference(one).map(
          (side, index) => `    ${'-+'[index]} ${shortened(side, isWhole ? Infinity : WIDTH - 10)}`,
        ),
      ]),
    ),
    ...part(
      'Rules that are no longer sent on every turn:',
      deferredRules(audit).map((one) => `  ${at(one.from)}: ${text(one.text)}`),
    ),
    ...part('Moved:', moves),
    ...part('Notes:', audit.notes.map(remark)),
  ]);
  if (isWhole || whole.length <= MOST_LINES) return whole;

  const problems = part('Problems:', foldedProblems(audit.problems, remark));
  const ending = [
    ...part('Moved:', capped(moves, 6)),
    ...part('Notes:', capped(audit.notes.map(remark), 3)),
    ...(explained.length > 0 ? [`${plural(explained.length, 'lost passage')} with a reason.`] : []),
  ];
  const room = MOST_LINES - frame([...problems, ...ending]).length - 3;
  const losses = foldedLosses(
    lost,
    reworded.filter((one) => !changed.includes(one)),
    room - Math.min(changed.length, Math.floor(room / 4)),
    fateOf,
  );
  const rewordings = changed.map(
    (one) => `  ${at(one.from)} "${text(weakenedPart(one), 60)}" → "${text(one.newText ?? '', 45)}"${dropsOf(one)}`,
  );
  const shown = rewordings.slice(0, room - losses.length);
  const rules = deferredRules(audit).map((one) => `  ${at(one.from)}: ${text(one.text)}`);
  const left = room - losses.length - shown.length;
  return frame(
    [
      ...problems,
      ...part(`Lost, by section and line (! marks a rule, and ~ what was reworded there):`, losses),
      ...(reworded.length > 0
        ? [
            `Reworded: ${plural(reworded.length, 'passage')}${shown.length > 0 ? `, of which ${shown.length} may matter:` : '.'}`,
            ...shown,
          ]
        : []),
      ...part('Rules that are no longer sent on every turn:', left > 1 ? capped(rules, left) : []),
      ...ending,
    ],
    ' --all lists everything.',
  );
}

/** Both texts of a rewording, from shortly before they part. */
function fromDifference({ text, newText = '' }: AuditedPassage): string[] {
  // In code, the layout may be all that changed.
  const [old = '', now = ''] =
    gist(text) === gist(newText) ? [text, newText].map((one) => one.replace(/\r?\n/g, '⏎')) : [text, newText].map(gist);
  const start = difference(old, now).start - EXCERPT;
  return [old, now].map((side) => (start > 0 ? `…${side.slice(start)}` : side));
}

function capped(lines: readonly string[], most: number): string[] {
  return lines.length > most ? [...lines.slice(0, most - 1), `  and ${lines.length - most + 1} more`] : [...lines];
}

/** Each kind gets a turn, so that many of one do not hide another. */
function foldedProblems(problems: readonly Remark[], lineOf: (problem: Remark) => string): string[] {
  const kinds = [...groupBy(problems, ({ kind }) => kind).values()];
  const turns = kinds.flatMap((kind) => kind.map((problem, turn) => ({ problem, turn })));
  return capped(
    turns.sort((a, b) => a.turn - b.turn).map(({ problem }) => shortened(lineOf(problem), WIDTH + 40)),
    9,
  );
}

/** One line for each place that text went to. */
function moveLines(audit: Audit, nameOf: NameOf): string[] {
  const moved = audit.passages.filter(({ fate }) => fate === 'moved' || fate === 'duplicate');
  const rules = new Set(deferredRules(audit));
  return [...groupBy(moved, ({ fate, to }) => `${fate === 'moved' ? 'to' : 'already in'} ${nameOf(to?.path ?? '')}`)]
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([place, group]) => {
      const count = group.filter((passage) => rules.has(passage)).length;
      const headings = listOf(
        unique(group.map(({ heading, from }) => `"${shortened(heading ?? nameOf(from.path), 30)}"`)),
      );
      return `  ${plural(group.length, 'passage')} ${place}${count > 0 ? `, with ${plural(count, 'rule')} now on demand` : ''}: ${headings}`;
    });
}

/** Of a long passage, the sentence that lost something and has least in common with the new text. */
function weakenedPart({ text, newText = '', dropped = [] }: AuditedPassage): string {
  const keptShare = (sentence: string): number => {
    const words = sentence.split(' ');
    return words.filter((word) => newText.includes(word)).length / words.length;
  };
  const sentences = gist(text)
    .split(/(?<=[.!?。])\s+(?=\P{Ll})/u)
    .filter((sentence) => sentence.includes(dropped[0] ?? ''));
  return sentences.sort((a, b) => keptShare(a) - keptShare(b))[0] ?? text;
}

/** Rules and commands are what an agent misses, and a long text says more than a label. */
function gravityOf({ isRule, text }: AuditedPassage): number {
  return (isRule || /^\s*(```|~~~)/.test(text) ? 2 : text.includes('`') ? 1 : 0) + Math.min(text.length, 200) / 250;
}

/** A line for each section, and the spare lines for those with the gravest passages still unseen. */
function foldedLosses(
  lost: readonly AuditedPassage[],
  reworded: readonly AuditedPassage[],
  room: number,
  fateOf: (passage: AuditedPassage) => string,
): string[] {
  let groups = groupBy(lost, ({ sections }) => sections[0] ?? '');
  // Too many sections fold into those around them, down to the top sections of each file.
  for (let depth = 6; groups.size > room && depth >= 3; depth--)
    groups = groupBy(lost, ({ sections }) => sections.at(-depth) ?? sections[0] ?? '');
  const excerptOf = ({ from, isRule, text, fate }: AuditedPassage): string =>
    `L${from.line}${fate === 'reworded' ? '~' : isRule ? '!' : ''} ${shortened(gist(text), EXCERPT)}`;
  // What is left of a section that lost text may be no more than a mention of it.
  const remains = groupBy(reworded, ({ sections }) => sections[0]);
  const sections = [...groups].map(([id, passages]) => {
    const fates = [...groupBy(passages, fateOf)].map(([fate, { length }]) => `${length} ${fate}`);
    return {
      lines: [`  ${id}, ${fates.join(', ')}:`],
      waiting: [...passages.toSorted((a, b) => gravityOf(b) - gravityOf(a)), ...(remains.get(id) ?? [])],
    };
  });
  const fill = ({ lines, waiting }: (typeof sections)[number], start: string): void => {
    const excerpts = waiting.splice(0, Math.max(1, Math.floor((WIDTH - start.length) / (EXCERPT + 4)))).map(excerptOf);
    lines.push(`${start} ${excerpts.join(' · ')}`);
  };
  const urgencyOf = ({ lines, waiting: [next] }: (typeof sections)[number]): number =>
    next ? (isLost(next) ? 1 + gravityOf(next) : 0) / Math.sqrt(lines.length) : -1;
  const shown = new Set(
    sections.toSorted((a, b) => urgencyOf(b) - urgencyOf(a)).slice(0, groups.size > room ? room - 1 : room),
  );
  for (const section of shown) fill(section, section.lines.pop() ?? '');
  for (let spare = room - groups.size; spare > 0; spare--) {
    const next = sections.reduce((a, b) => (urgencyOf(b) > urgencyOf(a) ? b : a), { lines: [], waiting: [] });
    if (next.waiting.length > 0) fill(next, '   ');
  }
  const hidden = sections.filter((section) => !shown.has(section));
  const rest = `  and ${plural(sum(hidden.map(({ waiting }) => waiting.filter(isLost).length)), 'passage')} in ${plural(hidden.length, 'more section')}`;
  return [
    ...sections.flatMap((section) => (shown.has(section) ? section.lines : [])),
    ...(hidden.length > 0 ? [rest] : []),
  ];
}
