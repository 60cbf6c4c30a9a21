import type { Finding } from '../../report/finding';
import { redirectFix, routingFix, turnOffFix } from '../fixes';
import type { LintInput } from '../input';
import { openRivalries } from '../rivals';
import type { Rivalry } from '../rivals/rivalry';
import type { Rule } from '../rule';

export const overlap: Rule = {
  id: 'overlap',
  check: (input) => openRivalries(input).map((rivalry) => findingOf(input, rivalry)),
};

function findingOf(input: LintInput, { a, b, reason }: Rivalry): Finding {
  // The finding sits where the user can act on it.
  const [here, there] = !a.site && b.site ? [b, a] : [a, b];
  return {
    rule: overlap.id,
    severity: 'warning',
    message: `A model could pick either ${here.subject} or ${there.subject}: ${reason}, and neither says how to choose.`,
    subjects: [here.subject, there.subject],
    source: here.source,
    related: there.source && [{ message: `Its rival, ${there.subject}`, source: there.source }],
    fixes: [
      ...redirectFix(here, [there]),
      ...redirectFix(there, [here]),
      ...turnOffFix(there),
      ...turnOffFix(here),
      ...(here.site ? [] : [...routingFix(input, here, there), ...routingFix(input, there, here)]),
    ],
  };
}
