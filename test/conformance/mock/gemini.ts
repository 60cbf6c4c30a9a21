import { valueAt, type JsonObject } from '../../../src/base/values';
import { ANSWER, type Reply, type Turn } from './wire';

/** Gemini CLI first asks a small model, in JSON, which model should answer and who speaks next. */
const ROUTING = {
  reasoning: '-',
  model_choice: 'pro',
  complexity_reasoning: '-',
  complexity_score: 99,
  next_speaker: 'user',
};

export function geminiReply(body: JsonObject, { usage: { input, cacheRead, output }, call }: Turn): Reply {
  const wantsJson = valueAt(body, ['generationConfig', 'responseMimeType']) === 'application/json';
  const part = call
    ? { functionCall: { name: call.name, args: call.input } }
    : { text: wantsJson ? JSON.stringify(ROUTING) : ANSWER };
  const whole = {
    candidates: [{ index: 0, content: { role: 'model', parts: [part] }, finishReason: 'STOP' }],
    usageMetadata: {
      promptTokenCount: input,
      cachedContentTokenCount: cacheRead,
      candidatesTokenCount: output,
      totalTokenCount: input + output,
    },
  };
  return { whole, events: [whole] };
}
