import { sentencesOf } from '../../lint/language/sentences';
import { wordsOf } from '../../lint/rivals/terms';
import { wordSet } from '../../lint/rules/shared/words';
import { BLANK } from '../../report/finding';
import { GENERAL } from './names';
import type { Member } from './parameters';

const ARTICLES = wordSet('a an the un una el la los las um uma o le les une der die das ein eine einen');
const MOST_DIFFERING_WORDS = 8;

/** An opening sentence, a line for each choice, and once what all of them say. Every word is the author's. */
export function mergedDescription(members: readonly Member[], selector: string): string {
  const all = members.map(({ traits }) => sentencesOf(traits.tool.description));
  const common = (all[0] ?? []).filter((sentence) => all.every((sentences) => sentences.includes(sentence)));
  const own = all.map((sentences) => sentences.filter((sentence) => !common.includes(sentence)));
  const linesOf = (texts: readonly (readonly string[])[]): string[] =>
    members.flatMap(({ value }, at) => {
      const text = (texts[at] ?? [])
        .map((it) => (/^[-*•] /.test(it) ? `\n  ${it}` : ` ${it}`))
        .join('')
        .trim();
      return text === '' || saysOnly(text, value) ? [] : `- ${value}: ${text}`;
    });
  const joined = (...lines: string[]): string => lines.filter(Boolean).join('\n');

  if (common.length > 0 && common[0] === all[0]?.[0]) return joined(common.join(' '), ...linesOf(own));
  const pattern = patternOf(own.map(([first = '']) => first));
  if (pattern) {
    const rests = own.map(([, ...rest], at) => [`${pattern.gaps[at] ?? ''}${rest.length > 0 ? '.' : ''}`, ...rest]);
    // "By <by>" would not read well.
    const gap = pattern.before.endsWith(` ${selector}`) ? members.map(({ value }) => value).join('|') : selector;
    return joined([`${pattern.before} <${gap}>${pattern.after}`.trim(), ...common].join(' '), ...linesOf(rests));
  }
  // The general tool's first sentence speaks for all. What it goes on to say may not.
  const general = members.findIndex(({ value }) => value === GENERAL);
  const [lead = BLANK, ...rest] = own[general] ?? [];
  return joined(lead, ...linesOf(general < 0 ? own : own.with(general, rest)), common.join(' '));
}

/** Whether a text is the value itself, but for an article. */
function saysOnly(text: string, value: string): boolean {
  const words = wordsOf(text).filter((word, at) => at > 0 || !ARTICLES.has(word));
  return [words, wordsOf(text)].some((it) => it.join() === wordsOf(value).join());
}

/** The one sentence that they all are, but for a few words in one place. */
function patternOf(sentences: readonly string[]): { before: string; after: string; gaps: string[] } | undefined {
  const split = sentences.map((sentence) => sentence.replace(/\.$/, '').split(' '));
  const [first = []] = split;
  const shortest = Math.min(...split.map(({ length }) => length));
  const agree = (at: number): boolean => split.every((words) => words.at(at) === first.at(at));
  let [head, tail] = [0, 0];
  while (head < shortest - 1 && agree(head)) head++;
  while (head + tail < shortest - 1 && agree(-1 - tail)) tail++;
  const gaps = split.map((words) => words.slice(head, words.length - tail));
  if (head === 0 || head + tail < Math.max(3, shortest / 2) || gaps.some((gap) => gap.length > MOST_DIFFERING_WORDS))
    return undefined;
  return {
    before: first.slice(0, head).join(' '),
    after: `${['', ...first.slice(first.length - tail)].join(' ')}.`,
    gaps: gaps.map((gap) => gap.join(' ')),
  };
}
