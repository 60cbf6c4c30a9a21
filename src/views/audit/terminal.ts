import { best, groupBy, sum } from '../../base/collections';
import { plural, shortened } from '../../base/wording';
import { isLost, type Audit, type AuditedPassage, type Place, type Remark } from '../../features/audit';
import { difference } from '../../formats/text';
import { bySection, DEFERRED, digestOf, dropsOf, forWhom, gist, moveOf, quote, savingOf, verdictOf } from './wording';

/** Nobody reads more, and the mistakes drown among the harmless changes. */
const MOST_LINES = 60;
const WIDTH = 160;
const EXCERPT = 48;

/** Every passage on a line of its own if that fits or `isWhole`, and otherwise folded by section. */
export function auditLines(audit: Audit, base: string, nameOf: (path: string) => string, isWhole = false): string[] {
  const { lost, explained, changed, reworded, deferred, moves } = digestOf(audit.passages);
  const upTo = (length: number): number => (isWhole ? Infinity : length);
  const at = ({ path, line }: Place): string => `${nameOf(path)}:${line}`;
  const remark = ({ source, message }: Remark): string => `  ${source ? `${at(source)}: ` : ''}${message}`;
  const drops = (one: AuditedPassage): string => (one.dropped?.length ? ` drops ${dropsOf(one, upTo(3))}` : '');
  const fateOf = (one: AuditedPassage): string =>
    (one.to ? `unreachable in ${nameOf(one.to.path)}` : 'deleted') + forWhom(one);
  const loss = (one: AuditedPassage): string =>
    `    ${one.id} line ${one.from.line}, ${one.isRule ? 'rule ' : ''}${fateOf(one)}: ${quote(one.text, upTo(WIDTH - 30))}${one.reason ? ` (${one.reason})` : ''}`;
  const rewording = (one: AuditedPassage): string[] => [
    `  ${at(one.from)}${one.to && one.to.path !== one.from.path ? ` → ${at(one.to)}` : ''}${drops(one)}`,
    ...fromDifference(one).map((side, index) => `    ${'-+'[index]} ${shortened(side, upTo(WIDTH - 10))}`),
  ];
  const rules = deferred.map((one) => `  ${at(one.from)}: ${quote(one.text, upTo(WIDTH - 30))}`);
  const moved = moves.map((group) => {
    const [[what, whence], count] = [moveOf(group, nameOf), group.filter((one) => one.isDeferredRule).length];
    return `  ${what} ${nameOf(group[0].to?.path ?? '')}${count > 0 ? `, with ${plural(count, 'rule')} now on demand` : ''}: ${whence}`;
  });
  const saving = `Own tokens on every turn, since ${base}: ${audit.clients.map(savingOf).join('; ')}.`;
  const remedy = ' Restore each, or map its id or its section to a sentence in a --reasons file.';
  const verdict = verdictOf(audit) + (lost.length > 0 ? remedy : '');
  const losses = bySection([...lost, ...explained]).flatMap((all) => [`  ${all[0].sections[0]}`, ...all.map(loss)]);
  const whole = [
    saving,
    ...part('Problems', audit.problems.map(remark)),
    ...part('Lost', losses),
    ...part('Reworded', reworded.flatMap(rewording)),
    ...part(DEFERRED, rules),
    ...part('Moved', moved),
    ...part('Notes', audit.notes.map(remark)),
    verdict,
  ];
  if (isWhole || whole.length <= MOST_LINES) return whole;

  const problems = inTurns(audit.problems).map((problem) => shortened(remark(problem), WIDTH + 40));
  const opening = [saving, ...part('Problems', problems, 9)];
  const ending = [
    ...part('Moved', moved, 6),
    ...part('Notes', audit.notes.map(remark), 3),
    ...(explained.length > 0 ? [`${plural(explained.length, 'lost passage')} with a reason.`] : []),
    `${verdict} --all lists everything.`,
  ];
  const room = MOST_LINES - opening.length - ending.length - 3;
  const folded = foldedLosses(lost, reworded.slice(changed.length), room - Math.min(changed.length, room >> 2), fateOf);
  const shown = changed.slice(0, room - folded.length);
  const left = room - folded.length - shown.length;
  const matter = shown.length > 0 ? `, of which ${shown.length} may matter:` : '.';
  return [
    ...opening,
    ...part('Lost, by section and line (! marks a rule, and ~ what was reworded there)', folded),
    ...(reworded.length > 0 ? [`Reworded: ${plural(reworded.length, 'passage')}${matter}`] : []),
    ...shown.map(
      (one) => `  ${at(one.from)} "${quote(weakenedPart(one), 60)}" → "${quote(one.newText ?? '', 45)}"${drops(one)}`,
    ),
    ...part(DEFERRED, left > 1 ? rules : [], left),
    ...ending,
  ];
}

function part(title: string, lines: readonly string[], most = Infinity): string[] {
  const shown = lines.length > most ? [...lines.slice(0, most - 1), `  and ${lines.length - most + 1} more`] : lines;
  return lines.length > 0 ? [`${title}:`, ...shown] : [];
}

/** Both texts of a rewording, from shortly before they part. */
function fromDifference({ text, newText = '' }: AuditedPassage): string[] {
  // In code, the layout may be all that changed.
  const [old = '', now = ''] =
    gist(text) === gist(newText) ? [text, newText].map((one) => one.replace(/\r?\n/g, '⏎')) : [text, newText].map(gist);
  const start = difference(old, now).start - EXCERPT;
  return [old, now].map((side) => (start > 0 ? `…${side.slice(start)}` : side));
}

/** Each kind gets a turn, so that many of one do not hide another. */
function inTurns(problems: readonly Remark[]): Remark[] {
  const kinds = [...groupBy(problems, ({ kind }) => kind).values()];
  const turns = kinds.flatMap((kind) => kind.map((problem, turn) => ({ problem, turn })));
  return turns.sort((a, b) => a.turn - b.turn).map(({ problem }) => problem);
}

/** Of a long passage, the sentence that lost something and has least in common with the new text. */
function weakenedPart({ text, newText = '', dropped = [] }: AuditedPassage): string {
  const sentences = gist(text).split(/(?<=[.!?。])\s+(?=\P{Ll})/u);
  const lostShare = (words: string[]): number => words.filter((word) => !newText.includes(word)).length / words.length;
  return best(sentences, (one) => (one.includes(dropped[0] ?? '') ? 1 + lostShare(one.split(' ')) : 0)) ?? text;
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
    `L${from.line}${fate === 'reworded' ? '~' : isRule ? '!' : ''} ${quote(text, EXCERPT)}`;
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
  return [...sections.flatMap((one) => (shown.has(one) ? one.lines : [])), ...(hidden.length > 0 ? [rest] : [])];
}
