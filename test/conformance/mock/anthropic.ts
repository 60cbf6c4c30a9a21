import type { JsonObject } from '../../../src/base/values';
import { ANSWER, type Reply, type Turn } from './wire';

export function messagesReply({ model }: JsonObject, { id, usage: figures, call }: Turn): Reply {
  const usage = {
    input_tokens: figures.input - figures.cacheRead - figures.cacheWrite,
    cache_read_input_tokens: figures.cacheRead,
    cache_creation_input_tokens: figures.cacheWrite,
    output_tokens: figures.output,
  };
  const message = { id: `msg_${id}`, type: 'message', role: 'assistant', model, usage, stop_sequence: null };
  const stop = { stop_reason: call ? 'tool_use' : 'end_turn', stop_sequence: null };
  const block = call ? { type: 'tool_use', id: `toolu_${id}`, name: call.name, input: {} } : { type: 'text', text: '' };
  const delta = call
    ? { type: 'input_json_delta', partial_json: JSON.stringify(call.input) }
    : { type: 'text_delta', text: ANSWER };
  return {
    whole: { ...message, ...stop, content: [{ ...block, ...(call ? { input: call.input } : { text: ANSWER }) }] },
    events: [
      { type: 'message_start', message: { ...message, content: [], stop_reason: null } },
      { type: 'content_block_start', index: 0, content_block: block },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: stop, usage },
      { type: 'message_stop' },
    ],
  };
}
