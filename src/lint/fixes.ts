import { basename } from 'node:path';
import { unique } from '../base/collections';
import { lazy } from '../base/memo';
import { shortened } from '../base/wording';
import { appendSentence, snippetOf } from '../formats/stringSite';
import type { Fix } from '../report/finding';
import type { Choice } from '../report/item';
import type { LintInput } from './input';
import { lookupKeyOf } from './language/distinction';
import { BLANK, hasBlank, lookupSentence, nameIn, routingLine, whenNotSentence } from './language/redirect';

/** Past this, some clients reject a skill. */
const LONGEST_SKILL_DESCRIPTION = 1024;

interface Addition {
  readonly sentence: string;
  readonly refine?: string;
  /** The names to choose from, where the sentence has a blank. */
  readonly names?: () => string[];
}

function fits({ kind, site }: Choice, sentence: string): boolean {
  return kind !== 'skill' || `${site?.value}. ${sentence}`.length <= LONGEST_SKILL_DESCRIPTION;
}

/** Most fixes are never shown, so the sentence is worded only when it is read. */
function sentenceFix(choice: Choice, title: string, word: () => Addition): Fix[] {
  const { site } = choice;
  const addition = lazy(word);
  if (!site || (choice.kind === 'skill' && !fits(choice, addition().sentence))) return [];
  const fix: Fix = {
    title,
    get refine() {
      return addition().refine;
    },
    get edits() {
      return [{ type: 'replace', path: site.file.path, ...appendSentence(site, addition().sentence) } as const];
    },
  };
  const get = (): string | undefined => {
    const names = addition()
      .names?.()
      .filter((name) => fits(choice, whenNotSentence(choice, BLANK, name)));
    return names && snippetOf(site, (cases, name) => whenNotSentence(choice, cases, name), BLANK, names);
  };
  return [Object.defineProperty(fix, 'snippet', { get })];
}

function withBlank(choice: Choice, rival: Choice | undefined, others?: () => readonly Choice[]): Addition {
  const sentence = whenNotSentence(choice, BLANK, rival ? nameIn(choice, rival) : BLANK);
  return others && fits(choice, sentence)
    ? { sentence, refine: BLANK, names: () => unique(others().map((other) => nameIn(choice, other))) }
    : { sentence: whenNotSentence(choice, BLANK), refine: BLANK, names: () => [] };
}

function shownByDefinitions(choice: Choice, rival: Choice): Addition | undefined {
  const key = lookupKeyOf(choice, rival);
  const sentence = key && lookupSentence(choice, key, rival);
  return sentence ? { sentence, refine: key } : undefined;
}

/** Names the rival: for the case that the definitions show, or else for a blank. */
export function redirectFix(choice: Choice, rival: Choice): Fix[] {
  if (!choice.site || hasBlank(choice.description)) return [];
  const title = `In ${choice.name}, say when to use ${rival.name === choice.name ? rival.subject : rival.name} instead`;
  return sentenceFix(choice, title, () => shownByDefinitions(choice, rival) ?? withBlank(choice, rival, () => [rival]));
}

/** Only where it needs no blank. */
export function lookupFix(choice: Choice, rival: Choice): Fix[] {
  return choice.site && shownByDefinitions(choice, rival) ? redirectFix(choice, rival) : [];
}

/** A sentence for the author to finish. `others` are the names to offer, the rival first. */
export function blankFix(choice: Choice, rival: Choice | undefined, others?: () => readonly Choice[]): Fix[] {
  if (hasBlank(choice.description)) return [];
  return sentenceFix(choice, `In ${choice.name}, fill in when not to use it`, () => withBlank(choice, rival, others));
}

export function judgedFix(choice: Choice, judge: string, sentence: string): Fix[] {
  if (choice.description.includes(sentence)) return [];
  return sentenceFix(choice, `Add what ${judge} wrote: "${shortened(sentence, 300)}"`, () => ({ sentence }));
}

export function turnOffFix({ subject, offSwitch }: Choice): Fix[] {
  const removes = offSwitch?.some(({ type }) => type === 'remove-from-list');
  return offSwitch ? [{ title: `${removes ? 'Remove' : 'Turn off'} ${subject}`, edits: offSwitch }] : [];
}

/** For other people's descriptions: the choice goes into the user's instructions. */
export function routingFix({ routingPath: path }: LintInput, preferred: Choice, other: Choice): Fix[] {
  if (path === undefined) return [];
  const fix: Fix = {
    title: `Prefer ${preferred.subject} to ${other.subject} in ${basename(path)}`,
    get edits() {
      return [{ type: 'append-text', path, text: routingLine(preferred, other) } as const];
    },
  };
  return [fix];
}
