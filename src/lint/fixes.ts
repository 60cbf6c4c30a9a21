import { basename } from 'node:path';
import { unique } from '../base/collections';
import { shortened } from '../base/wording';
import { appendSentence } from '../formats/stringSite';
import { BLANK, hasBlank, type Blank, type Fix } from '../report/finding';
import type { Choice } from '../report/item';
import type { LintInput } from './input';
import { lookupKeyOf } from './language/distinction';
import { filled, nameIn, routingLine, wordingOf } from './language/redirect';

/** Past this, some clients reject a skill. */
const LONGEST_SKILL_DESCRIPTION = 1024;

type Siblings = () => readonly Choice[];

/** The first of the sentences that fits is written. Where it has a blank, the editor offers them all. */
function sentenceFix(choice: Choice, title: string, first: readonly string[], more?: () => string[]): Fix[] {
  const { site, kind } = choice;
  if (!site) return [];
  const room = kind === 'skill' ? LONGEST_SKILL_DESCRIPTION - `${site.value}. `.length : Infinity;
  const fits = ({ length }: string): boolean => length <= room;
  const sentence = first.find(fits);
  if (sentence === undefined) return [];
  const blank = (): Blank => ({ site, room, sentences: unique([...first, ...(more?.() ?? [])].filter(fits)) });
  const edit = { type: 'replace', path: site.file.path, ...appendSentence(site, sentence) } as const;
  return [sentence.includes(BLANK) ? { title, refine: BLANK, blank, edits: [edit] } : { title, edits: [edit] }];
}

function takesGuidance({ site, description }: Choice): boolean {
  return site !== undefined && !hasBlank(description);
}

/** Names the rival: for the case that the definitions show, or else for a blank. */
export function redirectFix(choice: Choice, rival: Choice, siblings: Siblings = () => [rival]): Fix[] {
  if (!takesGuidance(choice)) return [];
  const title = `In ${choice.name}, say when to use ${rival.name === choice.name ? rival.subject : rival.name} instead`;
  const [key, name] = [lookupKeyOf(choice, rival), nameIn(choice, rival)];
  const [redirect, , lookup] = wordingOf(choice, siblings);
  return sentenceFix(choice, title, [key && lookup ? filled(lookup, key, name) : filled(redirect, BLANK, name)]);
}

/** The redirects that need no blank, and then a sentence for the author to finish. Only a rival is named unasked. */
export function whenNotFixes(choice: Choice, rivals: readonly Choice[], siblings: Siblings): Fix[] {
  if (!takesGuidance(choice)) return [];
  const [redirect, exclusion] = wordingOf(choice, siblings);
  const to = (other: Choice): string => filled(redirect, BLANK, nameIn(choice, other));
  const first = [...rivals.map(to), filled(exclusion, BLANK)];
  return [
    ...rivals.filter((rival) => lookupKeyOf(choice, rival)).flatMap((rival) => redirectFix(choice, rival, siblings)),
    ...sentenceFix(choice, `In ${choice.name}, fill in when not to use it`, first, () => siblings().map(to)),
  ];
}

export function judgedFix(choice: Choice, judge: string, sentence: string): Fix[] {
  if (choice.description.includes(sentence)) return [];
  return sentenceFix(choice, `Add what ${judge} wrote: "${shortened(sentence, 300)}"`, [sentence]);
}

export function turnOffFix({ subject, offSwitch }: Choice): Fix[] {
  const removes = offSwitch?.some(({ type }) => type === 'remove-from-list');
  return offSwitch ? [{ title: `${removes ? 'Remove' : 'Turn off'} ${subject}`, edits: offSwitch }] : [];
}

export function turnOffAll(title: string, tools: readonly Choice[]): Fix[] | undefined {
  const edits = tools.flatMap(({ offSwitch }) => offSwitch ?? []);
  return tools.every(({ offSwitch }) => offSwitch) ? [{ title, edits }] : undefined;
}

/** For other people's descriptions: the choice goes into the user's instructions. */
export function routingFix({ routingPath: path }: LintInput, preferred: Choice, other: Choice): Fix[] {
  if (path === undefined) return [];
  const title = `Prefer ${preferred.subject} to ${other.subject} in ${basename(path)}`;
  return [{ title, edits: [{ type: 'append-text', path, text: routingLine(preferred, other) }] }];
}
