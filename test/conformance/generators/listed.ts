import type { Draft } from './draft';
import { sentences } from './markdown';
import { cased, saved, spelt } from './saving';

/** `$` stands for a marker, and `&` for a second one. */
const VALID_DESCRIPTIONS = [
  'description: Prepares the $ summary. Use it when the user asks for that summary.',
  'description: "Checks an order: $, with \\"quotes\\" and <tags>."',
  "description: 'Drafts the customer''s $ letter, in a café tone.'",
  'description: >-\n  Folds the $ report\n  over two lines.',
  'description: |\n  Lists the $ steps.\n  Keeps & on its own line.',
  'description: Starts the $ review\n  and goes on here.',
  'description: Sorts the $ queue # &',
];
const ODD_DESCRIPTIONS = [
  'description: Triages the $ bug. Use when: unlabelled',
  'description: "Never closes the $ quote',
  'description: Starts $ here\n  and then: goes on',
  'description: [$, &]',
  'description: [Beta] Ships the $ build',
  'description: `$` comes first',
  'description:',
  'summary: Has only $',
];

/** A skill, command or subagent. Its front matter is valid in one of many styles, or now and then broken. */
function listedFile(draft: Draft, name: string, fields: readonly string[] = []): string {
  const { random } = draft;
  const long = `description: Covers $. ${sentences(draft, 16, 30).replaceAll('`', '')} Ends with &.`;
  const description = random
    .pick(random.chance(0.75) ? [...VALID_DESCRIPTIONS, long] : ODD_DESCRIPTIONS)
    .replace(/[$&]/g, () => draft.marker('description'));
  const lines = [...(random.chance(0.93) ? [`name: ${name}`] : []), description, ...fields].join('\n');
  const body = `# Steps of ${draft.marker('heading')}\n\n${sentences(draft, 1)} (${draft.marker('body')})\n`;
  const odd = [body, `\n---\n${lines}\n---\n${body}`, `---\n${lines}\n\n${body}`, `--- \n${lines}\n--- \n${body}`];
  return random.chance(0.88) ? `---\n${lines}\n---\n\n${body}` : random.pick(odd);
}

/**
 * Skills in these folders: some nested, linked, misnamed, or named like one in another folder.
 * Each may get some of `fields`, which are lines of front matter. Gives the names.
 */
export function writeSkills(
  draft: Draft,
  folders: readonly string[],
  fields: readonly string[] = [],
  mayShareNames = true,
): string[] {
  const { random } = draft;
  return folders.flatMap((folder) =>
    draft.several(1, 4, () => {
      const name = mayShareNames && random.chance(0.15) ? 'shared' : spelt(random, draft.unique('skill'));
      const place = `${folder}/${random.chance(0.1) ? 'group/' : ''}${name}`;
      const real = name !== 'shared' && random.chance(0.1) ? `library/${name}` : place;
      const text = listedFile(draft, random.chance(0.9) ? name : draft.unique('alias'), draft.some(fields, 0.12));
      draft.write(cased(random, `${real}/SKILL.md`), saved(random, text));
      if (real !== place) draft.link(place, real);
      return name;
    }),
  );
}

/** Subagents or commands, one file each. Gives the names. */
export function writeListed(
  draft: Draft,
  folders: readonly string[],
  fields: readonly string[] = [],
  extension = '.md',
): string[] {
  const { random } = draft;
  return folders.flatMap((folder) =>
    draft.several(1, 3, () => {
      const name = random.chance(0.15) ? 'common' : spelt(random, draft.unique('helper'));
      const path = cased(random, `${folder}/${random.chance(0.15) ? 'team/' : ''}${name}${extension}`);
      draft.write(path, saved(random, listedFile(draft, name, draft.some(fields, 0.2))));
      return name;
    }),
  );
}
