import { memoByKey } from '../../base/memo';
import { estimateCounter } from '../../tokens/estimate';
import { resolveModel } from '../../tokens/models';
import type { ResultCounter } from './tally';

const SAMPLES = 8;
const SAMPLE_LENGTH = 256;

/** The plain estimate, which unlike the analysis's counter remembers no text. */
export function resultCounter(defaultModel: string): ResultCounter {
  const counterOf = memoByKey((model) => {
    const { tokenizer } = resolveModel(model);
    // The o200k tables are too large to load for a ranking, so the other large vocabulary stands in.
    // eslint-disable-next-line local/agent-knowledge -- It is a tokenizer.
    return estimateCounter(tokenizer === 'o200k' ? 'gemini' : tokenizer);
  });
  return (text, model = defaultModel) => {
    const count = counterOf(model);
    if (text.length <= SAMPLES * SAMPLE_LENGTH) return count(text);
    const starts = Array.from({ length: SAMPLES }, (_, index) => Math.floor((index * text.length) / SAMPLES));
    const sample = starts.map((start) => text.slice(start, start + SAMPLE_LENGTH)).join('');
    return Math.round((count(sample) * text.length) / sample.length);
  };
}
