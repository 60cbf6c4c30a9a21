import { groupBy } from '../base/collections';
import { asObject } from '../base/values';
import { fileOfText, type TextFile } from '../files/tree';
import { DEFINITION_TABLES, SCHEMA_VALUES } from '../formats/jsonSchema';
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

/** In tokens. From here on, a parameter opens into those inside it. */
const HEAVY_PARAMETER = 100;

/** A tool's description and parameters, or a file's headings. */
export function breakdownOf(item: ScannedItem, counter: Counter): Part[] {
  if (item.tool)
    return toolParts(
      item.tool,
      item.load === 'always' ? (item.tokens ?? 0) : (item.loadedTokens?.() ?? 0),
      counter.offline,
    );
  return item.file && item.text ? headingParts(item.file, item.text, item.tokens ?? 0, counter.offline) : [];
}

/** Its description, each parameter, and the rest. They add up to `tokens`. */
export function toolParts(tool: SentTool, tokens: number, counter: Counter): Part[] {
  const countWith = (base: object, schema: unknown): number =>
    counter.tool({ name: tool.name, inputSchema: { type: 'object', ...base, ...asObject(schema) } });
  const tables = { $defs: tool.inputSchema.$defs, definitions: tool.inputSchema.definitions };
  // Some APIs write a definition out where it is used, and then it is that parameter's cost.
  const isInlined = countWith(tables, {}) === countWith({}, {});
  const count = (schema: unknown): number => countWith(isInlined ? tables : {}, schema);
  // Each is counted alone in its place, so the work grows with the schema and not with its square.
  const named = (node: unknown, place: (node: unknown) => unknown): Part[] => {
    if (Array.isArray(node)) return node.flatMap((branch) => named(branch, (it) => place([it])));
    return Object.entries(asObject(node)).flatMap(([key, value]) => {
      const under = (it: unknown): unknown => place({ type: asObject(node).type, [key]: it });
      if (SCHEMA_VALUES.has(key)) return named(value, under);
      if (key !== 'properties' && !DEFINITION_TABLES.includes(key)) return [];
      const empty = count(under({}));
      return Object.entries(asObject(value)).map(([name, schema]): Part => {
        const alone = (it: unknown): unknown => under({ [name]: it });
        const own = count(alone(schema)) - empty;
        const inner = own >= HEAVY_PARAMETER ? named(schema, alone) : [];
        const label = key === 'properties' ? name : `${key}/${name}`;
        return {
          name: label,
          tokens: own,
          parts: inner.length > 0 ? addingUp(inner, own, 'Its own text and structure') : [],
        };
      });
    });
  };
  const description = counter.tool(tool) - counter.tool({ ...tool, description: undefined });
  const parts = [{ name: 'Description', tokens: description, parts: [] }, ...named(tool.inputSchema, (it) => it)];
  return addingUp(parts, tokens, 'Name and structure');
}

/** What the parts leave of the whole is a part too. Where they come to more, all are scaled down. */
function addingUp(all: readonly Part[], tokens: number, restName: string): Part[] {
  const parts = all.filter((part) => part.tokens > 0);
  const total = totalOf(parts);
  if (total <= tokens)
    return total < tokens ? [...parts, { name: restName, tokens: tokens - total, parts: [] }] : parts;
  const scaled = parts.map((part) => {
    const share = Math.floor((part.tokens * tokens) / total);
    return { ...part, tokens: share, parts: part.parts.length > 0 ? addingUp(part.parts, share, restName) : [] };
  });
  return addingUp(scaled, tokens, restName);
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

/** The outermost sections. A lone heading stands for its whole file, so those below it are taken. */
export function mainSections(all: readonly Part[]): readonly Part[] {
  const parts = all.filter(({ name }) => name !== OPENING);
  return parts.length === 1 && parts[0]?.parts.length ? mainSections(parts[0].parts) : parts;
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
