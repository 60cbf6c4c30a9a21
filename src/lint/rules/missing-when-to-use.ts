import { isEnglish, isSpanish } from '../language/cues';
import { hasWhenToUse } from '../language/guidance';
import type { Rule } from '../rule';
import { isEmpty } from './empty-description';
import { reportFaults } from './shared/faults';

export const missingWhenToUse: Rule = {
  id: 'missing-when-to-use',
  check: ({ choices }) =>
    reportFaults(choices, {
      rule: missingWhenToUse.id,
      faultOf: ({ description }) =>
        (isEnglish(description) || isSpanish(description)) && !isEmpty(description) && !hasWhenToUse(description)
          ? 'does not say when to use it'
          : undefined,
      ofSeveral: 'do not say when to use them',
    }),
};
