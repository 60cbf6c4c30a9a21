import { isEnglish, isSpanish } from '../language/cues';
import { hasWhenToUse } from '../language/guidance';
import { isEmpty } from './empty-description';
import { ruleOfEach } from './shared/faults';

export const missingWhenToUse = ruleOfEach({
  id: 'missing-when-to-use',
  faultOf: ({ description }) =>
    (isEnglish(description) || isSpanish(description)) && !isEmpty(description) && !hasWhenToUse(description)
      ? 'does not say when to use it'
      : undefined,
  ofSeveral: 'do not say when to use them',
});
