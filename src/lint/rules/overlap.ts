import { basename } from 'node:path';
import { judgedBy, type Finding } from '../../report/finding';
import { redirectFix, routingFix, turnOffFix } from '../fixes';
import type { LintInput } from '../input';
import type { Rivalry } from '../opinions';
import { openRivalries } from '../rivals';
import type { Rule } from '../rule';
import { isOwn, placesOfRivals } from './shared/faults';

export const overlap: Rule = {
  id: 'overlap',
  check: (input) => openRivalries(input).map((rivalry) => findingOf(input, rivalry)),
};

function findingOf(input: LintInput, { a, b, isSure, reason, judge }: Rivalry): Finding {
  // The finding sits where the user can act on it.
  const [here, there] = !a.site && b.site ? [b, a] : [a, b];
  const isNamesake = a.subject === b.subject;
  const twin = there.source ? `a second one at ${basename(there.source.path)}:${there.source.line}` : 'a second one';
  const pair = `either ${here.subject} or ${isNamesake ? twin : there.subject}`;
  const sentence = reason.replace(/^\p{Ll}(?=\p{Ll}* )/u, (letter) => letter.toUpperCase());
  const claim = isSure ? `A model could pick ${pair}: ${reason}` : `Could a model pick ${pair}? ${sentence}`;
  return {
    rule: overlap.id,
    severity: isSure ? 'warning' : isOwn(a) || isOwn(b) ? 'info' : 'hint',
    message: `${claim}, and neither says how to choose.${judgedBy([judge])}`,
    subjects: [here.subject, there.subject],
    source: here.source,
    related: there.source && placesOfRivals([there]),
    likeness: { isSure, reason },
    judge,
    // Every fix refers to a rival by its name, so namesakes can only be renamed.
    fixes: isNamesake
      ? []
      : [
          ...redirectFix(here, there),
          ...redirectFix(there, here),
          ...turnOffFix(there),
          ...turnOffFix(here),
          ...(here.site ? [] : [...routingFix(input, here, there), ...routingFix(input, there, here)]),
        ],
  };
}
