import { posix } from 'node:path';
import { relativeTo, type Draft } from './draft';
import { saved, spelt } from './saving';

const SENTENCES = [
  'Run the tests before each commit, and keep every change small enough to review.',
  'Amounts are whole cents; round once, when the invoice is printed.',
  'Prefer `const`, and name each function after its result.',
  'Les messages affichés à la clientèle sont rédigés en français.',
  'A migration never drops a column in the release that stops using it.',
  'Ask before you add a dependency, and say what it replaces.',
];

/** `$` stands for the import. */
const POSITIONS = [
  ...['$', '$', '$', 'See $ first.', 'See $.', 'See $, then build.', '$: follow it', 'Did you read $?', '$#setup'],
  ...['- $', '1. Read $', '- [ ] $', '- Guides\n  - $', '> $', '## About $', '**$**', '*$*', '~~$~~', 'First\n$'],
  ...['($)', '"$"', 'team$', '[$](https://example.com)', '[guide]($)', '| Guide |\n|---|\n| $ |', '\\$'],
  ...['`$`', '``a ` $ ``', '```\n$\n```', '~~~text\n$\n~~~', 'Example:\n\n    $', '- Example:\n  ```\n  $\n  ```'],
  ...['<!-- $ -->', 'Keep <!-- $ --> this.', '<!-- Note --> $', '<div>\n$\n</div>', '<b>$</b>'],
];

/** `$` stands for a marker. */
const COMMENTS = [
  '<!-- $ -->',
  '<!--\n$\n\nMore.\n-->',
  'Keep <!-- $ --> this.',
  '```html\n<!-- $ -->\n```',
  '<!-- Note --> $',
  '- Item\n  <!-- $ -->',
];

export function sentences(draft: Draft, least: number, most = least): string {
  return draft.several(least, most, () => draft.random.pick(SENTENCES)).join(' ');
}

/** Marked paragraphs and comments, for the file at `path`. Writes the files that it imports, `depth` levels deep. */
export function markdown(draft: Draft, path: string, depth = 2): string {
  const { random } = draft;
  const blocks = [
    ...draft.several(1, 3, () => `${sentences(draft, 1, 4)} (${draft.marker('text')})`),
    ...draft.several(0, 1, () => random.pick(COMMENTS).replace('$', draft.marker('comment'))),
    ...draft.several(0, depth * 2, () => importOf(draft, path, depth - 1)),
  ];
  // The headings keep one block from continuing another.
  return `${random
    .shuffled(blocks)
    .map((block, index) => `# Part ${index + 1}\n\n${block}`)
    .join('\n\n')}\n`;
}

/** An instruction file in any encoding. Without `fields` it has front matter now and then, and is sometimes blank. */
export function writeInstructions(draft: Draft, path: string, depth = 2, fields?: readonly string[]): void {
  const { random } = draft;
  if (draft.has(path)) return;
  if (!fields && random.chance(0.04)) return draft.write(path, random.pick(['', ' \n\n']));
  const lines = fields ?? (random.chance(0.15) ? [`title: ${draft.marker('front')}`] : []);
  const head = lines.length > 0 ? `---\n${lines.join('\n')}\n---\n\n` : '';
  draft.write(path, saved(random, head + markdown(draft, path, depth)));
}

function importOf(draft: Draft, importer: string, depth: number): string {
  const { random } = draft;
  const near = posix.dirname(importer);
  const folder = random.pick([`${near}/docs`, `${near}/docs`, near, 'guides', '~/notes']);
  const extension = random.pick(['.md', '.md', '.md', '.md', '.md', '.txt', '.MD', '.mdc', '']);
  const target = posix.join(folder, spelt(random, draft.unique('guide')) + extension);
  if (random.chance(0.95)) writeInstructions(draft, target, depth);
  const relative = relativeTo(importer, target);
  const rooted = target.startsWith('~/') ? target : `%PROJECT%/${target}`;
  const written = random.pick([relative, relative, `./${relative}`, rooted]);
  return random.pick(POSITIONS).replace('$', `@${random.chance(0.8) ? written.replaceAll(' ', '\\ ') : written}`);
}
