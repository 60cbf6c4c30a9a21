import { sum } from '../base/collections';
import { asArray, asObject, asString, type JsonObject } from '../base/values';
import { toolDefinitionOf } from '../formats/toolDefinitions';
import type { Counter } from './counter';
import { versionOf, type Model } from './models';

const FURTHER_TURN = 3;
/** Messages of one role in a row are joined into one turn by a blank line. */
const JOINED_MESSAGE = 1;
/** What Claude's preamble adds around the name of a tool that must be called. */
const NAMED_CHOICE = 2;

/** Counts a whole request in the shape of Anthropic's Messages API. */
export function countRequest(request: JsonObject, model: Model, counter: Counter): number {
  const system = textsOf(request.system);
  const messages = asArray(request.messages).map(asObject);
  const tools = asArray(request.tools).map(asObject);
  const sent = tools.filter((tool) => tool.defer_loading !== true).flatMap((tool) => toolDefinitionOf(tool) ?? []);
  const content = (texts: readonly string[]): number => sum(texts.map((text) => counter.text(asFramed(text, model))));
  // Where a system prompt has no frame, a blank line still parts it from the tools.
  const systemFrame = Math.max(model.systemFrame, sent.length > 0 ? 1 : 0);
  return (
    model.frame +
    (system.length > 0 ? systemFrame + content(system) : 0) +
    sum(messages.map((message) => content(textsOf(message.content)))) +
    turnFrames(messages, model) +
    (sent.length > 0 ? preamble(request.tool_choice, model, counter) + sum(sent.map((tool) => counter.tool(tool))) : 0)
  );
}

function isClaude(model: Model): boolean {
  return model.tokenizer.startsWith('claude');
}

/** Claude's frame absorbs the line breaks that end a text and, from version 5, its last spaces too. */
function asFramed(text: string, model: Model): string {
  if (!isClaude(model)) return text;
  if (versionOf(model.id) >= 5) return text.trimEnd();
  let end = text.length;
  while (text[end - 1] === '\n') end--;
  return text.slice(0, end);
}

function turnFrames(messages: readonly JsonObject[], model: Model): number {
  if (!isClaude(model)) return FURTHER_TURN * Math.max(0, messages.length - 1);
  const roles = messages.map((message) => message.role);
  // The frame already opens the reply, so a reply that the request begins needs no frame of its own.
  if (roles.at(-1) === 'assistant') roles.pop();
  return sum(roles.slice(1).map((role, previous) => (role === roles[previous] ? JOINED_MESSAGE : FURTHER_TURN)));
}

function preamble(toolChoice: unknown, model: Model, counter: Counter): number {
  const choice = asObject(toolChoice);
  const type = asString(toolChoice) ?? choice.type;
  if (!isClaude(model) || (type !== 'any' && type !== 'tool')) return counter.preamble();
  const [auto, forced] = model.preamble;
  const named = type === 'tool' ? NAMED_CHOICE + counter.text(asString(choice.name) ?? '') : 0;
  const single = choice.disable_parallel_tool_use === true ? singleCallChange(model) : 0;
  return counter.preamble() + forced - auto + named + single;
}

/** A forced choice without parallel calls has another preamble. Recorded on Sonnet 4, Sonnet 4.5 and Haiku 4.5. */
function singleCallChange(model: Model): number {
  return versionOf(model.id) < 4.5 ? -43 : 1;
}

function textsOf(content: unknown): string[] {
  if (typeof content === 'string') return content === '' ? [] : [content];
  return asArray(content)
    .map(asObject)
    .flatMap((block) =>
      block.type === 'tool_use' ? [JSON.stringify(block.input ?? {})] : textsOf(block.text ?? block.content),
    );
}
