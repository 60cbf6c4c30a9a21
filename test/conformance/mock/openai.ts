import type { JsonObject } from '../../../src/base/values';
import { ANSWER, type Reply, type Turn } from './wire';

export function responsesReply({ model }: JsonObject, { id, usage: { input, cacheRead, output }, call }: Turn): Reply {
  const usage = {
    input_tokens: input,
    input_tokens_details: { cached_tokens: cacheRead },
    output_tokens: output,
    output_tokens_details: { reasoning_tokens: 0 },
    total_tokens: input + output,
  };
  const delta = call ? JSON.stringify(call.input) : ANSWER;
  const common = { id: `item_${id}`, status: 'completed' };
  const item = call
    ? {
        ...common,
        call_id: `call_${id}`,
        name: call.name,
        namespace: call.namespace,
        ...(typeof call.input === 'string'
          ? { type: 'custom_tool_call', input: call.input }
          : { type: 'function_call', arguments: delta }),
      }
    : {
        ...common,
        type: 'message',
        role: 'assistant',
        content: [{ type: 'output_text', text: delta, annotations: [] }],
      };
  const response = {
    id: `resp_${id}`,
    object: 'response',
    created_at: 1,
    model,
    status: 'completed',
    output: [item],
    usage,
  };
  const deltaType = call ? 'response.function_call_arguments.delta' : 'response.output_text.delta';
  return {
    whole: response,
    events: [
      { type: 'response.created', response: { ...response, status: 'in_progress', output: [], usage: null } },
      {
        type: 'response.output_item.added',
        output_index: 0,
        item: { ...item, ...(call ? { arguments: '' } : { content: [] }) },
      },
      { type: deltaType, item_id: item.id, output_index: 0, content_index: 0, delta },
      { type: 'response.output_item.done', output_index: 0, item },
      { type: 'response.completed', response },
    ],
  };
}

export function completionsReply(
  { model }: JsonObject,
  { id, usage: { input, cacheRead, output }, call }: Turn,
): Reply {
  const usage = {
    prompt_tokens: input,
    prompt_tokens_details: { cached_tokens: cacheRead },
    completion_tokens: output,
    total_tokens: input + output,
  };
  const called = call && { name: call.name, arguments: JSON.stringify(call.input) };
  const message = called
    ? {
        role: 'assistant',
        content: null,
        tool_calls: [{ index: 0, id: `call_${id}`, type: 'function', function: called }],
      }
    : { role: 'assistant', content: ANSWER };
  const common = { id: `chat_${id}`, created: 1, model, usage };
  const choice = { index: 0, finish_reason: call ? 'tool_calls' : 'stop' };
  return {
    whole: { ...common, object: 'chat.completion', choices: [{ ...choice, message }] },
    events: [{ ...common, object: 'chat.completion.chunk', choices: [{ ...choice, delta: message }] }, '[DONE]'],
  };
}
