import { sum } from '../../src/base/collections';
import { asArray, asObject, asString, type JsonObject } from '../../src/base/values';
import type { Cost } from '../../src/clients/shared/builtIn';
import type { Counter, SentTool } from '../../src/tokens/counter';
import type { Model } from '../../src/tokens/models';
import { PROMPT } from './driver';

/** What a model reads in a request, without the typed prompt. */
export interface Content {
  readonly texts: readonly string[];
  readonly tools: readonly SentTool[];
}

const BILLING_HEADER = 'x-anthropic-billing-header';

/** Reads a request of Anthropic's Messages, OpenAI's Responses or Chat Completions, or Gemini's API. */
export function contentOf(body: JsonObject): Content {
  const { system, instructions, systemInstruction, messages, input, contents, tools } = body;
  const texts = [system, instructions, systemInstruction, messages, input, contents]
    .flatMap(textsIn)
    .map((text) => text.replace(PROMPT, ''))
    .filter((text) => text.trim() !== '' && !text.startsWith(BILLING_HEADER));
  // Newer Codex models get their tools as an input item.
  const lists = [tools, ...asArray(input).map((item) => asObject(item).tools)];
  return { texts, tools: lists.flatMap((list) => toolsIn(list, '')) };
}

function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  if (Array.isArray(value)) return value.flatMap(textsIn);
  const { text, content, parts } = asObject(value);
  const inner = text ?? content ?? parts;
  return inner === undefined ? [] : textsIn(inner);
}

function toolsIn(list: unknown, namespace: string): SentTool[] {
  return asArray(list)
    .map(asObject)
    .filter((entry) => entry.defer_loading !== true)
    .flatMap((entry): SentTool[] => {
      if (entry.functionDeclarations) return toolsIn(entry.functionDeclarations, namespace);
      const tool = asObject(entry.function ?? entry.custom ?? entry);
      const name = namespace + (asString(tool.name ?? tool.type) ?? Object.keys(tool).join());
      // A free-form tool has a grammar in place of a schema.
      const parts = [tool.description, asObject(tool.format).definition].flatMap((part) => asString(part) ?? []);
      const inputSchema = asObject(tool.input_schema ?? tool.parameters ?? tool.parametersJsonSchema);
      return [{ name, description: parts.join('\n'), inputSchema }, ...toolsIn(tool.tools, `${name}.`)];
    });
}

export function costOf({ texts, tools }: Content, counter: Counter): Cost {
  return {
    text: sum(texts.map((text) => counter.text(text))),
    tools: Object.fromEntries(tools.map((tool) => [tool.name, counter.tool(tool)])),
  };
}

/** The figure that a report's total stands for. */
export function totalOf(content: Content, model: Model, counter: Counter): number {
  const { text, tools } = costOf(content, counter);
  return model.frame + counter.preamble() + text + sum(Object.values(tools).map((tokens) => tokens ?? 0));
}
