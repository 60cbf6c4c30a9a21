import { dirname, resolve } from 'node:path';
import type { Analysis } from '../../../analysis/analysis';
import { unique } from '../../../base/collections';
import { memoByObject } from '../../../base/memo';
import type { TextFile } from '../../../files/tree';
import { glob } from '../../../files/walk';
import { anchorsOf } from '../../../formats/anchors';
import { generatorOf } from '../../../formats/generators';
import { decoded, linksOf, type Link } from '../../../formats/links';
import { isGenerated } from '../../../formats/regions';
import { contains } from '../../../formats/text';
import type { Candidate } from './candidates';
import { preloadedSources, sourceAt } from './sources';

/** A link to an anchor that moves. One that a program writes, or that another step may move, must work as it is. */
export type Incoming = Link & { readonly from: string; readonly anchor: string; readonly isFixed: boolean };

const documentsOf = memoByObject((analysis: Analysis): TextFile[] => {
  const { tree, root } = analysis.place;
  const paths = unique(glob(tree, root, '**/*.{md,mdc,mdx}').files.map((path) => tree.realPath(path)));
  return paths.flatMap((path) => sourceAt(analysis, path)?.file ?? []).filter(({ text }) => /\.md\w?#/.test(text));
});

/** The links of the project's other documents to the headings that the candidate takes away. */
export function linksInto(analysis: Analysis, { source: { file }, removed }: Candidate): Incoming[] {
  const { tree } = analysis.place;
  const leaving = new Set(anchorsOf(file).flatMap((anchor) => (contains(removed, anchor) ? anchor.name : [])));
  const others = leaving.size > 0 ? documentsOf(analysis).filter(({ path }) => path !== file.path) : [];
  return others.flatMap((other) =>
    linksOf(other).flatMap((link) => {
      const [from, anchor] = [other.path, decoded(link.suffix.slice(1)).toLowerCase()];
      if (!leaving.has(anchor) || tree.realPath(resolve(dirname(from), decoded(link.path))) !== file.path) return [];
      const isSent = preloadedSources(analysis).some((source) => source.file.path === from);
      return { ...link, from, anchor, isFixed: isSent || isGenerated(other, link) || Boolean(generatorOf(tree, from)) };
    }),
  );
}
