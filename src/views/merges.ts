import { sum } from '../base/collections';
import { asObject, type JsonObject } from '../base/values';
import { escapeMarkdown, formatCount, oneLine, plural } from '../base/wording';
import type { Merge } from '../features/merges';
import type { Call } from '../features/merges/calls';
import type { Counter } from '../tokens/counter';

const PREVIEW = 'This is a preview to copy from. No file was changed.';

export function mergeLines(merges: readonly Merge[], toolCount: number, counter: Counter): string[] {
  if (merges.length === 0) return ['No merge is worth proposing. Name two or more tools to see them as one anyway.'];
  const left = toolCount - sum(merges.map(({ calls }) => calls.length - 1));
  const saved = sum(merges.map(({ saves }) => saves));
  return [
    ...merges.flatMap((merge) => [
      `${merge.server}/${titleOf(merge, counter)}`,
      ...sectionsOf(merge).flatMap(([title, lines]) => [`  ${title}:`, ...lines.map((line) => `    ${line}`)]),
      ...merge.notes.map((note) => `  ${note}`),
      '',
    ]),
    `${plural(toolCount, 'tool')} would become ${formatCount(left)}${saved > 0 ? `, and cost ${tokens(saved, counter)} tokens less` : ''}.`,
    PREVIEW,
  ];
}

/** The definitions go into indented code blocks, which their text cannot end. */
export function mergeMarkdown(merges: readonly Merge[], counter: Counter): string {
  const blocks = merges.flatMap((merge) => [
    `## ${escapeMarkdown(titleOf(merge, counter))}`,
    PREVIEW,
    ...merge.notes.map(escapeMarkdown),
    ...sectionsOf(merge).flatMap(([title, lines]) => [
      `### ${title}`,
      lines.map((line) => `    ${oneLine(line)}`).join('\n'),
    ]),
  ]);
  return `${blocks.join('\n\n')}\n`;
}

function tokens(count: number, { exact }: Counter): string {
  return `${exact ? '' : '≈'}${formatCount(count)}`;
}

function titleOf({ tool, calls, before, after, saves }: Merge, counter: Counter): string {
  const saving = saves > 0 ? ` and saves ${tokens(saves, counter)} tokens` : '';
  return `${tool.name} replaces ${plural(calls.length, 'tool')}${saving} (${formatCount(before)} → ${formatCount(after)})`;
}

function sectionsOf({ tool, calls }: Merge): [string, string[]][] {
  return [
    ['Description', tool.description.split('\n')],
    ['Input schema', schemaLines(tool.inputSchema)],
    ['Calls', calls.map(callLine)],
  ];
}

/** Valid JSON, with one line for each parameter. */
function schemaLines(schema: JsonObject): string[] {
  const entries = (object: JsonObject, indent: string): string =>
    Object.entries(object)
      .map(([key, value]) => {
        const isOpen = object === schema && key === 'properties';
        const text = isOpen ? `{\n${entries(asObject(value), '    ')}\n  }` : JSON.stringify(value);
        return `${indent}${JSON.stringify(key)}: ${text}`;
      })
      .join(',\n');
  return `{\n${entries(schema, '  ')}\n}`.split('\n');
}

/** A question mark follows a parameter that this choice can do without. */
function callLine({ from, to, selector, value, parameters, required }: Call): string {
  const pairs = Object.entries(parameters).map(([old, now]) => ({ old, now, mark: required.includes(now) ? '' : '?' }));
  const before = pairs.map(({ old, mark }) => `${old}${mark}`);
  const after = pairs.map(({ old, now, mark }) => `${now === old ? '' : `${now}=`}${old}${mark}`);
  return `${from}(${before.join(', ')}) → ${to}(${[`${selector}="${value}"`, ...after].join(', ')})`;
}
