import { memoByText } from '../../base/memo';
import { asObject } from '../../base/values';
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
import { hasBlank } from './redirect';

/** "Use other_tool for…": plain enough to count where that tool is not listed. */
const USE_OF_IDENTIFIER =
  /\b(?:use|prefer|see|usa|utiliza|utilisez|verwende) (?:the )?[`"']?([a-z]\w*_\w+|(?<=`)[a-z]\w*-[\w-]+)/;
const LIST_BELOW = /^(?:[ \t]*\r?\n\s{0,40}(?:[-*•]|\d+[.)]) .*)+/;
const STOCK_ALTERNATIVE =
  /\b(?:another|other|a different|a more \w+|the (?:corresponding|appropriate|matching|relevant)) (?:\S+ ){0,2}tools?\b/;
const FEWEST_WORDS_IN_UNKNOWN_LANGUAGE = 4;

/** Remembered by clause, since the tools of a server repeat many of their sentences. */
const isExclusion = memoByText((text) => EXCLUSION.test(text) && !LIMIT.test(text));
const rulesOut = ({ text }: Clause): boolean => isExclusion(text);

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

function guidanceStart(clause: Clause): number | undefined {
  const { text, written, start } = clause;
  if (rulesOut(clause) || REDIRECT.test(text)) {
    // In "Lists orders, not for refunds" the first half says what the tool does.
    const aside = /(?:,| [—–-]| \(|, but) ?(?:not|never|do not|don't|no|pas|nicht) /i.exec(written);
    return start + (aside && !EXCLUSION.test(folded(written.slice(0, aside.index))) ? aside.index : 0);
  }
  const opensWithPreference = /^(?:prefer|prefiere|prefira|bevorzuge|优先使用本|これを優先|이것을 우선)/.test(text);
  return opensWithPreference || USE_OF_IDENTIFIER.test(text) ? start : undefined;
}

/** Whether it sends a case elsewhere or rules a use out. `names` are those of all choices. */
export function hasWhenNot(choice: Choice, names: ReadonlySet<string>): boolean {
  const { excludes, pointers } = guidanceOf(choice.description);
  if (excludes) return true;
  const parameters = asObject(choice.inputSchema?.properties);
  const isOther = (name: string): boolean =>
    name !== choice.name && name !== choice.sentName && !Object.hasOwn(parameters, name);
  return pointers.some(({ clause, candidates, unlisted, redirects }) => {
    if (redirects)
      return (
        !candidates.some((name) => Object.hasOwn(parameters, name) && indexOfName(clause.text, folded(name)) >= 0) ||
        candidates.some((name) => names.has(name) && isOther(name))
      );
    if (
      unlisted !== undefined &&
      isOther(unlisted) &&
      !Object.keys(parameters).some((name) => folded(name) === unlisted)
    )
      return true;
    return candidates.some(
      (name) => names.has(name) && isOther(name) && isBoundary(clause, folded(name), choice.description),
    );
  });
}

interface Pointer {
  readonly clause: Clause;
  readonly candidates: readonly string[];
  readonly redirects: boolean;
  readonly unlisted?: string;
}

const guidanceOf = memoByText(
  (description): { excludes: boolean; isDeprecated: boolean; pointers: readonly Pointer[] } => {
    const clauses = clausesOf(description);
    const isDeprecated = clauses.some(
      ({ text }, index) =>
        (index === 0 || !description.startsWith(':', (clauses[index - 1]?.end ?? 0) - 1)) && DEPRECATED.test(text),
    );
    const pointers = clauses.flatMap((clause): Pointer[] => {
      const { text, written } = clause;
      const redirects = REDIRECT.test(text) && !STOCK_ALTERNATIVE.test(text) && !LIMIT.test(text);
      if (
        isEnglish(description) &&
        !redirects &&
        !POINTER.test(text) &&
        !CONTRAST.test(text) &&
        !/ (?:is|handles|covers|should) /.test(text)
      )
        return [];
      const isCase =
        /\b(?:for|when|if)\b/.test(text) &&
        !SEQUENCE.test(text) &&
        !/\b(?:param\w*|argument|option|flag|field|format|syntax)\b|=/.test(text);
      return [
        {
          clause,
          redirects,
          candidates: possibleNames(written),
          unlisted: isCase ? USE_OF_IDENTIFIER.exec(text)?.[1] : undefined,
        },
      ];
    });
    return { excludes: isDeprecated || clauses.some(rulesOut), isDeprecated, pointers };
  },
);

/** Whether a clause names another choice as the place for some case, and not as a step before or after. */
function isBoundary(clause: Clause, name: string, description: string): boolean {
  const { text } = clause;
  const at = indexOfName(text, name);
  if (at < 0) return false;
  if (CONTRAST.test(text) || REDIRECT.test(text) || rulesOut(clause))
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
  if (guidanceOf(description).isDeprecated) return true;
  return clausesOf(description).some(
    (clause) =>
      !hasBlank(clause.written) &&
      namesIn(clause.text, other, choice).some(
        (name) => PREFERENCE.test(clause.text) || CONTRAST.test(clause.text) || isBoundary(clause, name, description),
      ),
  );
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
