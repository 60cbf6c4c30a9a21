import { memoByText } from '../../base/memo';
import { asObject } from '../../base/values';
import { hasBlank } from '../../report/finding';
import type { Choice } from '../../report/item';
import { clausesOf, type Clause } from './clauses';
import {
  CONTRAST,
  DEPRECATED,
  EXCLUSION,
  folded,
  isEnglish,
  LIMIT,
  POINTED_AT,
  POINTER,
  PREFERENCE,
  REDIRECT,
  SEQUENCE,
  WHEN_TO_USE,
} from './cues';
import { indexOfName, isIdentifier, possibleNames, writable } from './names';

/** "Use other_tool for…": plain enough to count where that tool is not listed. */
const USE_OF_IDENTIFIER =
  /\b(?:use|prefer|see|usa|utiliza|utilisez|verwende) (?:the )?[`"']?([a-z]\w*_\w+|(?<=`)[a-z]\w*-[\w-]+)/;
const LIST_BELOW = /^(?:[ \t]*\r?\n\s{0,40}(?:[-*•]|\d+[.)]) .*)+/;
const STOCK_ALTERNATIVE =
  /\b(?:another|other|a different|a more \w+|the (?:corresponding|appropriate|matching|relevant)) (?:\S+ ){0,2}tools?\b/;
const ABOUT_PARAMETERS = /\b(?:param\w*|argument|option|flag|field|format|syntax)\b|=/;
const FEWEST_WORDS_IN_UNKNOWN_LANGUAGE = 4;

/** Remembered by clause, since the tools of a server repeat many of their sentences. */
const rulesOut = memoByText((text) => EXCLUSION.test(text) && !LIMIT.test(text));
const redirects = memoByText((text) => REDIRECT.test(text));
const mayPoint = memoByText(
  (text) => POINTER.test(text) || CONTRAST.test(text) || / (?:is|handles|covers|should) /.test(text),
);

/** The description without what redirects or excludes, so that a cure never creates similarity. */
export const withoutGuidance = memoByText((description): string => {
  let kept = '';
  let from = 0;
  for (const clause of clausesOf(description)) {
    const start = clause.start < from ? undefined : guidanceStart(clause);
    if (start === undefined) continue;
    const isPart = start > clause.start;
    kept += description.slice(from, start).trimEnd() + (isPart ? '.' : '');
    const isHeading = /^#|[:：]\**$/.test(clause.written);
    from =
      clause.sentenceEnd + ((isHeading ? LIST_BELOW.exec(description.slice(clause.sentenceEnd))?.[0].length : 0) ?? 0);
  }
  return from === 0 ? description : (kept + description.slice(from)).trim();
});

function guidanceStart({ text, written, start }: Clause): number | undefined {
  if (rulesOut(text) || redirects(text)) {
    // In "Lists orders, not for refunds" the first half says what the tool does.
    const aside = /(?:,| [—–-]| \(|, but) ?(?:not|never|do not|don't|no|pas|nicht) /i.exec(written);
    return start + (aside && !EXCLUSION.test(folded(written.slice(0, aside.index))) ? aside.index : 0);
  }
  const opensWithPreference = /^(?:prefer|prefiere|prefira|bevorzuge|优先使用本|これを優先|이것을 우선)/.test(text);
  return opensWithPreference || USE_OF_IDENTIFIER.test(text) ? start : undefined;
}

/** Whether it sends a case elsewhere or rules a use out. `names` are those of all choices. */
export function hasWhenNot(choice: Choice, names: ReadonlySet<string>): boolean {
  const { description, name: own, sentName } = choice;
  if (isDeprecated(description) || clausesOf(description).some(({ text }) => rulesOut(text))) return true;
  const parameters = Object.keys(asObject(choice.inputSchema?.properties));
  const isOther = (name: string): boolean => name !== own && name !== sentName && !parameters.includes(name);
  const isSibling = (name: string): boolean => names.has(name) && isOther(name);
  return clausesOf(description).some(({ text, written }) => {
    const isCited = (name: string): boolean => parameters.includes(name) && indexOfName(text, folded(name)) >= 0;
    // "Use page_size instead" points to a parameter, and to no other tool.
    if (redirects(text) && !STOCK_ALTERNATIVE.test(text) && !LIMIT.test(text))
      return !possibleNames(written).some(isCited) || possibleNames(written).some(isSibling);
    if (!mayPoint(text) && isEnglish(description)) return false;
    const unlisted = USE_OF_IDENTIFIER.exec(text)?.[1];
    if (unlisted && isCase(text) && isOther(unlisted) && !parameters.map(folded).includes(unlisted)) return true;
    return possibleNames(written).some((name) => isSibling(name) && isBoundary(text, folded(name), description));
  });
}

function isCase(text: string): boolean {
  return /\b(?:for|when|if)\b/.test(text) && !SEQUENCE.test(text) && !ABOUT_PARAMETERS.test(text);
}

const isDeprecated = memoByText((description) =>
  clausesOf(description).some(
    ({ text }, index, clauses) => DEPRECATED.test(text) && description[(clauses[index - 1]?.end ?? 0) - 1] !== ':',
  ),
);

/** Whether a clause names another choice as the place for some case, and not as a step before or after. */
function isBoundary(text: string, name: string, description: string): boolean {
  const at = indexOfName(text, name);
  if (at < 0) return false;
  if (CONTRAST.test(text) || redirects(text) || rulesOut(text))
    return !/\bthis(?: \w+)? (?:instead of|rather than)/.test(text);
  if (SEQUENCE.test(text.replace(name, ''))) return false;
  if (POINTER.test(text.slice(0, at)) || POINTED_AT.test(text.slice(at + name.length)))
    return !PREFERENCE.test(text.slice(0, at).replace(/优先|優先|우선/, ''));
  // Where the wording cannot be read, naming a sibling is the evidence.
  if (isEnglish(description)) return false;
  return /\P{ASCII}/u.test(text) || text.split(' ').length >= FEWEST_WORDS_IN_UNKNOWN_LANGUAGE;
}

export const hasWhenToUse = memoByText((description): boolean =>
  clausesOf(description).some((clause) => WHEN_TO_USE.test(clause.text) && guidanceStart(clause) !== clause.start),
);

/** Whether either description names the other as a way to choose, or gives way by being deprecated. */
export function saysHowToChoose(a: Choice, b: Choice): boolean {
  return tellsApart(a, b) || tellsApart(b, a);
}

function tellsApart(choice: Choice, other: Choice): boolean {
  const { description } = choice;
  if (isDeprecated(description)) return true;
  const names = [other.name, other.sentName].map(foldedName);
  const chooses = (text: string, name: string): boolean =>
    PREFERENCE.test(text) || CONTRAST.test(text) || isBoundary(text, name, description);
  return clausesOf(description)
    .filter(({ text, written }) => names.some((name) => text.includes(name)) && !hasBlank(written))
    .some(({ text }) => namesIn(text, other, choice).some((name) => chooses(text, name)));
}

const foldedName = memoByText((name) => folded(writable(name)));

/** The names by which a text refers to a choice. One that it shares with `beside` counts only with its server. */
function namesIn(text: string, choice: Choice, beside: Choice): string[] {
  return [choice.sentName, choice.name].flatMap((written) => {
    const name = foldedName(written);
    if (indexOfName(text, name) < 0) return [];
    if (written !== beside.name && written !== beside.sentName) return name;
    return hasWord(text, foldedName(choice.group === beside.group ? choice.kind : choice.group)) ? name : [];
  });
}

function hasWord(text: string, word: string): boolean {
  return text.includes(word) && (/\W/.test(word) || text.split(/\W+/).includes(word));
}

/** Whether a line of instructions says how to choose: between the two, between their servers, or by ruling one out. */
export function routesBetween(line: string, a: Choice, b: Choice): boolean {
  const { text, chooses, forbids } = routingOf(line);
  if (!chooses) return false;
  const named = [namesIn(text, a, b), namesIn(text, b, a)].filter((names) => names.length > 0);
  if (named.length === 2) return true;
  if (named.flat().some((name) => forbids === name)) return true;
  const servers = a.kind === 'tool' && b.kind === 'tool' && a.group !== b.group ? [a.group, b.group] : [];
  return (
    servers.length > 0 &&
    servers.every((server) => hasWord(text, foldedName(server))) &&
    // A line about two other tools of these servers settles nothing here.
    !possibleNames(text).some((word) => isIdentifier(word) && word.includes('_') && !servers.includes(word))
  );
}

const LINE_CHARACTERS = 1000;

const routingOf = memoByText((line): { text: string; chooses: boolean; forbids?: string } => {
  const text = folded(line.slice(0, LINE_CHARACTERS));
  const forbids = /\b(?:never|do not|don't) (?:use|call) (?:the )?[`"]?([\w-]+)/.exec(text)?.[1];
  const contrasts = /\bprefer/.test(text) || [CONTRAST, PREFERENCE, REDIRECT, EXCLUSION].some((cue) => cue.test(text));
  const assigns = !SEQUENCE.test(text) && (POINTER.test(text) || !isEnglish(line));
  return { text, forbids, chooses: forbids !== undefined || contrasts || assigns };
});
