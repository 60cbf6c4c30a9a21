import { PROHIBITION } from '../moves/cues';
import { proseOf } from '../moves/links';
import { ownLines, type Topic } from './outline';

const OBLIGATION = /\b(must|shall|mandatory|muss|müssen|doit|doivent|debe|deve|obrigat\w*|obligat\w*|musí|nikdy)\b|必须|必ず|반드시/iu;
const STRESSED = /\*\*[^*]+\*\*|__[^_]+__|(?<!\p{L})\p{Lu}{2}[\p{Lu}'’ ]*(?![\p{L}_])/gu;

/** The lines of a topic's own text that give an order in capitals or in bold. */
export function emphaticLines(topic: Topic): number[] {
  const isOrder = (words: string): boolean => PROHIBITION.test(words) || OBLIGATION.test(words);
  return ownLines(topic, proseOf(topic.source.file))
    .filter(([number, text]) => (topic.level === 0 || number > topic.line) && text.match(STRESSED)?.some(isOrder))
    .map(([number]) => number);
}
