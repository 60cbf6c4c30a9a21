import { join } from 'node:path';
import type { Analysis } from '../../../analysis/analysis';
import { sum } from '../../../base/collections';
import { listOf } from '../../../base/wording';
import { parseBlocks } from '../../../formats/markdown';
import { isSourceFile } from '../../../formats/source/languages';
import { LINKED_FOLDERS } from './destinations';
import { cutOff, type Ground } from './ground';
import { isSeparable } from '../../../formats/regions';
import type { Source } from './sources';

const LONG_GENERATED_TEXT = 4000;
const LONG_PROMPT_TOKENS = 500;

/** Why long text has no step. `stuck` are the sources with a candidate that found no home. */
export function notesOn(ground: Ground, sources: readonly Source[], stuck: readonly Source[]): string[] {
  const [{ items, place }] = ground.clients as [Analysis];
  const inCode = items.filter(
    ({ kind, tokens, source }) =>
      kind === 'instruction' && (tokens ?? 0) >= LONG_PROMPT_TOKENS && source && isSourceFile(source.path),
  );
  return [
    ...stuck.map((source) => {
      const labels = cutOff(ground, source, join(place.cwd, LINKED_FOLDERS[0] ?? '', 'any.md'));
      return labels.length > 0
        ? `${listOf(labels)} would have no way to read text that is moved out of ${source.name}.`
        : `No folder can take text from ${source.name}, load it on demand, and leave it as visible to git as it is now.`;
    }),
    ...sources
      .filter(isMostlyGenerated)
      .map(
        ({ name }) =>
          `Most of ${name} is written by a tool or is one HTML element, so the plan leaves it whole. Shorten what it is made from.`,
      ),
    ...inCode.map(
      ({ name }) =>
        `${name} is code, which the plan never edits. Keep that prompt in a Markdown file to have its sections moved or mapped.`,
    ),
  ];
}

function isMostlyGenerated({ file }: Source): boolean {
  const blocks = parseBlocks(file) ?? [];
  const fixed = sum(blocks.map((block) => (isSeparable(file, block) ? 0 : block.end - block.start)));
  return fixed >= LONG_GENERATED_TEXT && fixed > file.text.length / 2;
}
