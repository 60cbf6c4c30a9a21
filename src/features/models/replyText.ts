import { createScanner } from 'jsonc-parser';
import { LIMITS } from '../../base/limits';
import { isObject, type JsonObject } from '../../base/values';
import { fileOfText } from '../../files/tree';
import { parseJson } from '../../formats/json';

/** Keeps the search linear on text that opens objects without end. */
const MOST_UNCLOSED = 20;

/** The JSON objects with this key in a reply, whatever prose, code fences or lists are around them. */
export function objectsWith(key: string, reply: string): JsonObject[] {
  const objects: JsonObject[] = [];
  const opening = /\{\s*"/g;
  for (let unclosed = 0, match; unclosed < MOST_UNCLOSED && (match = opening.exec(reply));) {
    const end = endOfObject(reply, match.index);
    const { value } = parseJson(fileOfText('', reply.slice(match.index, end ?? match.index)), 'jsonc');
    if (isObject(value) && key in value) {
      objects.push(value);
      opening.lastIndex = end ?? reply.length;
    } else if (end === undefined) unclosed++;
  }
  return objects;
}

function endOfObject(text: string, start: number): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(start);
  for (let depth = 0; scanner.getPosition() < text.length;) {
    scanner.scan();
    const character = text.charAt(scanner.getTokenOffset());
    if (character === '{' && ++depth > LIMITS.nesting) break;
    if (character === '}' && --depth === 0) return scanner.getPosition();
  }
  return undefined;
}

/** A model's words on one line, without what steers a terminal or hides from a reader. */
export function plainLine(text: string): string {
  return text
    .replace(/\s+/g, ' ')
    .replace(/(?![\u200c\u200d])[\p{Cc}\p{Cf}\p{Cs}]/gu, '')
    .trim();
}
