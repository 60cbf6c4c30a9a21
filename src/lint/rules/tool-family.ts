import { unique } from '../../base/collections';
import { listOf } from '../../base/wording';
import type { Finding } from '../../report/finding';
import type { Choice } from '../../report/item';
import { familiesOf } from '../families';
import { parameterKeyOf } from '../families/traits';
import { SMALLEST } from '../families/variants';
import type { Rule } from '../rule';
import { isOwn, toolsOf } from './shared/faults';

export const toolFamily: Rule = {
  id: 'tool-family',
  // Only its author can merge a family, so someone else's is reported in the plainest case alone.
  check: (input) => familiesOf(toolsOf(input), isOwn).flatMap(findingOf),
};

function findingOf(family: readonly Choice[]): Finding | [] {
  const [first] = family;
  if (!first || family.length < SMALLEST) return [];
  const subjects = family.map(({ subject }) => subject);
  const haveOneShape = unique(family.map(parameterKeyOf)).length === 1;
  const likeness = haveOneShape ? 'take the same parameters and do much the same' : 'are variants of one job';
  return {
    rule: toolFamily.id,
    severity: isOwn(first) ? 'info' : 'hint',
    message: `${listOf(subjects)} ${likeness}. "context-rent merge" shows them as one tool with a parameter.`,
    subjects,
    source: first.source,
  };
}
