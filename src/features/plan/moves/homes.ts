import { dirname, join } from 'node:path';
import type { Analysis } from '../../../analysis/analysis';
import { isInside } from '../../../files/paths';
import { readIfPossible } from '../../../files/tree';
import { plainText } from '../../../formats/markdown';
import type { Candidate } from './candidates';
import { isGenerated } from '../../../formats/regions';

/** The files that the text is about: those of the wish, or the folders and kinds of file that each heading names. */
export function pathsOf({ place }: Analysis, { sections, wish }: Candidate): readonly string[] {
  if (wish?.paths) return wish.paths;
  const named = sections.map(({ title }) =>
    (title.replaceAll('**', '').match(/(?<![\w./*-])(?:\*\.\w+|[\w.-]+\/[\w./-]*)/g) ?? []).flatMap((path) => {
      if (path.startsWith('*')) return `**/${path}`;
      return !path.includes('..') && place.tree.kind(join(place.cwd, path)) === 'folder'
        ? `${path.replace(/^\.\/|\/$/g, '')}/**`
        : [];
    }),
  );
  return named.every(({ length }) => length > 0) ? named.flat() : [];
}

/** The SKILL.md of the project's own skill that the heading names. */
export function skillOf(
  { items, place: { tree, root, cwd } }: Analysis,
  { sections, wish }: Candidate,
): string | undefined {
  // An installer would write over the skills that it keeps a list of.
  if (sections.length > 1 || wish?.name || tree.kind(join(cwd, 'skills-lock.json'))) return undefined;
  const { title } = sections[0];
  const words = plainText(title).toLowerCase();
  const isNamed = (name: string): boolean =>
    words.replace(/ skill$/, '').replaceAll(' ', '-') === name ||
    (words.split(/[^\p{L}\p{N}_-]+/u).includes(name) &&
      (/skill/.test(words) || title.includes(`/${name}`) || title.includes(`\`${name}\``)));
  const path = items.find(
    ({ kind, scope, load, plugin, name }) =>
      kind === 'skill' && scope === 'project' && load !== 'never' && !plugin && isNamed(name),
  )?.source?.path;
  const file = path?.endsWith('SKILL.md') ? readIfPossible(tree, tree.realPath(path)) : undefined;
  return file && isInside(root, dirname(file.path)) && !isGenerated(file) ? file.path : undefined;
}
