import { groupBy, uniqueBy } from '../base/collections';
import type { JsonObject } from '../base/values';
import type { TextFile } from '../files/tree';
import type { StringSite } from '../formats/stringSite';
import type { ToolDefinition } from '../formats/toolDefinitions';
import { endOf } from './texts';
import { isNamed, type Text, type Value, type Written } from './values';

export interface SourceTool {
  readonly definition: ToolDefinition;
  readonly nameSpan: Written;
  /** Absent where text cannot be added safely. */
  readonly site?: StringSite;
  /** The parts that are only known in full at run time. Its cost is then a lower bound. */
  readonly unread: readonly ('description' | 'parameters')[];
  /** The input schema, where it is written out as one literal and sent as it is. */
  readonly schemaSpan?: Written;
  /** The variable that holds it, where the model sees the key that a tool set gives to that variable. */
  readonly variable?: string;
}

/** A place where the code may have more than was read. */
export interface Gap extends Written {
  /** What the line does, as in "line 4 cannot be parsed". */
  readonly why: string;
  /** The project's file that the server is handed to. */
  readonly into?: TextFile;
}

/** An entry of a tool set, as in `tools: { weather: weatherTool }`. The key is the name that the model sees. */
export interface ToolKey {
  readonly name: Text;
  /** The variables that its value may come from, the likeliest first. */
  readonly variables: readonly string[];
  /** Its set is called just `tools`, and so is likelier to reach a model than some other table. */
  readonly isSure: boolean;
}

export interface SourceTools {
  readonly tools: readonly SourceTool[];
  readonly gaps: readonly Gap[];
  readonly keys?: readonly ToolKey[];
}

export interface Found {
  readonly name: Value;
  readonly description?: Value;
  readonly inputSchema?: JsonObject;
  readonly outputSchema?: JsonObject;
  readonly isSchemaPartial?: boolean;
  readonly schemaSpan?: Written;
  readonly insertAt?: number;
  readonly variable?: string;
  /** Where it is made. Set where that is certainly a tool, so that one without a readable name is reported. */
  readonly at?: Written;
}

const UNNAMED = 'makes tools whose names are only known at run time';

export function sourceTools(
  found: readonly Found[],
  keys: readonly ToolKey[] = [],
  doubts: readonly Gap[] = [],
): SourceTools {
  const distinct = uniqueBy(found, ({ name }) => (name.kind === 'text' ? `${endOf(name.span)}:${name.value}` : name));
  const texts = distinct.flatMap(({ name, description }) => [name, description]);
  const uses = groupBy(
    texts.flatMap((text) => (text?.kind === 'text' ? [...new Set(text.parts)] : [])),
    (end) => end,
  );
  const tools = distinct.flatMap((tool): SourceTool | [] => {
    const { name, description, inputSchema, outputSchema, isSchemaPartial, schemaSpan, insertAt, variable } = tool;
    if (!isNamed(name)) return [];
    const text = description?.kind === 'text' ? description : undefined;
    const isOwn = text && uses.get(endOf(text.span))?.length === 1 && canGrow(text, insertAt);
    return {
      definition: {
        name: name.value,
        ...(text && { description: text.value }),
        inputSchema: inputSchema ?? { type: 'object' },
        ...(outputSchema && { outputSchema }),
      },
      nameSpan: name.span,
      site: isOwn ? { file: text.span.file, span: text.span, syntax: 'code', value: text.value, insertAt } : undefined,
      ...(schemaSpan && { schemaSpan }),
      ...(variable && { variable }),
      unread: [
        ...(description && (!text || text.partial) ? (['description'] as const) : []),
        ...(isSchemaPartial ? (['parameters'] as const) : []),
      ],
    };
  });
  return {
    tools,
    gaps: [...found.flatMap(({ name, at }) => (at && !isNamed(name) ? { ...at, why: UNNAMED } : [])), ...doubts],
    ...(keys.length > 0 && { keys }),
  };
}

/** Text added after a line continuation would become part of the escape. */
function canGrow({ span, extensible }: Text, insertAt: number | undefined): boolean {
  const ending = span.file.text.slice(span.start, insertAt ?? span.end).slice(-200);
  return extensible && !/\\(?:\s(?:\s|\\n)*["'`]{0,3})?$/.test(ending);
}
