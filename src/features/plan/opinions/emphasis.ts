import { locate } from '../../../formats/text';
import { PROHIBITION } from '../moves/cues';
import { proseOf } from '../moves/links';
import type { Topic } from './outline';

const OBLIGATION =
  /(?<!\p{L})(must|shall|mandatory|critical|muss|müssen|doit|doivent|debe|deve|musí|nikdy|niciodată|interzis|ob[lr]igat\p{L}*)(?!\p{L})|必须|必ず|반드시/iu;
/** Bold text may run over several lines of a paragraph. */
const STRESSED = /(\*\*|__)(?=\S)(?:(?!\n\s*\n)[^]){1,600}?\1|(?<![\p{L}_])\p{Lu}{2}[\p{Lu}'’ ]*(?![\p{L}_])/gu;

/** The lines of a topic's own text on which an order in capitals or in bold starts. */
export function emphaticLines({ source: { file }, bodyStart, own }: Topic): number[] {
  return [...proseOf(file).slice(bodyStart, own.end).matchAll(STRESSED)]
    .filter(([words]) => PROHIBITION.test(words) || OBLIGATION.test(words))
    .map(({ index }) => locate(file, { start: bodyStart + index, end: bodyStart + index }).line);
}
