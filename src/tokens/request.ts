import { sum } from '../base/collections';
import { asArray, asObject, asString, type JsonObject } from '../base/values';
import { toolDefinitionOf } from '../formats/toolDefinitions';
import type { Counter } from './counter';
import type { Model } from './models';

const FURTHER_MESSAGE = 3;

/** Counts a whole request in the shape of Anthropic's Messages API. */
export function countRequest(request: JsonObject, model: Model, counter: Counter): number {
  const system = textsOf(request.system);
  const messages = asArray(request.messages).map(asObject);
  const tools = asArray(request.tools).map(asObject);
  const sent = tools.filter((tool) => tool.defer_loading !== true).flatMap((tool) => toolDefinitionOf(tool) ?? []);
  const choice = asString(request.tool_choice) ?? asObject(request.tool_choice).type;
  const [auto, forced] = model.preamble;
  const preamble = counter.preamble() + (choice === 'any' || choice === 'tool' ? forced - auto : 0);
  // The frame ends in a line break of its own, which absorbs the ones that end a text.
  const content = (texts: readonly string[]): number =>
    sum(texts.map((text) => counter.text(model.id.startsWith('claude') ? text.trimEnd() : text)));
  return (
    model.frame +
    (system.length > 0 ? model.systemFrame + content(system) : 0) +
    sum(messages.map((message) => content(textsOf(message.content)))) +
    FURTHER_MESSAGE * Math.max(0, messages.length - 1) +
    (sent.length > 0 ? preamble + sum(sent.map((tool) => counter.tool(tool))) : 0)
  );
}

function textsOf(content: unknown): string[] {
  if (typeof content === 'string') return content === '' ? [] : [content];
  return asArray(content)
    .map(asObject)
    .flatMap((block) =>
      block.type === 'tool_use' ? [JSON.stringify(block.input ?? {})] : textsOf(block.text ?? block.content),
    );
}
