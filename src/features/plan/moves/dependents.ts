import { basename } from 'node:path';
import type { Analysis } from '../../../analysis/analysis';
import { memoByKey } from '../../../base/memo';
import type { Lever } from '../../../clients/client';
import { readIfPossible } from '../../../files/tree';
import type { Visibility } from '../../../files/visibility';
import { replaceSpans } from '../../../formats/text';
import type { Source } from './sources';

const TEST_OR_SCRIPT = /(^|[\\/_.-])(tests?|specs?|scripts?)[\\/_.-]/i;
/** A quoted heading or phrase. */
const PHRASE = /(["'`])([^"'`\\\n]{3,60} [^"'`\\\n]{4,60})\1/g;
const SHORTEST_PHRASE = 15;
const MOST_FILES = 50;

/** Some projects test their instructions. A move that takes away a phrase which such a test quotes is left to the user. */
export function withDependents(analysis: Analysis, visibility: Visibility): (source: Source, lever: Lever) => Lever {
  const { place, setup } = analysis;
  const quotedIn = memoByKey((name) =>
    visibility
      .filesWith([`${name}"`, `${name}'`])
      .filter((path) => TEST_OR_SCRIPT.test(setup.nameOf(path)) && !/\.(mdc?|json|txt)$/.test(path))
      .slice(0, MOST_FILES)
      .flatMap((path) =>
        [...(readIfPossible(place.tree, path)?.text.matchAll(PHRASE) ?? [])].map(([, , phrase = '']) => ({
          path,
          phrase,
        })),
      ),
  );
  return ({ file }, lever) => {
    const cuts = lever.edits.flatMap((edit) => (edit.type === 'replace' && edit.path === file.path ? edit : []));
    const quoted = quotedIn(basename(file.path)).filter(
      ({ phrase }) => phrase.length >= SHORTEST_PHRASE && file.text.includes(phrase),
    );
    const left = quoted.length > 0 ? replaceSpans(file.text, cuts) : '';
    const lost = quoted.find(({ phrase }) => !left.includes(phrase));
    if (!lost) return lever;
    const reason = `${setup.nameOf(lost.path)} names this file and quotes "${lost.phrase}", which would leave it.`;
    return { ...lever, optional: true, givesUp: `${lever.givesUp} ${reason}` };
  };
}
