import { isObject, type JsonObject } from '../../base/values';
import { apiTool } from '../../tokens/anthropic';
import type { SentTool } from '../../tokens/counter';
import { normaliseModelId, versionOf } from '../../tokens/models';
import type { Address, Prompt } from './endpoint';

/** Anthropic's Messages, and OpenAI's chat completions and Responses. */
export type Protocol = 'messages' | 'chat' | 'responses';

/** From GPT-5.6 on, chat completions refuse tools unless the model's reasoning is turned off. */
export function protocolOf({ kind }: Address, { model, tools }: Pick<Prompt, 'model' | 'tools'>): Protocol {
  if (kind === 'anthropic') return 'messages';
  const id = normaliseModelId(model);
  return tools.length > 0 && /^gpt-\d(?!\d)/.test(id) && versionOf(id) >= 5.6 ? 'responses' : 'chat';
}

/** The tools as that API takes them. */
function toolsFor(protocol: Protocol, tools: readonly SentTool[]): JsonObject[] {
  return tools.map(apiTool).map((tool) => {
    if (protocol === 'messages') return { ...tool };
    const { name, description, input_schema: schema } = tool;
    const definition = { name, description, parameters: JSON.parse(JSON.stringify(schema, withItems)) as unknown };
    // Responses would otherwise make every parameter required.
    return { type: 'function', ...(protocol === 'chat' ? { function: definition } : { ...definition, strict: false }) };
  });
}

/** OpenAI refuses an array's schema that has no `items`. */
function withItems(_key: string, value: unknown): unknown {
  return isObject(value) && value.type === 'array' ? { items: {}, ...value } : value;
}

/** The system prompt and the tools, with a list of turns that the user's message joins. */
export function fixedBody(
  protocol: Protocol,
  { system, tools }: Pick<Prompt, 'system' | 'tools'>,
  turns: readonly JsonObject[] = [],
): JsonObject {
  const offered = tools.length > 0 && { tools: toolsFor(protocol, tools) };
  if (protocol === 'messages') return { ...(system && { system }), ...offered, messages: turns };
  const all = [...(system ? [{ role: 'system', content: system }] : []), ...turns];
  // Unlike chat completions, Responses keeps what it is sent unless told not to.
  return { ...offered, ...(protocol === 'chat' ? { messages: all } : { input: all, store: false }) };
}
