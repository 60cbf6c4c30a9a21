import { join } from 'node:path';
import { listOf } from '../../../base/wording';
import { isGenerated } from '../../../formats/regions';
import { isSourceFile } from '../../../source/languages';
import type { Candidate } from './candidates';
import { LINKED_FOLDERS } from './destinations';
import { cutOff, type Ground } from './ground';
import { isForPeople, type Source } from './sources';

const HEAVY_TOKENS = 500;

/** Why long text has no step. `unserved` are the sources without one. */
export function notesOn(ground: Ground, unserved: readonly Source[], candidates: readonly Candidate[]): string[] {
  const [{ items, place }] = ground.clients;
  const noteOn = (source: Source): string | [] => {
    const { name, file } = source;
    if (!isForPeople(source) && candidates.some((candidate) => candidate.source === source)) {
      const labels = cutOff(ground, source, join(place.cwd, LINKED_FOLDERS[0] ?? '', 'any.md'));
      return labels.length > 0
        ? `${listOf(labels)} would have no way to read text that is moved out of ${name}.`
        : `No folder can take text from ${name}, load it on demand, and leave it as visible to git as it is now.`;
    }
    // The other files wait behind the heaviest.
    if (candidates.length > 0 || !source.items.some(({ tokens }) => (tokens ?? 0) >= HEAVY_TOKENS)) return [];
    return isGenerated(file)
      ? `${name} has text that is written by a tool, which the plan leaves whole. Shorten what it is made from.`
      : `${name} is heavy, but has no large section that can move by itself. "context-rent slim" hands it to your agent.`;
  };
  const inCode = items.filter(
    ({ kind, tokens, source }) =>
      kind === 'instruction' && (tokens ?? 0) >= HEAVY_TOKENS && source && isSourceFile(source.path),
  );
  return [
    ...unserved.flatMap(noteOn),
    ...inCode.map(
      ({ name }) =>
        `${name} is code, which the plan never edits. Keep that prompt in a Markdown file to have its sections moved or mapped.`,
    ),
  ];
}
