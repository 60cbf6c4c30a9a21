import { formatCount } from '../../base/wording';
import type { Choice } from '../../report/item';
import { ruleOfEach } from './shared/faults';

/** In characters. A subagent's description often holds worked examples, so it gets a tool's room. */
const LONGEST: Readonly<Record<Choice['kind'], number>> = { tool: 2048, subagent: 2048, skill: 1024 };

export const oversizedDescription = ruleOfEach({
  id: 'oversized-description',
  faultOf: ({ kind, description: { length } }) =>
    length > LONGEST[kind]
      ? `has a description of ${formatCount(length)} characters. Over ${formatCount(LONGEST[kind])}, keep what helps to choose it and move the rest to ${kind === 'tool' ? 'its parameters or results' : 'its body'}`
      : undefined,
  ofSeveral: 'have descriptions far longer than choosing them needs',
});
