import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { relativeSlashed } from '../files/paths';
import type { FileChange } from '../files/write';

/** A unified diff, which `git apply` takes in `root`. */
export function patchOf(changes: readonly FileChange[], root: string): string {
  const options = { context: 3, headerOptions: FILE_HEADERS_ONLY };
  return changes
    .map(({ path, before, after }) => {
      const name = relativeSlashed(root, path);
      const from = before === undefined ? '/dev/null' : `a/${name}`;
      return createTwoFilesPatch(from, `b/${name}`, before ?? '', after, undefined, undefined, options);
    })
    .join('');
}
