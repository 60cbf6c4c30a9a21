import { groupBy } from '../base/collections';
import { fileOfText, type TextFile } from '../files/tree';
import { withoutKeywords } from '../formats/jsonSchema';
import { sectionsOf } from '../formats/markdown';
import { locate, restOfLine, type Location } from '../formats/text';
import type { ScannedItem } from './item';
import type { Counter, SentTool } from '../tokens/counter';
import { totalOf } from './totals';

/** A share of an item's cost. Siblings add up to their parent, less the parent's own text. */
export interface Part {
  readonly name: string;
  readonly tokens: number;
  readonly source?: Location;
  readonly parts: readonly Part[];
}

/** What a file costs apart from its sections. The label is what the agent writes around it, such as its path. */
export const OPENING = 'File label and text before the first heading';

/** A tool's prose against its structure, or a file's headings. */
export function partsOf(item: ScannedItem, counter: Counter): Part[] {
  if (item.tool)
    return toolParts(
      item.tool,
      item.load === 'always' ? (item.tokens ?? 0) : (item.loadedTokens?.() ?? 0),
      counter.offline,
    );
  return item.file && item.text ? headingParts(item.file, item.text, item.tokens ?? 0, counter.offline) : [];
}

function toolParts(tool: SentTool, tokens: number, counter: Counter): Part[] {
  const undescribed = counter.tool({ ...tool, description: undefined });
  const description = counter.tool(tool) - undescribed;
  const parameters =
    undescribed - counter.tool({ name: tool.name, inputSchema: withoutKeywords(tool.inputSchema, ['description']) });
  const shares = {
    Description: description,
    'Parameter descriptions': parameters,
    Structure: tokens - description - parameters,
  };
  return Object.entries(shares)
    .filter(([, share]) => share > 0)
    .map(([name, share]) => ({ name, tokens: share, parts: [] }));
}

/** Headings come from the text as sent, which may be stripped or cut, and are matched to the file's by title. */
function headingParts(file: TextFile, text: string, tokens: number, counter: Counter): Part[] {
  const sections = sectionsOf(text === file.text ? file : fileOfText(file.path, text));
  if (sections.length === 0) return [];
  const written = groupBy(sectionsOf(file), ({ title }) => title);
  let next = 0;
  const partsUntil = (end: number): Part[] => {
    const parts: Part[] = [];
    for (let section = sections[next]; section && section.start < end; section = sections[next]) {
      const own = counter.text(text.slice(section.start, sections[++next]?.start));
      const start = written.get(section.title)?.shift()?.start;
      const source = start === undefined ? undefined : locate(file, restOfLine(file.text, start));
      const children = partsUntil(section.end);
      parts.push({ name: section.title, tokens: own + totalOf(children), source, parts: children });
    }
    return parts;
  };
  const parts = partsUntil(text.length);
  const rest = tokens - totalOf(parts);
  if (rest > 0) return [...parts, { name: OPENING, tokens: rest, parts: [] }];
  // Rounding can leave the headings a little above the whole.
  const heaviest = parts.reduce((a, b) => (b.tokens > a.tokens ? b : a));
  return parts.map((part) => (part === heaviest ? { ...part, tokens: part.tokens + rest } : part));
}

/** Every part with the names that lead to it. */
export function flattenParts(
  parts: readonly Part[],
  parents: readonly string[] = [],
): { part: Part; names: readonly string[] }[] {
  return parts.flatMap((part) => [
    { part, names: [...parents, part.name] },
    ...flattenParts(part.parts, [...parents, part.name]),
  ]);
}
