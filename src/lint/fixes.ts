import { basename } from 'node:path';
import { listOf } from '../base/wording';
import { appendSentence } from '../formats/stringSite';
import type { Fix } from '../report/finding';
import type { Choice } from '../report/item';
import type { LintInput } from './input';
import { redirectSentence, routingLine } from './language/redirect';

/** Past this, some clients reject a skill. */
const LONGEST_SKILL_DESCRIPTION = 1024;

/** Adds a sentence that names the rivals, where the description is the user's to edit. */
export function redirectFix(choice: Choice, rivals: readonly Choice[]): Fix[] {
  const { site } = choice;
  if (!site || rivals.length === 0) return [];
  const { text, refine } = redirectSentence(choice, rivals);
  const room = LONGEST_SKILL_DESCRIPTION - site.value.length;
  if (site.value.includes(text) || (choice.kind === 'skill' && room >= 0 && room < text.length + 2)) return [];
  const title = `In ${choice.name}, say how to choose between it and ${listOf(rivals.map((rival) => (rival.name === choice.name ? rival.subject : rival.name)))}`;
  return [{ title, refine, edits: [{ type: 'replace', path: site.file.path, ...appendSentence(site, text) }] }];
}

export function turnOffFix({ subject, offSwitch }: Choice): Fix[] {
  const removes = offSwitch?.some(({ type }) => type === 'remove-from-list');
  return offSwitch ? [{ title: `${removes ? 'Remove' : 'Turn off'} ${subject}`, edits: offSwitch }] : [];
}

/** For other people's descriptions: the choice goes into the user's instructions. */
export function routingFix({ routingPath }: LintInput, preferred: Choice, other: Choice): Fix[] {
  if (routingPath === undefined) return [];
  const { text, refine } = routingLine(preferred, other);
  return [
    {
      title: `Prefer ${preferred.subject} in ${basename(routingPath)}`,
      refine,
      edits: [{ type: 'append-text', path: routingPath, text }],
    },
  ];
}
